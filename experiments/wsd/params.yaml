# Everything is under one key, because DVC merges this file with the root's params.yaml.
wsd:
  seed: 0

  jsemcor:
    url: https://github.com/bond-lab/jsemcor/archive/1a60f1d1b8b76394f79e37275d636ebebf556030.tar.gz
    min_instances: 50
    max_unlabelled: 100

  features:
    # The path of 分類語彙表's bunruidb.txt, if you have it.
    thesaurus: null
    # A word keeps its commonest slots. The cost of an a-a/4 layer grows with the square of this.
    max_slots: {paper: 4000, weighted: null}

  # `settings` are the estimator's. `epochs` is the most that the hold-out may choose.
  rows:
    most-frequent: {learner: most-frequent}
    naive-bayes: {learner: naive-bayes}
    decision-list: {learner: decision-list}

    # The paper's Table 1, in its order.
    svm: {learner: svm, features: paper, settings: {C: 0.03}}
    mlp-4: {learner: mlp, settings: {structure: a-a/4-b}}
    mlp-16: {learner: mlp, settings: {structure: a-a/16-b}}
    sda-1:
      learner: sda
      features: paper
      settings: {structure: a-a/4-b, pretrain_rate: 0.01, rate: 0.1, corruption: [0.1]}
    sda-2:
      learner: sda
      features: paper
      settings: {structure: a-a/4-a/16-b, pretrain_rate: 0.01, rate: 0.1, corruption: [0.1, 0.2]}
    sda-4:
      learner: sda
      features: paper
      settings:
        structure: a-a/4-a/16-a/64-a/256-b
        pretrain_rate: 0.002
        rate: 0.01
        corruption: [0.1, 0.2, 0.3, 0.3]
        epochs: 1000
    sda-2-mlp:
      learner: sda
      features: paper
      settings:
        structure: a-a/4-a/4-a/16-b
        top: mlp
        pretrain_rate: 0.01
        rate: 0.1
        corruption: [0.1, 0.2]
        l2: 0.0001
    sda-3:
      learner: sda
      features: paper
      settings:
        structure: a-a/4-a/16-a/64-b
        pretrain_rate: 0.002
        rate: 0.01
        corruption: [0.3, 0.3, 0.3]
        epochs: 1000

    # Ours, on the weighted features: the estimators' defaults, then one change at a time.
    svm-weighted: {learner: svm}
    ridge: {learner: ridge}
    sda-tuned: {learner: sda}
    sda-tuned-no-pretraining: {learner: sda, settings: {pretrain_epochs: 0}}
    sda-tuned-dropout: {learner: sda, settings: {dropout: 0.5}}
    sda-tuned-unlabelled: {learner: sda, unlabelled: true}

    # The weighted features, and the target's vector from the data set's `pretrained` encoder.
    svm-encoder: {learner: svm, pretrained: true}
    ridge-encoder: {learner: ridge, pretrained: true}
    sda-encoder: {learner: sda, pretrained: true}
    sda-encoder-no-pretraining: {learner: sda, pretrained: true, settings: {pretrain_epochs: 0}}
    sda-encoder-unlabelled: {learner: sda, pretrained: true, unlabelled: true}

  datasets:
    jsemcor:
      title: Japanese SemCor
      pretrained: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      rows:
        [most-frequent, naive-bayes, decision-list, svm, mlp-4, mlp-16, sda-1, sda-2, sda-4,
         sda-2-mlp, sda-3, svm-weighted, ridge, sda-tuned, sda-tuned-no-pretraining,
         sda-tuned-dropout, sda-tuned-unlabelled, svm-encoder, ridge-encoder, sda-encoder,
         sda-encoder-no-pretraining, sda-encoder-unlabelled]
      compared: {SVM: svm, MLP: mlp-4, SdA: sda-3}
      by_word: [most-frequent, svm, mlp-4, sda-3, svm-weighted, sda-tuned, svm-encoder]
    senseval3:
      title: Senseval-3 English lexical sample, fine grain
      pretrained: distilbert/distilbert-base-uncased
      rows:
        [most-frequent, naive-bayes, decision-list, svm, mlp-16, svm-weighted, ridge, sda-tuned,
         svm-encoder, ridge-encoder, sda-encoder, sda-encoder-no-pretraining]
      compared: {SVM: svm, MLP: mlp-16, SdA: sda-tuned}
      by_word: [most-frequent, svm, mlp-16, svm-weighted, sda-tuned, svm-encoder]

  published:
    table_1:
      {svm: 0.778, mlp-4: 0.776, mlp-16: 0.776, sda-1: 0.706, sda-2: 0.767, sda-4: 0.772,
       sda-2-mlp: 0.776, sda-3: 0.780}
    table_2:
      SVM: [0.789, 0.799, 0.819]
      MLP: [0.778, 0.788, 0.807]
      SdA: [0.784, 0.794, 0.813]
