"""One command a pipeline stage: read arguments, call the library, write outputs."""

from ceclcnn.memory import use_huge_pages

use_huge_pages()
