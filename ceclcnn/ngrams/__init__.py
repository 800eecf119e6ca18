"""Character n-grams and the linear SVM over them: the baseline, and half of ceclcnn-plus."""
