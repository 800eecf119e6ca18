# One data set and one model at a time, as params.yaml says. See docs/pipeline.md.
stages:
  check:
    cmd: python -m stages.check data/${dataset}/params.checked
    deps:
      - ceclcnn
      - stages
    params:
      - params.yaml:  # the whole file
    outs:
      - data/${dataset}/params.checked

  ingest:
    cmd: python -m stages.ingest data/${dataset}/corpus.parquet --manifest data/${dataset}/manifest.csv
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/params.checked
      - data/aozora-104.csv
      - data/own
    params:
      - dataset
      - datasets.${dataset}
    outs:
      - data/${dataset}/corpus.parquet
      - data/${dataset}/manifest.csv

  atlas:
    cmd: python -m stages.atlas data/${dataset}/corpus.parquet data/${dataset}/atlas.parquet
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/corpus.parquet
      - data/own
    params:
      - fonts
    outs:
      - data/${dataset}/atlas.parquet

  train:
    cmd: >-
      ${launcher} -m stages.train data/${dataset}/corpus.parquet data/${dataset}/atlas.parquet
      data/${dataset}/trained.model
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/atlas.parquet
      - data/${dataset}/corpus.parquet
    params:
      [model, pretrained, seed, wt_ratio, wt_mode, re_prob, class_weight, erasing, network, training, fonts]
    outs:
      - data/${dataset}/trained.model

  baseline:
    cmd: python -m stages.baseline data/${dataset}/corpus.parquet data/${dataset}/baseline.model
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/corpus.parquet
    params:
      - class_weight
    outs:
      - data/${dataset}/baseline.model

  evaluate:
    cmd: >-
      python -m stages.evaluate data/${dataset}/corpus.parquet data/${dataset}/trained.model
      data/${dataset}/baseline.model metrics/${dataset} --mistakes data/${dataset}/mistakes.json
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/baseline.model
      - data/${dataset}/corpus.parquet
      - data/${dataset}/trained.model
    outs:
      - data/${dataset}/mistakes.json
      # Without `persist`, DVC deletes a file in git when its stage fails or `dataset` changes.
      - metrics/${dataset}/classes.csv: &in_git {cache: false, persist: true}
      - metrics/${dataset}/alterations.csv: *in_git
      - metrics/${dataset}/confusion.csv: *in_git
      - metrics/${dataset}/curves.csv: *in_git
    metrics:
      - metrics/${dataset}/scores.json: *in_git

  codes:
    cmd: python -m stages.codes data/${dataset}/trained.model data/${dataset}/codes.parquet
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/trained.model
    outs:
      - data/${dataset}/codes.parquet

  neighbors:
    cmd: >-
      python -m stages.neighbors data/${dataset}/trained.model data/${dataset}/atlas.parquet
      metrics/${dataset}/neighbors.json
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/atlas.parquet
      - data/${dataset}/trained.model
    params:
      - neighbors
    metrics:
      - metrics/${dataset}/neighbors.json: *in_git

  gradcam:
    cmd: >-
      python -m stages.gradcam data/${dataset}/corpus.parquet data/${dataset}/trained.model
      metrics/${dataset}/gradcam.json data/${dataset}/highlights.json
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/corpus.parquet
      - data/${dataset}/trained.model
    params:
      - gradcam
      - datasets.${dataset}
    outs:
      - data/${dataset}/highlights.json
    metrics:
      - metrics/${dataset}/gradcam.json: *in_git

  report:
    cmd: python -m stages.report data/${dataset} metrics/${dataset} metrics/${dataset}/report.html
    deps:
      - ceclcnn
      - stages
      - data/${dataset}/atlas.parquet
      - data/${dataset}/corpus.parquet
      - data/${dataset}/highlights.json
      - data/${dataset}/mistakes.json
      - data/${dataset}/trained.model
      - metrics/${dataset}/alterations.csv
      - metrics/${dataset}/classes.csv
      - metrics/${dataset}/confusion.csv
      - metrics/${dataset}/gradcam.json
      - metrics/${dataset}/neighbors.json
      - metrics/${dataset}/scores.json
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
