"""Two descriptions of an instance: the paper's binary features, and a weighted set of ours."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ceclcnn.wsd.analysis import Context, Token
from ceclcnn.wsd.lexicon import Lexicon, pieces
from ceclcnn.wsd.standardising import Standardiser

FEATURE_SETS = ("paper", "weighted")

Values = dict[str, float]
Thesaurus = dict[str, list[str]]
"""The 分類語彙表 numbers of each word, such as 1.5603 for 頭."""

# Each group's share of the inner product of two instances, from cross-validation on the training
# parts of Japanese SemCor and Senseval-3. The thesaurus's share is a guess: we lack the table.
_SHARES = {
    "target": {"ja": 0.1, "en": 0.1},
    "tags": {"ja": 0.01, "en": 0.12},
    "side": {"ja": 0.03, "en": 0.25},
    "passage": {"ja": 0.2, "en": 0.4},
    "pieces": {"ja": 0.6, "en": 0.6},
    "topic": {"ja": 0.05, "en": 0.45},
    "usage": {"ja": 0.3, "en": 0.3},
    "content usage": {"ja": 0.02, "en": 0.12},
    "thesaurus": {"ja": 0.03, "en": 0.03},
}
_EDGE = Token("", "", "", False)


@dataclass(frozen=True)
class Describer:
    """Turns a context into named values and a dense part. With no lexicon, the paper's way."""

    language: str
    lexicon: Lexicon | None = None
    thesaurus: Thesaurus = field(default_factory=dict)
    standardiser: Standardiser | None = None
    """With a pretrained encoder, what joins its vectors to these descriptions."""

    def __call__(self, context: Context) -> tuple[Values, np.ndarray]:
        if self.lexicon is None:
            names = _paper_features(context) + _thesaurus_codes(context, self.thesaurus)
            return dict.fromkeys(names, 1.0), np.empty(0, dtype=np.float32)
        scales = {group: math.sqrt(share[self.language]) for group, share in _SHARES.items()}
        groups = _weighted_groups(context, self.lexicon, self.language)
        groups["thesaurus"] = dict.fromkeys(_thesaurus_codes(context, self.thesaurus), 1.0)
        values: Values = {}
        for group, members in groups.items():
            values |= {f"{group}:{name}": scales[group] * value for name, value in members.items()}
        vectors = _vector_groups(context, self.lexicon)
        return values, np.concatenate([scales[name] * part for name, part in vectors])


def _paper_features(context: Context) -> list[str]:
    names = _target(context)
    for length in (1, 2, 3):
        names += [f"left={context.left[-length:]}", f"right={context.right[:length]}"]
    for place in (-3, -2, -1, 1, 2, 3):
        token = _at(context, place)
        names += [f"word{place}={token.lemma}", f"tag{place}={token.tag}"]
    for first, second in ((-2, -1), (-1, 1), (1, 2)):
        names.append(f"pair{first}={_at(context, first).lemma} {_at(context, second).lemma}")
    previous, following = _nearest_content(context)
    names += [f"previous={previous.lemma}", f"next={following.lemma}"]
    sentence = context.before + context.after
    return names + [f"sentence={token.lemma}" for token in sentence if token.is_content]


def _thesaurus_codes(context: Context, thesaurus: Thesaurus) -> list[str]:
    """The nearest content word on each side, by its section (three digits) and its item (five)."""
    return [
        f"code{side}={prefix}"
        for side, token in zip("-+", _nearest_content(context), strict=True)
        for code in thesaurus.get(token.lemma) or thesaurus.get(token.form, [])
        for prefix in (code[:4], code)
    ]


def _weighted_groups(context: Context, lexicon: Lexicon, language: str) -> dict[str, Values]:
    tags = [_at(context, place).tag for place in range(-2, 3)]
    pairs = ((0, 1), (1, 2), (1, 3), (2, 3), (3, 4))
    sides = {
        f"{side}{lemma}": weight
        for side, tokens in (("-", context.before), ("+", context.after))
        for lemma, weight in _by_distance([tokens], lambda token: [token.lemma], 0.7).items()
    }
    near = _near(context, lambda lemma: pieces(lemma, language))
    return {
        "target": dict.fromkeys(_target(context), 1.0),
        "tags": {f"{one}{other}={tags[one]} {tags[other]}": 1.0 for one, other in pairs},
        "side": sides,
        "passage": _unit({lemma: lexicon.idf(lemma) for lemma in context.content_lemmas}),
        "pieces": _unit({name: near[name] * lexicon.piece_idf(name) for name in near}),
    }


def _vector_groups(context: Context, lexicon: Lexicon) -> list[tuple[str, np.ndarray]]:
    def pooled(vectors: np.ndarray, lemmas: Values) -> np.ndarray:
        weights = [weight * lexicon.idf(lemma) for lemma, weight in lemmas.items()]
        total = np.array(weights, dtype=np.float32) @ vectors[lexicon.rows(list(lemmas))]
        return total / (np.linalg.norm(total) or 1)

    def usage(tokens: Iterable[Token]) -> np.ndarray:
        rows = lexicon.rows([token.lemma for token in tokens])
        return lexicon.usage[rows].ravel().astype(np.float32)

    near = _near(context, lambda lemma: [lemma])
    return [
        ("topic", pooled(lexicon.topics, dict.fromkeys(context.content_lemmas, 1.0))),
        ("topic", pooled(lexicon.topics, near)),
        ("usage", pooled(lexicon.usage, near)),
        ("usage", usage([_at(context, -1), _at(context, 1)])),
        ("content usage", usage(_nearest_content(context))),
    ]


def _target(context: Context) -> list[str]:
    form = " ".join(token.form for token in context.target)
    return [f"form={form}", f"tag={_at(context, 0).tag}"]


def _at(context: Context, place: int) -> Token:
    if place == 0:
        return context.target[-1] if context.target else _EDGE
    side = context.before if place < 0 else context.after
    return side[abs(place) - 1] if abs(place) <= len(side) else _EDGE


def _nearest_content(context: Context) -> list[Token]:
    sides = (context.before, context.after)
    return [next((token for token in side if token.is_content), _EDGE) for side in sides]


def _near(context: Context, names: Callable[[str], Sequence[str]]) -> Values:
    sides = [context.before, context.after]
    return _by_distance(sides, lambda token: names(token.lemma) if token.is_content else (), 0.5)


def _by_distance(
    sides: list[list[Token]], names: Callable[[Token], Sequence[str]], decay: float
) -> Values:
    """Each name weighs what its nearest token does: distance to the power of -decay."""
    values: Values = {}
    for side in sides:
        for distance, token in enumerate(side, start=1):
            for name in names(token):
                values[name] = max(values.get(name, 0.0), distance**-decay)
    return values


def _unit(values: Values) -> Values:
    length = math.hypot(*values.values())
    return {name: value / length for name, value in values.items()}
