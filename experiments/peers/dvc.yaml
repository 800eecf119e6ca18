# Our models beside their peers: docs/peers.md. params.yaml, beside this file, lists the runs.
# No output is cached: `dvc checkout` and `dvc exp apply` fail while one that is has not been built.
vars:
  - study:
      data: experiments/peers/data
      results: experiments/peers/results

stages:
  resolve:
    wdir: ../..
    cmd: python -m stages.peers.resolve ${study.data}/settings
    deps:
      - ceclcnn
      - stages
    params:
      - experiments/peers/params.yaml:
    outs:
      - ${study.data}/settings: {cache: false}

  ingest: &ingest
    matrix:
      dataset: ${peers.datasets}
    wdir: ../..
    cmd: >-
      python -m stages.ingest ${study.data}/${item.dataset}/corpus.parquet
      --set dataset=${item.dataset}
    deps:
      - ceclcnn
      - stages
    params:
      - datasets.${item.dataset}
    outs:
      - ${study.data}/${item.dataset}/corpus.parquet: {cache: false}

  pilot:
    matrix:
      method: ${peers.piloted}
      dataset: ${peers.datasets}
    wdir: ../..
    cmd: >-
      python -m stages.peers.pilot ${study.data}/${item.dataset}/corpus.parquet
      ${study.data}/settings/${item.method}-few.json
      ${study.results}/pilots/${item.method}/${item.dataset}.json
    deps: &few_deps  # and no code: the settings' file holds the revisions
      - ${study.data}/${item.dataset}/corpus.parquet
      - ${study.data}/settings/${item.method}-few.json
    outs:
      - ${study.results}/pilots/${item.method}/${item.dataset}.json: &in_git {cache: false, persist: true}

  run-few:
    matrix:
      method: ${peers.self_tuning}
      dataset: ${peers.datasets}
      draw: ${peers.draws}
    wdir: ../..
    cmd: >-
      python -m stages.peers.run ${study.data}/${item.dataset}/corpus.parquet
      ${study.data}/settings/${item.method}-few.json
      ${study.results}/few/${item.method}/${item.dataset}-${item.draw}.json --draw ${item.draw}
    deps: *few_deps
    outs: &few_outs
      - ${study.results}/few/${item.method}/${item.dataset}-${item.draw}.json: *in_git

  run-few-piloted:
    matrix:
      method: ${peers.piloted}
      dataset: ${peers.datasets}
      draw: ${peers.draws}
    wdir: ../..
    cmd: >-
      python -m stages.peers.run ${study.data}/${item.dataset}/corpus.parquet
      ${study.data}/settings/${item.method}-few.json
      ${study.results}/few/${item.method}/${item.dataset}-${item.draw}.json --draw ${item.draw}
      --pilots ${study.results}/pilots/${item.method}
    deps:
      - ${study.data}/${item.dataset}/corpus.parquet
      - ${study.data}/settings/${item.method}-few.json
      - ${study.results}/pilots/${item.method}
    outs: *few_outs

  run-full: &full
    matrix:
      method: ${peers.self_tuning}
      dataset: ${peers.datasets}
    wdir: ../..
    cmd: >-
      python -m stages.peers.run ${study.data}/${item.dataset}/corpus.parquet
      ${study.data}/settings/${item.method}-full.json
      ${study.results}/full/${item.method}/${item.dataset}.json
    deps:
      - ${study.data}/${item.dataset}/corpus.parquet
      - ${study.data}/settings/${item.method}-full.json
    outs:
      - ${study.results}/full/${item.method}/${item.dataset}.json: *in_git

  run-full-grid:
    <<: *full
    matrix:
      method: ${peers.piloted}
      dataset: ${peers.datasets}

  ingest-labels:
    <<: *ingest
    matrix:
      dataset: ["${peers.several_labels.dataset}"]

  run-labels:
    foreach: ${peers.several_labels.methods}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.peers.several_labels ${study.data}/${peers.several_labels.dataset}/corpus.parquet
        ${study.data}/settings/${key}-labels.json ${study.results}/labels/${key}.json
      deps:
        - ${study.data}/${peers.several_labels.dataset}/corpus.parquet
        - ${study.data}/settings/${key}-labels.json
      outs:
        - ${study.results}/labels/${key}.json: *in_git

  summary:
    wdir: ../..
    cmd: python -m stages.peers.summary ${study.results} experiments/peers
    deps:
      - ceclcnn
      - stages
      - ${study.results}
    params:
      - experiments/peers/params.yaml:
          - peers
    outs:
      - experiments/peers/report.md: *in_git
      - experiments/peers/chart.png: *in_git
    metrics:
      - experiments/peers/scores.json: *in_git
