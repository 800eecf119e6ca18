import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.archives import members
from ceclcnn.wsd.inputs import read_instances, read_thesaurus
from ceclcnn.wsd.instances import Instance
from ceclcnn.wsd.jsemcor import lexical_sample, read_kaf
from ceclcnn.wsd.senseval import read_senseval

HEADER = "id,word,left,target,right,sense\n"
JAPANESE = '<?xml version="1.0" encoding="euc-jp" ?>\n<!DOCTYPE corpus SYSTEM "absent.dtd">\n'


def sample(context, answers=""):
    body = f'<instance id="1">{answers}<context>{context}</context></instance>'
    return f'<lexelt item="bank.n">{body}</lexelt>\n'


def test_a_lexical_sample_needs_no_root_and_may_hold_bare_marks(write):
    answers = '<answer instance="1" senseid="x"/><answer instance="1" senseid="y z"/>'
    context = "R & D < 4&frac12 ; &amp;lt; <head>banks</head> and <head>bank</head> <![CDATA[<&]]>"
    path = write(sample(context, answers) + sample("<head>bank</head>").replace('"1"', '"2"'))
    first, second = read_instances(path, labelled=True)
    left = "R & D < 4½ ; &lt; "
    assert first == Instance("1", "bank.n", left, "banks", " and bank <&", ("x", "y", "z"))
    assert (second.id, second.senses) == ("2", ())


def test_entities_are_not_resolved(write):
    other = write("another file's text", "other.txt")
    doctype = f'<!DOCTYPE corpus [<!ENTITY file SYSTEM "{other.as_uri()}"><!ENTITY own "text">]>'
    (instance,) = read_senseval(write(doctype + sample("&file; &own; <head>bank</head>")))
    assert instance.left == "&file; &own; "


@pytest.mark.parametrize("morphemes", [True, False])
def test_the_japanese_test_file_with_and_without_morphemes(write, morphemes):
    context = "朝から<head>頭</head>が痛い"
    if morphemes:
        context = (
            '\n<mor pos="1">朝</mor>\n<mor pos="2">から</mor>\n<head><mor pos="1">頭</mor></head>\n'
            '<mor pos="2">が</mor>\n<mor pos="3" bfm="痛い">痛い</mor>\n'
        )
    xml = f"""{JAPANESE}<corpus lang="japanese"><lexelt item="atama">
    <instance id="atama.000" artid="07"><context>{context}</context></instance></lexelt></corpus>"""
    expected = Instance("atama.000", "atama", "朝から", "頭", "が痛い", (), "07")
    assert read_senseval(write(xml.encode("euc_jp"))) == [expected]


def test_japanese_articles_give_the_words_that_the_key_names(write):
    xml = f"""{JAPANESE}<corpus lang="japanese"><article id="01">
    <mor sense="5-0-0-1-0*">朝</mor><mor>から</mor><mor sense="7-0-0-1-0?!!7-0-0-2-0*">頭</mor>
    <mor sense="UNASSIGNABLE*">痛い</mor></article></corpus>"""
    path = write(xml.encode("euc_jp"))
    key = {("atama", "atama.000"): ("7-0-0-3-0", "UNASSIGNABLE")}
    senses = ("7-0-0-1-0", "7-0-0-2-0")
    assert read_senseval(path, key) == [
        Instance("01.2", "atama", "朝から", "頭", "痛い", senses, "01")
    ]
    with pytest.raises(CeclcnnError, match="--words"):
        read_senseval(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (sample("<head>bank</head>")[:-12], "cut short"),
        (sample("bank"), "line 1: the instance has no <head>"),
        ("<corpus/>", "holds no instances"),
        (HEADER + "1,bank,a,bank,b,x\n1,bank,c,bank,d,y\n", "id '1' twice"),
        (HEADER + "1,bank,a,,b,x\n", "target is empty"),
        (HEADER + "1,bank,a,bank,b,river bank\n", "'river bank' holds white space"),
        (HEADER + "1,bank,a,bank,b,x/2\n", "would start a weight"),
        ("id,word,left,target,right\n1,bank,a,bank,b\n", "no column 'sense'"),
    ],
)
def test_bad_instances_are_named(write, content, cause):
    with pytest.raises(CeclcnnError, match=cause):
        read_instances(write(content, "file.csv"), labelled=True)


def test_a_table_may_give_several_senses_or_none(write):
    table = HEADER + "007,頭,,頭,が痛い,体|部位\n8,頭,大工の,頭,,\n"
    first, second = read_instances(write(table.encode("cp932"), "a.csv"), labelled=True)
    assert first == Instance("007", "頭", "", "頭", "が痛い", ("体", "部位"))
    assert second.senses == ()


