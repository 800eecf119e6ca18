from lxml import html

from ceclcnn.analysis.explanation import Explanation
from ceclcnn.reports.page import render_explanation, shaded


def test_markup_stays_text():
    text = "<script>alert(1)</script>&猫"
    weights = [0.0] * (len(text) - 1) + [1.0]
    page = html.fromstring(
        render_explanation(Explanation(text, "</title><b>", 0.5, weights, "<b>", 0.4))
    )
    assert not page.xpath("//script | //b")
    assert page.find_class("text")[0].text_content() == text
    assert page.xpath("//span/text()") == ["猫"]


def test_a_character_and_its_marks_are_coloured_together_and_controls_are_pictured():
    explanation = Explanation("ｶﾞ\x1b猫", "a", 0.5, [1, 1, 0, -1], "b", 0.4)
    assert shaded(explanation) == [("ｶﾞ", 1), ("␛", 0), ("猫", -0.5)]
