# The word-sense paper on Japanese SemCor. See docs/wsd.md, and docs/pipeline.md for the outputs' flags.
vars:
  - data: experiments/wsd/data/jsemcor
  - results: experiments/wsd/jsemcor

stages:
  resolve:
    wdir: ../..
    cmd: python -m stages.wsd.resolve ${data}/settings
    deps: [ceclcnn, stages]
    params:
      - experiments/wsd/params.yaml:
    outs:
      - ${data}/settings: {cache: false}

  ingest:
    wdir: ../..
    cmd: python -m stages.wsd.jsemcor ${data}/instances
    deps: [ceclcnn, stages]
    params:
      - experiments/wsd/params.yaml: [wsd.jsemcor]
    outs:
      - ${data}/instances: {cache: false}

  encode:
    wdir: ../..
    cmd: >-
      python -m stages.wsd.encode ${data}/settings/encoders/jsemcor.json ${data}/instances
      ${data}/targets.safetensors
    deps:  # and no code: the settings' file holds the encoding's revision
      - ${data}/settings/encoders/jsemcor.json
      - ${data}/instances
    outs:
      - ${data}/targets.safetensors: {cache: false}

  vectorise:
    wdir: ../..
    cmd: >-
      python -m stages.wsd.vectorise ${data}/instances ${data}/targets.safetensors
      ${data}/vectors
    deps: [ceclcnn, stages, "${data}/instances", "${data}/targets.safetensors"]
    params:
      - experiments/wsd/params.yaml: [wsd.seed, wsd.features]
    outs:
      - ${data}/vectors: {cache: false}

  learn:
    foreach: ${wsd.datasets.jsemcor.rows}
    do:
      wdir: ../..
      cmd: >-
        python -m stages.wsd.learn ${data}/settings/${item}.json ${data}/vectors
        ${results}/rows/${item}.json
      deps:  # and no code: the settings' file holds the learner's revision
        - ${data}/settings/${item}.json
        - ${data}/vectors
      outs:
        - ${results}/rows/${item}.json: &in_git {cache: false, persist: true}

  tables:
    wdir: ../..
    cmd: >-
      python -m stages.wsd.tables jsemcor ${results}/rows ${results}/scores.json
      ${results}/report.md
    deps: [ceclcnn, stages, "${results}/rows"]
    params:
      - experiments/wsd/params.yaml: [wsd.rows, wsd.datasets.jsemcor, wsd.published]
    outs:
      - ${results}/report.md: *in_git
    metrics:
      - ${results}/scores.json: *in_git
