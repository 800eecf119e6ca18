# Senseval-3 English. Its text may not be passed on, so it has a pipeline of its own:
#   CECLCNN_SENSEVAL=<folder with EnglishLS.train> dvc repro experiments/wsd/senseval3/dvc.yaml
vars:
  - ../params.yaml

stages:
  ingest:
    wdir: ../../..
    cmd: >-
      python -m stages.wsd.ingest senseval EnglishLS.train EnglishLS.test EnglishLS.test.key
      experiments/wsd/data/senseval3/instances
    deps:
      - ceclcnn/wsd/instances.py
      - ceclcnn/wsd/senseval.py
      - stages/wsd/ingest.py
    outs:
      - experiments/wsd/data/senseval3/instances

  vectorise:
    wdir: ../../..
    cmd: >-
      python -m stages.wsd.vectorise experiments/wsd/params.yaml
      experiments/wsd/data/senseval3/instances experiments/wsd/data/senseval3/vectors
    deps:
      - experiments/wsd/data/senseval3/instances
      - ceclcnn/wsd/analysis.py
      - ceclcnn/wsd/features.py
      - ceclcnn/wsd/inputs.py
      - ceclcnn/wsd/lexicon.py
      - ceclcnn/wsd/vectors.py
      - stages/wsd/files.py
      - stages/wsd/vectorise.py
    params:
      - experiments/wsd/params.yaml: [wsd.seed, wsd.features]
    outs:
      - experiments/wsd/data/senseval3/vectors

  learn:
    foreach: ${wsd.datasets.senseval3.rows}
    do:
      wdir: ../../..
      cmd: >-
        python -m stages.wsd.learn experiments/wsd/params.yaml ${item}
        experiments/wsd/data/senseval3/vectors experiments/wsd/senseval3/rows/${item}.json
      deps:
        - experiments/wsd/data/senseval3/vectors
        - ceclcnn/wsd/decision_list.py
        - ceclcnn/wsd/decisions.py
        - ceclcnn/wsd/descent.py
        - ceclcnn/wsd/layers.py
        - ceclcnn/wsd/networks.py
        - ceclcnn/wsd/recipes.py
        - ceclcnn/wsd/training.py
        - stages/wsd/learn.py
      params:
        - experiments/wsd/params.yaml: [wsd.seed, "wsd.rows.${item}"]
      outs:
        - experiments/wsd/senseval3/rows/${item}.json: {cache: false}

  tables:
    wdir: ../../..
    cmd: >-
      python -m stages.wsd.tables experiments/wsd/params.yaml senseval3
      experiments/wsd/senseval3/rows experiments/wsd/senseval3/scores.json
      experiments/wsd/senseval3/report.md
    deps:
      - experiments/wsd/senseval3/rows
      - stages/wsd/tables.py
    params:
      - experiments/wsd/params.yaml: [wsd.datasets.senseval3, wsd.published]
    outs:
      - experiments/wsd/senseval3/report.md: {cache: false}
    metrics:
      - experiments/wsd/senseval3/scores.json: {cache: false}
