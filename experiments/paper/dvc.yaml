# The first paper's comparison: docs/paper.md. params.yaml, beside this file, lists the runs.
# No output is cached: `dvc checkout` and `dvc exp apply` fail while one that is has not been built.
vars:
  - study:
      data: experiments/paper/data
      results: experiments/paper/results

stages:
  resolve:
    wdir: ../..
    cmd: python -m stages.paper.resolve ${study.data}/settings
    deps:
      - ceclcnn
      - stages
    params:
      - experiments/paper/params.yaml:
    outs:
      - ${study.data}/settings: {cache: false}

  ingest: &ingest
    matrix:
      dataset: ${paper.table_4.datasets}
    wdir: ../..
    cmd: >-
      python -m stages.ingest ${study.data}/${item.dataset}/corpus.parquet
      --set dataset=${item.dataset}
    deps:
      - ceclcnn
      - stages
      - data/aozora-104.csv
      - data/own
    params:
      - datasets.${item.dataset}
    outs:
      - ${study.data}/${item.dataset}/corpus.parquet: {cache: false}

  ingest-large:
    <<: *ingest
    matrix:
      dataset: ${paper.large.datasets}

  run: &run
    matrix:
      dataset: ${paper.table_4.datasets}
      row: ${paper.table_4.rows}
      seed: ${paper.table_4.seeds}
    wdir: ../..
    cmd: >-
      python -m stages.paper.run ${study.data}/${item.dataset}/corpus.parquet
      ${study.data}/settings/${item.dataset}-${item.row}.json ${item.seed}
      ${study.data}/${item.dataset}/${item.row}-${item.seed}.model
      ${study.results}/runs/${item.dataset}/${item.row}-${item.seed}.json
    deps:  # and no code: the settings' file holds the recipe's revision
      - ${study.data}/${item.dataset}/corpus.parquet
      - ${study.data}/settings/${item.dataset}-${item.row}.json
    outs:  # and not the model, or a clone would have to train them all again
      - ${study.results}/runs/${item.dataset}/${item.row}-${item.seed}.json: &in_git {cache: false, persist: true}

  run-repeat:
    <<: *run
    matrix:
      dataset: ${paper.repeats.datasets}
      row: ${paper.repeats.rows}
      seed: ${paper.repeats.seeds}

  run-large:
    <<: *run
    matrix:
      dataset: ${paper.large.datasets}
      row: ${paper.large.rows}
      seed: ${paper.large.seeds}

  run-autoencoder:
    <<: *run
    matrix:
      dataset: ${paper.autoencoder.datasets}
      row: ${paper.autoencoder.rows}
      seed: ${paper.autoencoder.seeds}

  run-wildcards:
    <<: *run
    matrix:
      dataset: ${paper.wildcards.datasets}
      row: ${paper.wildcards.rows}
      seed: ${paper.wildcards.seeds}

  summary:
    wdir: ../..
    cmd: python -m stages.paper.summary ${study.results} experiments/paper
    deps:
      - ceclcnn
      - stages
      - ${study.results}
    params:
      - experiments/paper/params.yaml:
          - paper
    outs:
      - experiments/paper/report.md: *in_git
      - experiments/paper/table-4.png: *in_git
    metrics:
      - experiments/paper/scores.json: *in_git
