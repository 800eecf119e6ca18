peers:
  datasets: [jmdict, wikipedia-kyoto, jrte, cold, 3i4k]
  draws: [0, 1, 2]
  sizes:
    most_learnt: 10000     # train and validation rows together
    most_validation: 1500
    most_test: 3000
    timed_test: 1000
    few: 16                # rows a class
    pilot_validation: 500

  # With few rows, a piloted method uses whichever of its `few` settings did best on the validation
  # splits. At full size, any method chooses among its `full` settings on each validation split.
  self_tuning: [max, plus, svm]
  piloted: [fasttext, frozen, fine-tuned, setfit]

  methods:
    max:
      title: ceclcnn-max
      program: ceclcnn
      ours: true
      full: &max [{model: ceclcnn-max, precision: float32}]
      few: *max
    plus:
      title: ceclcnn-plus
      program: ceclcnn
      ours: true
      full: &plus [{model: ceclcnn-plus, precision: float32}]
      few: *plus
    svm:
      title: n-gram SVM
      program: ceclcnn
      full: &svm [{model: ngram-svm}]
      few: *svm
    fasttext:
      title: fastText
      program: fasttext
      full:
        - {epochs: 5, rate: 1.0, ngrams: 2}
        - {epochs: 5, rate: 1.0, ngrams: 3}
        - {epochs: 25, rate: 0.2, ngrams: 2}
        - {epochs: 25, rate: 0.2, ngrams: 3}
        - {epochs: 25, rate: 1.0, ngrams: 1}
        - {epochs: 25, rate: 1.0, ngrams: 2}
        - {epochs: 25, rate: 1.0, ngrams: 3}
      few:
        - {epochs: 100, rate: 0.5, ngrams: 1}
        - {epochs: 100, rate: 0.5, ngrams: 2}
        - {epochs: 500, rate: 0.5, ngrams: 2}
        - {epochs: 500, rate: 0.5, ngrams: 3}
    frozen:
      title: frozen encoder
      program: frozen
      full: [{cost: 0.003}, {cost: 0.03}, {cost: 0.3}]
      few: [{cost: 0.003}, {cost: 0.03}, {cost: 0.3}]
    fine-tuned:
      title: fine-tuned encoder
      program: fine-tuned
      trial_characters: &trial 80000  # the whole train split of jmdict, wikipedia-kyoto and jrte
      full:
        - {rate: 0.00005, epochs: 3, batch_size: 32}
        - {rate: 0.0001, epochs: 3, batch_size: 32}
        - {rate: 0.0002, epochs: 3, batch_size: 32}
      few:
        - {rate: 0.00005, epochs: 15, batch_size: 16}
        - {rate: 0.00015, epochs: 15, batch_size: 16}
    setfit:
      title: SetFit
      program: setfit
      trial_characters: *trial
      full:                # 1.6 pairs a row are about as many texts as three epochs
        - {rate: 0.00002, pairs_a_row: 1.6, batch_size: 32, trimmed: true}
        - {rate: 0.0001, pairs_a_row: 1.6, batch_size: 32, trimmed: true}
      few:                 # the library calls 10 pairs a row five iterations
        - {rate: 0.00002, pairs_a_row: 10, batch_size: 16}
        - {rate: 0.0001, pairs_a_row: 10, batch_size: 16}

  several_labels:          # at full size, by micro and macro F1
    dataset: unsmile
    methods:
      max: {title: ceclcnn-max, program: ceclcnn, grid: *max}
      plus: {title: ceclcnn-plus, program: ceclcnn, grid: *plus}
      svm: {title: n-gram SVM, program: ceclcnn, grid: *svm}
      svms:
        title: a tuned n-gram SVM for each label
        program: svms
        grid:
          - {C: 0.1}
          - {C: 0.3}
          - {C: 1}
          - {C: 3}
          - {C: 0.1, class_weight: balanced}
          - {C: 0.3, class_weight: balanced}
          - {C: 1, class_weight: balanced}
      fasttext:
        title: fastText, one against all
        program: fasttext
        grid:
          - {epoch: 10, lr: 0.5, wordNgrams: 2}
          - {epoch: 25, lr: 0.2, wordNgrams: 2}
          - {epoch: 25, lr: 0.5, wordNgrams: 2}
          - {epoch: 25, lr: 0.5, wordNgrams: 3}