text = st.text(st.sampled_from("a頭 &<>;#]\"'"), max_size=12)


@given(text, text)
def test_escaped_text_comes_back_unchanged(tmp_path_factory, left, right):
    path = tmp_path_factory.getbasetemp() / "sample.xml"
    path.write_bytes(sample(f"{escape(left)}<head>bank</head>{escape(right)}").encode())
    (instance,) = read_senseval(path)
    assert (instance.left, instance.right) == (left, right)


@given(st.integers(0, 120), st.integers(0, 20), st.binary(max_size=4))
@example(0, 0, b"")
def test_damaged_xml_is_read_or_refused(tmp_path_factory, start, length, noise):
    whole = sample("a <head>bank</head> b", '<answer senseid="x"/>').encode()
    path = tmp_path_factory.getbasetemp() / "damaged.xml"
    path.write_bytes(whole[:start] + noise + whole[start + length :])
    try:
        instances = read_senseval(path)
    except CeclcnnError as error:
        assert path.read_bytes() != whole and str(path) in str(error)
    else:
        assert len(instances) == 1 if path.read_bytes() == whole else len(instances) <= 1


def kaf(sense):
    reference = f'<externalRef reference="{sense}"/>' if sense else ""
    return f"""<KAF><text><wf wid="1" sent="1">朝</wf><wf wid="2" sent="2"/>
    <wf wid="3" sent="2">予備</wf><wf wid="4" sent="2">選挙</wf><wf wid="5" sent="2">だ</wf></text>
    <terms><term tid="t" lemma="予備選挙"><span><target id="3"/><target id="4"/></span>
    <externalReferences><externalRef reference="lemma">{reference}</externalRef>
    </externalReferences></term></terms></KAF>""".encode()


def test_a_kaf_term_spans_its_forms():
    expected = Instance("d.t", "予備選挙", "朝\n", "予備選挙", "だ", ("x",), "d")
    assert list(read_kaf("d", kaf("x"))) == [expected]
    with pytest.raises(CeclcnnError, match="d is not a whole KAF"):
        list(read_kaf("d", kaf("x")[:-9]))


def test_every_third_document_is_test_and_lends_no_unlabelled_text():
    senses = ["x", "y", "", "", "x", "", "y"]
    files = [(f"data/{number}.xml", kaf(sense)) for number, sense in enumerate(senses)]
    train, test = lexical_sample(reversed(files), min_instances=4, max_unlabelled=9)
    assert [item.document for item in train] == ["1", "4", "2", "5"]
    assert [item.document for item in test] == ["0", "6"]
    assert lexical_sample(files, min_instances=5, max_unlabelled=9) == ([], [])


def test_the_thesaurus_gives_each_word_its_numbers(write):
    row = "1,1,A,体,自然,身体,頭,{},01,01,01,頭（あたま）,頭,あたま,またあ\r\n"
    rows = row.format("1.5603") + row.format("1.2430") + row.format("1.5603")
    assert read_thesaurus(write(rows.encode("cp932"))) == {"頭": ["1.5603", "1.2430"]}
    with pytest.raises(CeclcnnError, match="line 1: expected a row"):
        read_thesaurus(write("頭,1.5603\n"))


def test_the_real_senseval_3_files(shared_data, write):
    archive = members(shared_data / "senseval3-en.tar.xz")
    files = {name.rpartition("/")[2]: content for name, content in archive}
    train = read_instances(write(files["EnglishLS.train"]), labelled=True)
    test = read_instances(write(files["EnglishLS.test"]), labelled=False)
    assert (len(train), len(test), len({item.word for item in train})) == (7860, 3944, 57)
    key = [line.split() for line in files["EnglishLS.train.key"].decode().splitlines()]
    assert {item.id: set(item.senses) for item in train} == {row[1]: set(row[2:]) for row in key}


def test_the_real_japanese_template_once_it_has_text(shared_data, write):
    archive = members(shared_data / "senseval2-ja.tar.xz")
    files = {name.rpartition("/")[2]: content for name, content in archive}
    template = files["jp-dic.evaluation.xml.in"]
    with pytest.raises(CeclcnnError, match="licensed discs"):
        read_senseval(write(template, "jp-dic.evaluation.xml.in"))
    filled = re.sub(rb"(?m)^\d+\t.*$", "その<head>間</head>に".encode("euc_jp"), template)
    instances = read_instances(write(filled), labelled=False)
    key = [line.split() for line in files["key"].decode().splitlines()]
    assert {(item.word, item.id, *item.senses) for item in instances} == set(map(tuple, key))
