# The first paper's comparison: docs/paper.md. params.yaml, beside this file, lists the runs.
vars:
  - study:
      data: experiments/paper/data
      results: experiments/paper/results

stages:
  ingest: &ingest
    matrix:
      dataset: ${paper.table_4.datasets}
    wdir: ../..
    cmd: >-
      python -m stages.ingest ${study.data}/${item.dataset}/corpus.parquet
      --set dataset=${item.dataset}
    deps:
      - ceclcnn/sources
      - ceclcnn/text.py
      - data/aozora-104.csv
      - data/own
      - stages/ingest.py
    params:
      - datasets.${item.dataset}
    outs:
      - ${study.data}/${item.dataset}/corpus.parquet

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
      python -m stages.paper.run ${study.data}/${item.dataset}/corpus.parquet ${item.row} ${item.seed}
      ${study.data}/${item.dataset}/${item.row}-${item.seed}.model
      ${study.results}/runs/${item.dataset}/${item.row}-${item.seed}.json
    deps:
      - ceclcnn/analysis/evaluation.py
      - ceclcnn/glyphs
      - ceclcnn/inference
      - ceclcnn/networks
      - ceclcnn/ngrams
      - ceclcnn/settings.py
      - ceclcnn/spans.py
      - ceclcnn/training
      - ceclcnn/windows.py
      - ${study.data}/${item.dataset}/corpus.parquet
      - stages/paper/run.py
    params:
      - experiments/paper/params.yaml:
          - paper.rows.${item.row}.settings
    outs:
      - ${study.data}/${item.dataset}/${item.row}-${item.seed}.model
      - ${study.results}/runs/${item.dataset}/${item.row}-${item.seed}.json: {cache: false}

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

  ensemble: &ensemble
    matrix:
      dataset: ${paper.table_4.datasets}
      seed: ${paper.table_4.seeds}
    wdir: ../..
    cmd: >-
      python -m stages.paper.run ${study.data}/${item.dataset}/corpus.parquet liu-ensemble ${item.seed}
      ${study.data}/${item.dataset}/liu-ensemble-${item.seed}.model
      ${study.results}/runs/${item.dataset}/liu-ensemble-${item.seed}.json
      --members ${study.data}/${item.dataset}/liu-visual-${item.seed}.model
      ${study.data}/${item.dataset}/liu-lookup-${item.seed}.model
    deps:
      - ceclcnn/analysis/evaluation.py
      - ceclcnn/inference
      - ceclcnn/training
      - ${study.data}/${item.dataset}/corpus.parquet
      - ${study.data}/${item.dataset}/liu-lookup-${item.seed}.model
      - ${study.data}/${item.dataset}/liu-visual-${item.seed}.model
      - stages/paper/run.py
    outs:
      - ${study.data}/${item.dataset}/liu-ensemble-${item.seed}.model
      - ${study.results}/runs/${item.dataset}/liu-ensemble-${item.seed}.json: {cache: false}

  ensemble-repeat:
    <<: *ensemble
    matrix:
      dataset: ${paper.repeats.datasets}
      seed: ${paper.repeats.seeds}

  deletion:
    matrix:
      dataset: ${paper.deletion.datasets}
      row: ${paper.deletion.rows}
    wdir: ../..
    cmd: >-
      python -m stages.gradcam ${study.data}/${item.dataset}/corpus.parquet
      ${study.data}/${item.dataset}/${item.row}-0.model
      ${study.results}/deletion/${item.dataset}/${item.row}.json
      ${study.data}/${item.dataset}/${item.row}.highlights.json --set dataset=${item.dataset}
    deps:
      - ceclcnn/analysis/gradcam.py
      - ceclcnn/inference
      - ${study.data}/${item.dataset}/corpus.parquet
      - ${study.data}/${item.dataset}/${item.row}-0.model
      - stages/gradcam.py
    params:
      - gradcam
      - datasets.${item.dataset}
    outs:
      - ${study.data}/${item.dataset}/${item.row}.highlights.json
      - ${study.results}/deletion/${item.dataset}/${item.row}.json: {cache: false}

  atlas:
    wdir: ../..
    cmd: >-
      python -m stages.atlas ${study.data}/${paper.table_5.dataset}/corpus.parquet
      ${study.data}/atlas.parquet --set "fonts=[]"
    deps:
      - ceclcnn/glyphs
      - ${study.data}/${paper.table_5.dataset}/corpus.parquet
      - stages/atlas.py
    outs:
      - ${study.data}/atlas.parquet

  table-5:
    matrix:
      row: ${paper.table_5.rows}
    wdir: ../..
    cmd: >-
      python -m stages.neighbors ${study.data}/${paper.table_5.dataset}/${item.row}-0.model
      ${study.data}/atlas.parquet ${study.results}/table-5/${item.row}.json
    deps:
      - ceclcnn/analysis/neighbors.py
      - ${study.data}/atlas.parquet
      - ${study.data}/${paper.table_5.dataset}/${item.row}-0.model
      - stages/neighbors.py
    params:
      - neighbors
    outs:
      - ${study.results}/table-5/${item.row}.json: {cache: false}

  figure-3:
    wdir: ../..
    cmd: >-
      python -m stages.paper.figure_3
      ${study.data}/${paper.figure_3.dataset}/${paper.figure_3.row}.highlights.json
      ${paper.figure_3.word} ${study.results}/figure-3.json ${study.data}/figure-3.html
    deps:
      - ceclcnn/reports
      - ${study.data}/${paper.figure_3.dataset}/${paper.figure_3.row}.highlights.json
      - stages/paper/figure_3.py
    outs:
      - ${study.data}/figure-3.html
      - ${study.results}/figure-3.json: {cache: false}

  summary:
    wdir: ../..
    cmd: python -m stages.paper.summary ${study.results} experiments/paper
    deps:
      - ${study.results}
      - stages/paper
    params:
      - experiments/paper/params.yaml:
          - paper
    outs:
      - experiments/paper/report.md: {cache: false}
      - experiments/paper/table-4.png: {cache: false}
    metrics:
      - experiments/paper/scores.json: {cache: false}
