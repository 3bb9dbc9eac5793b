import os
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strooplab.text.option_names import as_flag, as_keyword, command_line


@pytest.mark.parametrize(
    ("name", "value", "keyword", "flag"),
    [
        ("name_pattern", None, "'name_pattern'", "--name-pattern"),
        ("strict", True, "strict=True", "--strict"),
        ("effect_ms", 30, "effect_ms=30", "--effect 30"),
        ("header", ["a", "b"], "header=['a', 'b']", "--header a,b"),
        ("columns", {"phase": ""}, "columns={'phase': ''}", "--column phase="),
        ("columns", {"rt": ["a", "b"]}, "columns={'rt': ['a', 'b']}", "--column rt=a,b"),
        ("levels", {"a": "1", "b": "2"}, "levels={'a': '1', 'b': '2'}", "--level a=1 --level b=2"),
    ],
)
def test_an_option_is_a_flag_or_a_keyword(name, value, keyword, flag):
    assert (as_flag(name, value), as_keyword(name, value)) == (flag, keyword)


@given(st.text())
def test_any_value_is_one_word_for_the_shell(text):
    if sys.platform == "win32":
        pytest.skip("shlex splits as POSIX shells do")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        flag = as_flag("sheet", text)
    assert shlex.split(flag) == ["--sheet", text]


@pytest.mark.parametrize(
    ("system", "prompt", "text", "word"),
    [
        ("linux", None, "$a=*", "'$a=*'"),
        ("win32", "$P$G", "$a=*", '"$a=*"'),  # cmd.exe
        ("win32", None, "$a's", "'$a''s'"),  # PowerShell
        ("win32", None, "C:\\data\\P1.csv", "C:\\data\\P1.csv"),
        ("win32", None, "Anna's data & more\\", '"Anna\'s data & more\\\\"'),
    ],
)
def test_quotes_suit_the_systems_shell(monkeypatch, system, prompt, text, word):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(os, "environ", {"PROMPT": prompt} if prompt else {})
    assert command_line("analyze", text) == f"strooplab analyze {word}"
