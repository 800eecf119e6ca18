"""One command a pipeline stage: read arguments, call the library, write outputs."""
