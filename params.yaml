dataset: jmdict      # a key of `datasets`
model: ceclcnn-plus  # or ceclcnn-max, ceclcnn (the paper's), ngram-svm and others: docs/models.md
pretrained: null     # ceclcnn-max's encoder: a Hugging Face name, or a folder in data/own
seed: 0
wt_ratio: 0.1        # wildcard training: the share that is dropped
wt_mode: character   # or element
re_prob: 0.3         # random erasing: each occurrence's chance
class_weight: null   # or balanced, or a weight for each label

network:             # null: the model's own
  code_size: null
  maps: null

erasing:
  min_area: 0.02
  max_area: 0.4
  min_aspect: 0.3
  max_aspect: 2.0

training:            # null: suited to the data
  epochs: null
  patience: null     # or train until validation has stopped improving for this many epochs
  batch_size: null
  chunk: null
  learning_rate: null
  device: auto       # or cpu, cuda
  precision: auto    # or float32, bfloat16

launcher: python     # or, for example, torchrun --standalone --nproc-per-node 2

fonts: []            # tried before Noto Sans CJK; keep the files in data/own

neighbors:
  characters: 鮫痛披

gradcam:
  texts: 300         # test texts in the deletion test
  characters: 512    # of each text, from its beginning

datasets:
  jmdict:
    source: jmdict
  aozora:
    source: aozora-manifest
    manifest: data/aozora-104.csv
    gradcam_work: 吾輩は猫である
  wikipedia-ja:
    source: liu-titles
    corpus: ja
  wikipedia-zh:
    source: liu-titles
    corpus: zh
  wikipedia-zh-small:
    source: liu-titles
    corpus: zh-small
  wikipedia-ko:
    source: liu-titles
    corpus: ko
  wikipedia-kyoto:
    source: kyoto-titles
  jrte:
    source: jrte
  cold:
    source: cold
  3i4k:
    source: 3i4k
  unsmile:
    source: unsmile
