paper:
  # Each group runs its rows on its data sets, with each of its seeds. No run may be in two groups.
  table_4:
    datasets: [jmdict, wikipedia-kyoto, wikipedia-ko]
    rows: &table_4 [re-ce-wt, re-ce, ce, clcnn-wt, clcnn, liu-visual, liu-lookup, liu-ensemble, svm, plus]
    seeds: [0]
  repeats:  # further seeds, for data sets of table_4
    datasets: [jmdict]
    rows: *table_4
    seeds: [1, 2]
  large:  # here a row trains for its usual epochs, whatever its patience
    datasets: [wikipedia-zh-small, aozora]
    rows: [re-ce-wt, svm, plus]
    seeds: [0]
  autoencoder:
    datasets: [aozora]
    rows: [clcnn-wt]
    seeds: [0]
  wildcards:  # re-ce is the ratio 0, and re-ce-wt is whole characters at 0.1
    datasets: [jmdict]
    rows: [character-20, character-40, element-10, element-20, element-40]
    seeds: [0]

  # These look into models of seed 0.
  deletion:
    datasets: [jmdict, wikipedia-ko, aozora]
    rows: [re-ce-wt, plus]
    texts: 300
    characters: 512  # of each text, from its beginning
  table_5:
    dataset: wikipedia-kyoto
    rows: [re-ce-wt, ce, clcnn, liu-lookup]
    characters: 鮫痛披
  figure_3:
    dataset: aozora
    row: re-ce-wt
    work: 吾輩は猫である
    characters: 512
    word: 吾輩

  # `settings` has the keys of the root params.yaml, over the library's defaults.
  rows:
    re-ce-wt:
      title: RE + CE-CLCNN + WT
      in_paper: 0.584
      proposed: true
      settings: {model: ceclcnn, re_prob: 0.3, wt_ratio: 0.1, training: &until_no_gain {patience: 4}}
    re-ce:
      title: RE + CE-CLCNN
      in_paper: 0.580
      proposed: true
      settings: {model: ceclcnn, re_prob: 0.3, wt_ratio: 0, training: *until_no_gain}
    ce:
      title: CE-CLCNN
      in_paper: 0.544
      proposed: true
      settings: {model: ceclcnn, re_prob: 0, wt_ratio: 0, training: *until_no_gain}
    clcnn-wt:
      title: CLCNN + WT
      in_paper: 0.547
      settings: {model: cae-clcnn, wt_ratio: 0.1, training: *until_no_gain}
    clcnn:
      title: CLCNN
      in_paper: 0.362
      settings: {model: cae-clcnn, wt_ratio: 0, training: *until_no_gain}
    liu-visual:
      title: VISUAL
      in_paper: 0.478
      settings: {model: liu-visual, training: *until_no_gain}
    liu-lookup:
      title: LOOKUP
      in_paper: 0.491
      settings: {model: liu-lookup, training: *until_no_gain}
    liu-ensemble:
      title: VISUAL + LOOKUP
      in_paper: 0.503
      settings: {model: liu-ensemble, training: *until_no_gain}
    svm:
      title: ngram-svm
      settings: {model: ngram-svm}
    plus:
      title: ceclcnn-plus
      settings: {model: ceclcnn-plus}
    character-20:
      title: wildcard characters at 0.2
      settings: {model: ceclcnn, wt_mode: character, wt_ratio: 0.2, training: *until_no_gain}
    character-40:
      title: wildcard characters at 0.4
      settings: {model: ceclcnn, wt_mode: character, wt_ratio: 0.4, training: *until_no_gain}
    element-10:
      title: wildcard elements at 0.1
      settings: {model: ceclcnn, wt_mode: element, wt_ratio: 0.1, training: *until_no_gain}
    element-20:
      title: wildcard elements at 0.2
      settings: {model: ceclcnn, wt_mode: element, wt_ratio: 0.2, training: *until_no_gain}
    element-40:
      title: wildcard elements at 0.4
      settings: {model: ceclcnn, wt_mode: element, wt_ratio: 0.4, training: *until_no_gain}
