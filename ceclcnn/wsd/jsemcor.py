"""Japanese SemCor (Bond et al. 2012): KAF documents, made into a lexical-sample task."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from lxml import etree

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.instances import Instance, cut_instance, rows_by_word

_SENSES = "externalReferences/externalRef/externalRef"


def lexical_sample(
    files: Iterable[tuple[str, bytes]], *, min_instances: int, max_unlabelled: int
) -> tuple[list[Instance], list[Instance]]:
    """Training and test instances of the frequent words that have two senses or more.

    Of the documents in name order, the first and every third after it are test. Training also
    gets each word's first untagged occurrences in its own documents.
    """
    documents = {PurePosixPath(name).stem: kaf for name, kaf in files if name.endswith(".xml")}
    names = sorted(documents)
    test_documents = set(names[::3])
    everything = [item for name in names for item in read_kaf(name, documents[name])]
    train: list[Instance] = []
    test: list[Instance] = []
    for _, rows in sorted(rows_by_word(everything).items()):
        occurrences = [everything[row] for row in rows]
        tagged = [item for item in occurrences if item.senses]
        if len(tagged) < min_instances or len({item.senses for item in tagged}) < 2:
            continue
        test += [item for item in tagged if item.document in test_documents]
        seen = [item for item in occurrences if item.document not in test_documents]
        train += [item for item in seen if item.senses]
        train += [item for item in seen if not item.senses][:max_unlabelled]
    return train, test


def read_kaf(name: str, content: bytes) -> Iterator[Instance]:
    """Every term of a document. Its part of speech is left out: it was set from the sense tag."""
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
        text, spans, sentence = "", {}, None
        for form in root.iter("wf"):
            if sentence not in (None, form.get("sent")):
                text += "\n"
            sentence = form.get("sent")
            start, text = len(text), text + (form.text or "")
            spans[form.get("wid")] = (start, len(text))
        for term in root.iter("term"):
            parts = [spans[target.get("id")] for target in term.iter("target")]
            yield cut_instance(
                text,
                parts[0][0],
                parts[-1][1],
                id=f"{name}.{term.attrib['tid']}",
                word=term.attrib["lemma"],
                senses=[sense.attrib["reference"] for sense in term.iterfind(_SENSES)],
                document=name,
            )
    except (etree.XMLSyntaxError, KeyError, IndexError) as error:
        raise CeclcnnError(f"{name} is not a whole KAF document: {error!r}") from error
