"""The source and the texts of its messages fit each other, in every language."""

import ast
import re
from functools import cache
from string import Formatter

import pytest

from strooplab.stimuli.language import languages
from strooplab.text.catalogue import texts_of
from support.command import ROOT

SOURCE, LANGUAGES = ROOT / "src" / "strooplab", ROOT / "stimuli" / "languages"


def catalogue(code):
    topics = [path.stem for path in (LANGUAGES / code / "messages").glob("*.toml")]
    return {key: text for topic in topics for key, text in texts_of(code, topic).items()}


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@cache
def nodes():
    trees = {path: ast.parse(path.read_bytes()) for path in SOURCE.rglob("*.py")}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def calls(*names):
    for path, node in nodes():
        if isinstance(node, ast.Call) and node.args and ast.unparse(node.func) in names:
            yield f"{path.relative_to(SOURCE)}:{node.lineno}", node


def pattern(key):
    """Of the keys that an f-string can make."""
    parts = (re.escape(v.value) if isinstance(v, ast.Constant) else r"[\w.-]+" for v in key.values)
    return re.compile("".join(parts))


def keys_of(node, known):
    """Those that the first argument of a call can be, as far as the source tells."""
    if isinstance(node, ast.IfExp):
        return keys_of(node.body, known) + keys_of(node.orelse, known)
    if isinstance(node, ast.JoinedStr):
        return list(filter(pattern(node).fullmatch, known)) or [ast.unparse(node)]
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_message_has_a_text_and_the_values_for_it():
    texts, faults, checked = catalogue("en"), [], 0
    for place, call in calls("message", "failure", "doubt", "refusal", "state.warn"):
        # An f-string may match keys that it never makes, so their values cannot be checked.
        is_open = isinstance(call.args[0], ast.JoinedStr)
        given = {None} if is_open else {keyword.arg for keyword in call.keywords}
        for key in keys_of(call.args[0], texts):
            checked += 1
            own = [texts[key + edge] for edge in ("", "@page", "@python") if key + edge in texts]
            if key not in texts:
                faults.append(f"{place}: {key} has no text")
            elif None not in given and (lacking := placeholders("".join(own)) - given):
                faults.append(f"{place}: {key} lacks {lacking}")
    assert checked
    assert faults == []


def test_every_text_is_used():
    texts = {key.partition("@")[0] for key in catalogue("en")}
    topics = tuple({f"{key.partition('.')[0]}." for key in texts})
    used = set()
    for _, node in nodes():
        first = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else node
        if isinstance(first, ast.Constant) and str(first.value).startswith(topics):
            used.update(keys_of(node, texts))
    for path in SOURCE.rglob("*.html"):
        used.update(re.findall(r"""["'](\w+\.[\w.-]+)["']""", path.read_text("utf-8")))
    assert texts - used == set()


@pytest.mark.parametrize("code", languages())
def test_a_translation_has_the_placeholders_of_its_english_text(code):
    english = {key: placeholders(text) for key, text in catalogue("en").items()}
    own = {key: placeholders(text) for key, text in catalogue(code).items()}
    assert {key: names for key, names in own.items() if names != english.get(key)} == {}


@pytest.mark.parametrize("code", ["de", "es", "fr", "nl"])
def test_a_shipped_language_lacks_no_text_that_has_words(code):
    own, english = catalogue(code), catalogue("en")
    worded = {key for key, text in english.items() if re.search(r"\w", re.sub("{.*?}", "", text))}
    assert worded - own.keys() == set()


def test_no_error_is_raised_with_finished_text():
    errors = ("StrooplabError", "BadValue", "Refusal", "InvalidValue", "MicrophoneError")
    found = [(place, call.args[0]) for name in errors for place, call in calls(name)]
    assert found
    assert [place for place, text in found if isinstance(text, ast.Constant | ast.JoinedStr)] == []
