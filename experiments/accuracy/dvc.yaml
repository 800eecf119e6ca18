# The figures of docs/accuracy.md: the root pipeline's stages over several data sets and models.
stages:
  ingest:
    foreach: ${accuracy.datasets}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.ingest experiments/accuracy/data/${item}/corpus.parquet
        --set dataset=${item}
      deps:
        - ceclcnn/sources
        - ceclcnn/text.py
        - data/aozora-104.csv
        - stages/ingest.py
      params:
        - datasets.${item}
      outs:
        - experiments/accuracy/data/${item}/corpus.parquet

  atlas:
    foreach: ${accuracy.datasets}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.atlas experiments/accuracy/data/${item}/corpus.parquet
        experiments/accuracy/data/${item}/atlas.parquet
      deps:
        - ceclcnn/glyphs
        - experiments/accuracy/data/${item}/corpus.parquet
        - stages/atlas.py
      params:
        - fonts
      outs:
        - experiments/accuracy/data/${item}/atlas.parquet

  baseline:
    foreach: ${accuracy.datasets}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.baseline experiments/accuracy/data/${item}/corpus.parquet
        experiments/accuracy/data/${item}/baseline.model
      deps:
        - ceclcnn/inference
        - ceclcnn/ngrams
        - ceclcnn/spans.py
        - ceclcnn/training
        - ceclcnn/windows.py
        - experiments/accuracy/data/${item}/corpus.parquet
        - stages/baseline.py
      outs:
        - experiments/accuracy/data/${item}/baseline.model

  train:
    foreach: ${accuracy.runs}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.train experiments/accuracy/data/${item.dataset}/corpus.parquet
        experiments/accuracy/data/${item.dataset}/atlas.parquet
        experiments/accuracy/data/${key}.model --set model=${item.model}
      deps:
        - ceclcnn/glyphs
        - ceclcnn/inference
        - ceclcnn/networks
        - ceclcnn/ngrams
        - ceclcnn/spans.py
        - ceclcnn/training
        - ceclcnn/windows.py
        - experiments/accuracy/data/${item.dataset}/atlas.parquet
        - experiments/accuracy/data/${item.dataset}/corpus.parquet
        - stages/train.py
      params: [seed, wt_ratio, wt_mode, re_prob, erasing, training, fonts]
      outs:
        - experiments/accuracy/data/${key}.model

  evaluate:
    foreach: ${accuracy.runs}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.evaluate experiments/accuracy/data/${item.dataset}/corpus.parquet
        experiments/accuracy/data/${key}.model
        experiments/accuracy/data/${item.dataset}/baseline.model experiments/accuracy/${key}
      deps:
        - ceclcnn/analysis/evaluation.py
        - ceclcnn/inference
        - ceclcnn/networks
        - ceclcnn/ngrams
        - experiments/accuracy/data/${item.dataset}/baseline.model
        - experiments/accuracy/data/${item.dataset}/corpus.parquet
        - experiments/accuracy/data/${key}.model
        - stages/evaluate.py
      outs:
        - experiments/accuracy/${key}/classes.csv: {cache: false}
        - experiments/accuracy/${key}/confusion.csv: {cache: false}
        - experiments/accuracy/${key}/curves.csv: {cache: false}
      metrics:
        - experiments/accuracy/${key}/scores.json: {cache: false}

  gradcam:
    foreach: ${accuracy.runs}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.gradcam experiments/accuracy/data/${item.dataset}/corpus.parquet
        experiments/accuracy/data/${key}.model experiments/accuracy/${key}/gradcam.json
        experiments/accuracy/data/${key}.highlights.json --set dataset=${item.dataset}
      deps:
        - ceclcnn/analysis/gradcam.py
        - ceclcnn/inference
        - experiments/accuracy/data/${item.dataset}/corpus.parquet
        - experiments/accuracy/data/${key}.model
        - stages/gradcam.py
      params:
        - gradcam
      outs:
        - experiments/accuracy/data/${key}.highlights.json
      metrics:
        - experiments/accuracy/${key}/gradcam.json: {cache: false}
