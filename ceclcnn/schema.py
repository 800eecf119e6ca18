"""The header of a text classifier's file, and the migration from each older format version.

docs/model-file.md describes the format. A change that an earlier release would misread raises the
version and adds a migration. Migrations describe the past, so they use no names from the rest of
the package, and never change.
"""

from typing import Any, TypedDict

from ceclcnn.terms.term import State, under, within

FORMAT_VERSION = 3
KIND = "text classifier"

Label = str | int | float | bool


class Header(TypedDict):
    classes: list[Label]
    terms: list[dict[str, Any]]
    reading: dict[str, bool] | None
    calibration: dict[str, float] | None
    cascade: dict[str, float] | None
    thresholds: list[float] | None
    acceptance: dict[str, list[float]] | None
    long_documents: bool
    provenance: dict[str, Any]


def migrated(version: int, state: State) -> State:
    for older in range(version, FORMAT_VERSION):
        state = _MIGRATIONS[older](state)
    return state


def _from_version_1(state: State) -> State:
    """Version 2 only added models."""
    return state


def _from_version_2(state: State) -> State:
    """It had up to three parts under fixed names, and a model's name stood for its network."""
    old, arrays = state
    for name, array in arrays.items():  # its checksum left the types out
        counts = any(word in name for word in ("alphabet", "keys", "font", "num_batches"))
        if counts != (array.dtype.kind in "iu"):
            raise ValueError(f"{name} cannot be of type {array.dtype}")
    settings = {name: value for name, value in old["settings"].items() if name != "training"}
    settings |= old["settings"]["training"]

    def network(part: str, weight: float) -> State:
        shape, own = old[part]["shape"], within(part, arrays)
        encoder, head, code_size, maps = _NETWORKS_OF_VERSION_2[shape["model"]]
        architecture = {
            "encoder": encoder,
            "head": head,
            "code_size": code_size,
            "maps": maps,
            "classes": shape["classes"],
            "chunk": shape["chunk"],
            "characters": len(own["alphabet"]),
            "float32_only": settings["precision"] == "float32",
        }
        entry = {"kind": "network", "weight": weight, "fonts": old[part]["fonts"]}
        return State(entry | {"architecture": architecture}, own)

    terms = []
    if "partner" in old:
        members = _listed([network("reader", 1.0), network("partner", 1.0)])
        entry = {"kind": "ensemble", "weight": old["network_weight"], **members.header}
        terms.append(State(entry, members.arrays))
    elif "reader" in old:
        terms.append(network("reader", old["network_weight"]))
    if "ngrams" in old:
        entry = {"kind": "ngrams", "weight": 1.0, **old["ngrams"]}
        terms.append(State(entry, within("ngrams", arrays)))
    header, arrays = _listed(terms)
    header |= {"classes": old["classes"], "long_documents": old["long_documents"]}
    header |= {
        "reading": None,
        "calibration": None,
        "thresholds": None,
        "cascade": None,
        "acceptance": None,
    }
    header["provenance"] = {"settings": settings, "revision": 1, "history": old["history"]}
    return State(header, arrays)


def _listed(terms: list[State]) -> State:
    named = (under(f"terms/{index}", term.arrays) for index, term in enumerate(terms))
    arrays = {name: array for own in named for name, array in own.items()}
    return State({"terms": [term.header for term in terms]}, arrays)


_NETWORKS_OF_VERSION_2 = {
    "ceclcnn-plus": ("strided", "pooled", 128, 512),
    "ceclcnn": ("paper", "clcnn", 128, 512),
    "cae-clcnn": ("auto", "shimada", 64, 512),
    "liu-visual": ("paper", "recurrent", 128, 400),
    "liu-lookup": ("lookup", "recurrent", 128, 400),
}
_MIGRATIONS = {1: _from_version_1, 2: _from_version_2}
