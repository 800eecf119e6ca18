accuracy:
  datasets: [jmdict, wikipedia-kyoto, wikipedia-ko, wikipedia-zh-small, aozora]
  runs:
    jmdict-plus: {dataset: jmdict, model: ceclcnn-plus}
    kyoto-plus: {dataset: wikipedia-kyoto, model: ceclcnn-plus}
    ko-plus: {dataset: wikipedia-ko, model: ceclcnn-plus}
    zh-small-plus: {dataset: wikipedia-zh-small, model: ceclcnn-plus}
    aozora-plus: {dataset: aozora, model: ceclcnn-plus}
    jmdict-paper: {dataset: jmdict, model: ceclcnn}
    ko-paper: {dataset: wikipedia-ko, model: ceclcnn}
    aozora-paper: {dataset: aozora, model: ceclcnn}
