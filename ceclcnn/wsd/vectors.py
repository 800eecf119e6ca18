"""Each word's instances as a sparse matrix whose slots come from its training instances alone."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ceclcnn.wsd.analysis import Context, analyse
from ceclcnn.wsd.features import Describer, Thesaurus, Values
from ceclcnn.wsd.instances import Instance, rows_by_word
from ceclcnn.wsd.lexicon import learn_lexicon
from ceclcnn.wsd.standardising import Standardiser

HELD_OUT_SHARE = 0.25
_DOCUMENT_VALUE = 0.8

Analysed = tuple[Instance, Context]


@dataclass
class WordTask:
    word: str
    slots: list[str]
    train: sparse.csr_array
    train_senses: list[tuple[str, ...]]
    unlabelled: sparse.csr_array
    test: sparse.csr_array
    test_senses: list[tuple[str, ...]]


def analyse_all(instances: list[Instance], language: str) -> list[Analysed]:
    return [(instance, analyse(instance, language)) for instance in instances]


def hold_out(items: list[Analysed], seed: int) -> tuple[list[Analysed], list[Analysed]]:
    """Set a quarter of the documents aside. An instance with no document is its own."""
    documents = [item.document or f"{item.word} {item.id}" for item, _ in items]
    names = sorted(set(documents))
    generator = np.random.default_rng(seed)
    chosen = {
        names[at] for at in generator.permutation(len(names))[: int(len(names) * HELD_OUT_SHARE)]
    }
    kept = [item for item, name in zip(items, documents, strict=True) if name not in chosen]
    held = [item for item, name in zip(items, documents, strict=True) if name in chosen]
    return kept, [item for item in held if item[0].senses]


def vectorise(
    train: list[Analysed],
    test: list[Analysed],
    *,
    features: str,
    language: str,
    thesaurus: Thesaurus,
    max_slots: int | None = None,
    targets: Mapping[Instance, np.ndarray] | None = None,
) -> tuple[Describer, list[WordTask]]:
    """One task for each word that has a labelled instance in `train`.

    `targets` has a pretrained encoder's vector of every instance, to join the other features.
    """
    lexicon = None
    if features == "weighted":
        lexicon = learn_lexicon([context for _, context in train], language)
    standardiser = None
    if targets is not None:
        tagged = [instance for instance, _ in train if instance.senses]
        standardiser = Standardiser.fit(
            {
                word: np.stack([targets[tagged[row]] for row in rows])
                for word, rows in rows_by_word(tagged).items()
            }
        )
    describe = Describer(language, lexicon, thesaurus, standardiser)
    test_rows = rows_by_word(instance for instance, _ in test)
    tasks = []
    for word, rows in sorted(rows_by_word(instance for instance, _ in train).items()):
        labelled = [train[row] for row in rows if train[row][0].senses]
        if not labelled:
            continue
        unlabelled = [train[row] for row in rows if not train[row][0].senses]
        held = [test[row] for row in test_rows.get(word, [])]
        items = labelled + unlabelled + held
        descriptions = [describe(context) for _, context in items]
        if targets is not None:
            _name_documents(labelled, descriptions)
        seen = Counter(name for values, _ in descriptions[: len(labelled)] for name in values)
        slots = [name for name, _ in seen.most_common(max_slots)]
        matrix, first_test = to_matrix(descriptions, slots), len(labelled) + len(unlabelled)
        if targets is not None and standardiser is not None:
            vectors = np.stack([targets[instance] for instance, _ in items])
            matrix = standardiser.joined(matrix, vectors, word, language)
        tasks.append(
            WordTask(
                word=word,
                slots=slots,
                train=matrix[: len(labelled)],
                train_senses=[instance.senses for instance, _ in labelled],
                unlabelled=matrix[len(labelled) : first_test],
                test=matrix[first_test:],
                test_senses=[instance.senses for instance, _ in held],
            )
        )
    return describe, tasks


def _name_documents(items: list[Analysed], descriptions: list[tuple[Values, np.ndarray]]) -> None:
    """A document tends to keep to one sense. Its own slot takes up that habit in training, so
    that the encoder's vector is not credited with it. No new instance has the slot.
    """
    for (instance, _), (values, _) in zip(items, descriptions, strict=False):
        if instance.document:
            values[f"document:{instance.document}"] = _DOCUMENT_VALUE


def to_matrix(descriptions: list[tuple[Values, np.ndarray]], slots: list[str]) -> sparse.csr_array:
    """Named values in the order of `slots`, then the dense part. Other names are dropped."""
    column_of = {name: column for column, name in enumerate(slots)}
    columns: list[int] = []
    numbers: list[float] = []
    starts = [0]
    for values, _ in descriptions:
        known = [name for name in values if name in column_of]
        columns += [column_of[name] for name in known]
        numbers += [values[name] for name in known]
        starts.append(len(columns))
    parts = (np.array(numbers), np.array(columns, np.int32), np.array(starts, np.int32))
    named = sparse.csr_array(parts, shape=(len(descriptions), len(slots)))
    dense = sparse.csr_array(np.stack([part for _, part in descriptions]))
    return sparse.hstack([named, dense], format="csr", dtype=np.float32).sorted_indices()
