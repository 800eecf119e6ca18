import random

from ceclcnn.sources.aozora.editions import SHARED_PASSAGE, link_works


def kanji(length, seed):
    return "".join(map(chr, random.Random(seed).choices(range(0x4E00, 0x9000), k=length)))


def test_a_shared_passage_is_found_wherever_it_stands_and_however_it_is_punctuated():
    for seed in range(60):
        passage = kanji(SHARED_PASSAGE, seed)
        one = kanji(seed, "a") + passage + kanji(seed % 3, "b")
        other = kanji(seed % 7, "c") + "、\n".join(passage) + kanji(seed % 2, "d")
        first, second, third = link_works([one, other, passage[:30]], [[], [], []])
        assert first == second != third


def test_a_collection_links_the_works_in_it():
    groups = link_works([kanji(99, 1), kanji(99, 2), kanji(99, 1) + kanji(99, 2), ""], [[]] * 4)
    assert groups[0] == groups[1] == groups[2] != groups[3]


def test_an_edition_in_old_orthography_is_found_without_its_title():
    words = random.Random(0).choices(["学校の", "いると", "思うに", "ような", "声がして"], k=90)
    modern = "".join(words)
    old = modern.translate(str.maketrans("学い声", "學ゐ聲")).replace("思う", "思ふ")
    assert len(set(link_works([modern, old.replace("よう", "やう")], [[], []]))) == 1


def test_any_equal_key_of_the_title_links():
    groups = link_works(["一", "二", "三"], [["藪", "やふ"], ["籔", "やふ"], ["鼻"]])
    assert groups[0] == groups[1] != groups[2]
