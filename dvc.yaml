# One data set and one model at a time, as params.yaml says. See docs/pipeline.md.
stages:
  ingest:
    cmd: python -m stages.ingest data/${dataset}/corpus.parquet
    deps:
      - ceclcnn/sources
      - ceclcnn/text.py
      - data/aozora-104.csv
      - data/own
      - stages/ingest.py
    params:
      - dataset
      - datasets.${dataset}
    outs:
      - data/${dataset}/corpus.parquet

  atlas:
    cmd: python -m stages.atlas data/${dataset}/corpus.parquet data/${dataset}/atlas.parquet
    deps:
      - ceclcnn/glyphs
      - data/${dataset}/corpus.parquet
      - data/own
      - stages/atlas.py
    params:
      - fonts
    outs:
      - data/${dataset}/atlas.parquet

  train:
    cmd: >-
      ${launcher} -m stages.train data/${dataset}/corpus.parquet data/${dataset}/atlas.parquet
      data/${dataset}/trained.model
    deps:
      - ceclcnn/glyphs
      - ceclcnn/inference
      - ceclcnn/networks
      - ceclcnn/ngrams
      - ceclcnn/settings.py
      - ceclcnn/spans.py
      - ceclcnn/training
      - ceclcnn/windows.py
      - data/${dataset}/atlas.parquet
      - data/${dataset}/corpus.parquet
      - stages/train.py
    params: [model, seed, wt_ratio, wt_mode, re_prob, erasing, training, fonts]
    outs:
      - data/${dataset}/trained.model

  baseline:
    cmd: python -m stages.baseline data/${dataset}/corpus.parquet data/${dataset}/baseline.model
    deps:
      - ceclcnn/inference
      - ceclcnn/ngrams
      - ceclcnn/spans.py
      - ceclcnn/training
      - ceclcnn/windows.py
      - data/${dataset}/corpus.parquet
      - stages/baseline.py
    outs:
      - data/${dataset}/baseline.model

  evaluate:
    cmd: >-
      python -m stages.evaluate data/${dataset}/corpus.parquet data/${dataset}/trained.model
      data/${dataset}/baseline.model metrics/${dataset} --mistakes data/${dataset}/mistakes.json
    deps:
      - ceclcnn/analysis/evaluation.py
      - ceclcnn/inference
      - ceclcnn/networks
      - ceclcnn/ngrams
      - data/${dataset}/baseline.model
      - data/${dataset}/corpus.parquet
      - data/${dataset}/trained.model
      - stages/evaluate.py
    outs:
      - data/${dataset}/mistakes.json
      - metrics/${dataset}/classes.csv: {cache: false}
      - metrics/${dataset}/confusion.csv: {cache: false}
      - metrics/${dataset}/curves.csv: {cache: false}
    metrics:
      - metrics/${dataset}/scores.json: {cache: false}

  neighbors:
    cmd: >-
      python -m stages.neighbors data/${dataset}/trained.model data/${dataset}/atlas.parquet
      metrics/${dataset}/neighbors.json
    deps:
      - ceclcnn/analysis/neighbors.py
      - data/${dataset}/atlas.parquet
      - data/${dataset}/trained.model
      - stages/neighbors.py
    params:
      - neighbors
    metrics:
      - metrics/${dataset}/neighbors.json: {cache: false}

  gradcam:
    cmd: >-
      python -m stages.gradcam data/${dataset}/corpus.parquet data/${dataset}/trained.model
      metrics/${dataset}/gradcam.json data/${dataset}/highlights.json
    deps:
      - ceclcnn/analysis/gradcam.py
      - ceclcnn/inference
      - data/${dataset}/corpus.parquet
      - data/${dataset}/trained.model
      - stages/gradcam.py
    params:
      - gradcam
      - datasets.${dataset}
    outs:
      - data/${dataset}/highlights.json
    metrics:
      - metrics/${dataset}/gradcam.json: {cache: false}

  report:
    cmd: python -m stages.report data/${dataset} metrics/${dataset} metrics/${dataset}/report.html
    deps:
      - ceclcnn/reports
      - data/${dataset}/atlas.parquet
      - data/${dataset}/corpus.parquet
      - data/${dataset}/highlights.json
      - data/${dataset}/mistakes.json
      - data/${dataset}/trained.model
      - metrics/${dataset}/classes.csv
      - metrics/${dataset}/confusion.csv
      - metrics/${dataset}/curves.csv
      - metrics/${dataset}/gradcam.json
      - metrics/${dataset}/neighbors.json
      - metrics/${dataset}/scores.json
      - stages/report.py
    outs:
      - metrics/${dataset}/report.html

plots:
  - accuracy:
      x: epoch
      y:
        metrics/${dataset}/curves.csv: [train_accuracy, val_accuracy]
      y_label: accuracy
  - loss:
      x: epoch
      y:
        metrics/${dataset}/curves.csv: [train_loss, val_loss]
      y_label: loss
  - metrics/${dataset}/confusion.csv:
      template: metrics/confusion.vega.json
      title: confusion
      x: predicted
      y: actual
