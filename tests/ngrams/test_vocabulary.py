from collections import Counter
from functools import reduce
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.ngrams import vocabulary
from ceclcnn.ngrams.features import END, START
from ceclcnn.spans import Spans


@given(st.lists(st.text("猫犬𠮷a\0", max_size=12), min_size=1, max_size=8), st.integers(1, 60))
def test_counting_in_parts_keeps_exactly_the_commonest(texts, most):
    plain = Counter(
        (size, reduce(lambda key, more: key << 21 | more, line[start : start + size]))
        for line in ([START, *map(ord, text), END] for text in texts)
        for size in (1, 2, 3)
        for start in range(len(line) - size + 1)
    )
    with mock.patch.object(vocabulary, "_BLOCK", 5):
        keys, counts = vocabulary.commonest_ngrams(Spans.of(texts), most=most)
    ours = [
        ((size, key), count)
        for size in (1, 2, 3)
        for key, count in zip(keys[size - 1], counts[size - 1], strict=True)
    ]
    assert ours == sorted(sorted(plain.items(), key=lambda item: (-item[1], item[0]))[:most])
