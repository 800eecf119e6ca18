"""Sources of labelled text. Each yields rows that `corpus.build_corpus` turns into one table."""
