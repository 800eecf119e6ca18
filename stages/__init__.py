"""One command a pipeline stage: read arguments, call the library, write outputs."""

from ceclcnn.memory import collect_garbage_rarely, use_huge_pages

use_huge_pages()
collect_garbage_rarely()
