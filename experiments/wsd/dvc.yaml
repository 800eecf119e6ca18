# The word-sense paper on Japanese SemCor. See docs/wsd.md.
stages:
  ingest:
    wdir: ../..
    cmd: >-
      python -m stages.wsd.ingest jsemcor experiments/wsd/params.yaml
      experiments/wsd/data/jsemcor/instances
    deps:
      - ceclcnn/wsd/instances.py
      - ceclcnn/wsd/jsemcor.py
      - stages/wsd/ingest.py
    params:
      - experiments/wsd/params.yaml: [wsd.jsemcor]
    outs:
      - experiments/wsd/data/jsemcor/instances

  vectorise:
    wdir: ../..
    cmd: >-
      python -m stages.wsd.vectorise experiments/wsd/params.yaml
      experiments/wsd/data/jsemcor/instances experiments/wsd/data/jsemcor/vectors
    deps:
      - experiments/wsd/data/jsemcor/instances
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
      - experiments/wsd/data/jsemcor/vectors

  learn:
    foreach: ${wsd.datasets.jsemcor.rows}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.wsd.learn experiments/wsd/params.yaml ${item}
        experiments/wsd/data/jsemcor/vectors experiments/wsd/jsemcor/rows/${item}.json
      deps:
        - experiments/wsd/data/jsemcor/vectors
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
        - experiments/wsd/jsemcor/rows/${item}.json: {cache: false}

  tables:
    wdir: ../..
    cmd: >-
      python -m stages.wsd.tables experiments/wsd/params.yaml jsemcor
      experiments/wsd/jsemcor/rows experiments/wsd/jsemcor/scores.json
      experiments/wsd/jsemcor/report.md
    deps:
      - experiments/wsd/jsemcor/rows
      - stages/wsd/tables.py
    params:
      - experiments/wsd/params.yaml: [wsd.datasets.jsemcor, wsd.published]
    outs:
      - experiments/wsd/jsemcor/report.md: {cache: false}
    metrics:
      - experiments/wsd/jsemcor/scores.json: {cache: false}
