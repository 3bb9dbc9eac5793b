import re

import pytest

from strooplab.app.lesson.guide import GUIDE, PLAN, guide_page, sections
from strooplab.home.messages import page_texts
from strooplab.stimuli.language import languages, load_language


@pytest.mark.parametrize("code", languages())
def test_the_guide_is_whole_and_names_each_button_as_it_is_labelled(code):
    found, english = sections(GUIDE + PLAN, code), sections(GUIDE + PLAN, "en")
    assert [len(each.rows) for each in found] == [len(each.rows) for each in english]
    assert all(heading and text for each in found for heading, text in each.rows)
    labels = {
        text.replace("\xa0", " ")
        for text in (*page_texts(code).values(), *load_language(code).texts.values())
    }
    said = " ".join(text for each in found[:3] for _, text in each.rows).replace("\xa0", " ")
    quoted = re.findall(r"[“„«‘] ?(.+?) ?[”“»’]", said)
    assert len(quoted) > 15
    assert set(quoted) - labels == {"!"}
    assert f'lang="{code}"' in guide_page(code)
