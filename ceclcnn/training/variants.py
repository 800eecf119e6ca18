"""Which forms of a kanji are read as one, from OpenCC's tables and the training text.

Simplified Chinese merges characters that Japanese keeps apart, such as 機 and 机, and Japanese
merges some that Chinese keeps apart. So the training text's own language says what is one
character, and the other's tables serve only for forms that the text does not have.
"""

from functools import cache

import numpy as np

_KANJI = range(0x3400, 0xA000)
_KANA = slice(0x3041, 0x30FB)
_LEAST_KANA_A_KANJI = 0.03


def variant_pairs(counts: np.ndarray) -> np.ndarray:
    """Rows of a form and what to read it as: its variant that `counts` has most often."""
    japanese = counts[_KANA].sum() > _LEAST_KANA_A_KANJI * counts[_KANJI].sum()
    own, to_traditional = map(_conversion, ("t2jp", "s2t") if japanese else ("t2s", "jp2t"))
    forms = sorted({*own, *own.values(), *to_traditional, *to_traditional.values()})
    commonest = {own.get(f, f): f for f in sorted(forms, key=counts.__getitem__) if counts[f]}

    def read_as(form: int) -> int:
        standard = own.get(form, form)
        if standard not in commonest and form in to_traditional:
            traditional = to_traditional[form]
            standard = own.get(traditional, traditional)
        return commonest.get(standard, standard)

    pairs = np.array([(form, read_as(form)) for form in forms], dtype=np.uint32)
    return pairs[pairs[:, 0] != pairs[:, 1]]


@cache
def _conversion(name: str) -> dict[int, int]:
    """A character at a time, so that every character keeps its place."""
    from opencc import OpenCC

    converted = OpenCC(name).convert("\n".join(map(chr, _KANJI))).split("\n")
    pairs = zip(_KANJI, converted, strict=True)
    return {code: ord(form) for code, form in pairs if len(form) == 1 and ord(form) != code}
