"""The compiled proofreader against its rules, plainly written."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.reading.ngram_counts import NgramCounts
from ceclcnn.reading.proofreading import Proofreader
from ceclcnn.spans import Spans

LETTERS = "abcdefghijklmnopqrstuvwxyz"


def plainly_corrected(text, counts, alike, margin):
    characters = sum(count for ngram, count in counts.items() if len(ngram) == 1)

    def probability(ngram):
        if len(ngram) == 1:
            return (counts[ngram] + 0.2) / characters
        prior = 2 * math.sqrt(counts[ngram[:-1]] + 1)
        return (counts[ngram] + prior * probability(ngram[1:])) / (counts[ngram[:-1]] + prior)

    def support(five):
        pairs = [pair for pair in (five[1:3], five[2:4]) if pair.isalpha()]
        return sum(counts[ngram] > 0 for ngram in (*pairs, five[:3], five[1:4], five[2:]))

    def fit(five):
        triples = [five[:3], five[1:4], five[2:]][: 2 if five[3] == "$" else 3]
        return math.log(math.prod(map(probability, triples)))

    def changes(five):
        yield 0, five[2]
        for other, likeness in alike[five[2]]:
            new = five[:2] + other + five[3:]
            if likeness >= 0.65 and support(new) - support(five) >= 2:
                yield fit(new) - fit(five) - 20 * (1 - likeness) - margin, other

    line, suspects = [*f"^^{text}$^"], set(range(2, len(text) + 2))
    for _ in range(2):
        best = {at: max(changes("".join(line[at - 2 : at + 3]))) for at in suspects}
        gains = Counter({at: gain for at, (gain, _) in best.items()})
        changed = {at for at in best if gains[at - 1] < gains[at] >= gains[at + 1]}
        for at in changed:
            line[at] = best[at][1]
        near = {at + step for at in changed for step in (-2, -1, 1, 2)}
        suspects = {at for at in near - changed if line[at].isalpha()}
    return "".join(line[2:-2])


@pytest.mark.parametrize("margin", [0, 2.5])
def test_it_makes_the_changes_that_its_rules_say(margin):
    rng = random.Random(0)
    words = ["".join(rng.choices(LETTERS, k=rng.randint(2, 6))) for _ in range(25)]
    known, new = (["".join(rng.choices(words, k=n % 4)) for n in range(300)] for _ in range(2))
    alike = {x: [(y, rng.uniform(0.6, 1)) for y in rng.sample(LETTERS, 8)] for x in LETTERS}
    new = ["".join(rng.choice(alike[x])[0] if rng.random() < 0.25 else x for x in t) for t in new]
    marked = [f"^{text}$" for text in known]
    counts = Counter(t[i : i + n] for t in marked for n in (1, 2, 3) for i in range(len(t) - n + 1))

    nearest, likeness = np.array([[(ord(y), n) for y, n in alike[x]] for x in LETTERS]).T
    look_alikes = LookAlikes(np.arange(97, 123), None, nearest.T, likeness.T.astype("f4"))
    packed = Spans.of(new)
    texts = Spans(packed.symbols.copy(), packed.starts, packed.lengths)
    Proofreader(look_alikes, NgramCounts.in_texts(Spans.of(known)), margin).correct(texts, [])
    assert texts.strings() == [plainly_corrected(text, counts, alike, margin) for text in new]
    assert (texts.symbols != packed.symbols).sum() > 25
