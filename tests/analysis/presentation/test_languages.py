"""No English reaches a reader except through the catalogue.

German is given a made-up catalogue, which is the English one in Cyrillic letters. Any Latin word
that is left on a page has bypassed it.
"""

import html
import re
import zipfile

import openpyxl
import pytest

from strooplab.analysis.class_pack.other_results import PUBLISHED
from strooplab.cli import main
from strooplab.stimuli.language import load_language
from strooplab.text import catalogue, wording

CYRILLIC = {code: 0x430 + (code | 32) - ord("a") for code in range(65, 123) if chr(code).isalpha()}
# Units and symbols, and what is typed or named: programs, rules, variants, columns and people.
NAMES = """
ms p t F d dz BF Hz strooplab python stroop confusion meschugge colour word pc high low sim
none fixed sd mad simple rt
"""
ITEM_NAMES = "set role inducer diagnostic RED BLUE YELLOW GREEN"  # in the table of `list-wide`


def disguised(text):
    """The text in Cyrillic letters, but for its placeholders' names and formats."""
    parts = re.split(r"({\w+(?::[^|}]*})?)", text)
    return "".join(part if at % 2 else _translated(part) for at, part in enumerate(parts))


def _translated(words):
    return re.sub(r"\.(?=\d)", ",", words.translate(CYRILLIC))


@pytest.fixture(autouse=True)
def made_up_language(monkeypatch):
    real = catalogue.texts_of

    def texts_of(code, topic):
        english = real("en", topic)
        return {key: disguised(text) for key, text in english.items()} if code == "de" else english

    for module in (catalogue, wording):
        monkeypatch.setattr(module, "texts_of", texts_of)


def run(*words):
    assert main(list(map(str, words))) == 0


def text_of_page(path):
    page = path.read_text("utf-8")
    assert '<html lang="de">' in page
    page = re.sub(r"<style.*?</style>", "", page, flags=re.DOTALL)
    return without_tags(page)


def without_tags(markup):
    return html.unescape(re.sub(r"<[^>]*>", " ", markup))


def assert_no_english(text, *names):
    assert re.search("[а-я]{4}", text)
    # Paths, flags, pasted commands and files are typed as they are.
    text = re.sub(r"\S*[/\\]\w\S*|--[\w-]+( [A-Z]+\b)?|strooplab \w+|\w+\.(csv|toml)", "", text)
    text = re.sub(r"\b[0-9a-f]{16}\b", "", text)  # a protocol's fingerprint
    known = {*NAMES.split(), *re.findall(r"[^\W\d_]+", " ".join(names))}
    found = {}
    for word in re.finditer(r"[A-Za-zÀ-ÿ]{2,}", text := " ".join(text.split())):
        if word[0] not in known:
            found.setdefault(word[0], text[max(word.start() - 25, 0) : word.end() + 25])
    assert not found, "\n".join(f"{word}: {place}" for word, place in found.items())
    # A version, such as 0.1.0, is no decimal.
    assert re.findall(r".{0,20}(?<![\d.])\d*\.\d\d?(?![\d.]).{0,20}", text) == []


@pytest.mark.parametrize(
    ("study", "flags"),
    [
        ("compare-games", ("--hierarchical", "--equivalence", 20, "--ranks", "--trim", "sd")),
        pytest.param("list-wide", (), marks=pytest.mark.journeys),
        pytest.param("meschugge-2009", (), marks=pytest.mark.journeys),
    ],
)
def test_the_report_and_its_text_in_the_terminal(tmp_path, capsys, study, flags):
    run("simulate", study, "--participants", 6, "--seed", 1, "--out", tmp_path / "data")
    capsys.readouterr()
    run("analyze", tmp_path / "data", "--language", "de", "--out", tmp_path / "out", *flags)
    printed = capsys.readouterr().out
    assert_no_english(
        f"{printed}\n{text_of_page(tmp_path / 'out' / 'report.html')}", study, ITEM_NAMES
    )


def test_the_history(tmp_path, capsys):
    days = ("--days", 70, "--tag", "kaffee=20")
    run("simulate", "daily", *days, "--seed", 1, "--out", tmp_path / "data")
    capsys.readouterr()
    run("trend", tmp_path / "data", "--language", "de", "--out", tmp_path)
    text = f"{capsys.readouterr().out}\n{text_of_page(tmp_path / 'trend.html')}"
    assert_no_english(text, "kaffee Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez")


@pytest.mark.parametrize("study", ["confusion", "meschugge-2009", "list-wide"])
def test_the_dry_run(tmp_path, capsys, study):
    run("run", study, "--dry-run", "--language", "de", "--out", tmp_path)
    # The first line is the protocol's own title. Its keys' values are quoted as they are typed.
    _, text = capsys.readouterr().out.split("\n", 1)
    assert_no_english(
        text, "de standard practice matched age first language handedness", ITEM_NAMES
    )


def test_a_class_pack_is_in_the_language_of_its_class(tmp_path):
    class_ = ("classroom", "--language", "de", "--participants", 6, "--seed", 1)
    run("simulate", *class_, "--out", tmp_path / "data")
    run("export", tmp_path / "data", "--to", "class", "--out", tmp_path / "pack")
    report = tmp_path / "pack" / "report"
    assert_no_english(text_of_page(report / "report.html"))
    (word_file,) = report.glob("*.docx")
    with zipfile.ZipFile(word_file) as parts:
        assert_no_english(without_tags(parts.read("word/document.xml").decode()))
    book = openpyxl.load_workbook(tmp_path / "pack" / "class.xlsx")
    cells = [cell for sheet in book for row in sheet.values for cell in (sheet.title, *row)]
    printed = [text_of_page(tmp_path / "pack" / "worksheet.html"), "мимо"]
    references = {study.reference for study in PUBLISHED}  # a paper keeps its own title
    printed += [cell for cell in cells if isinstance(cell, str) and cell not in references]
    assert_no_english("\n".join(printed), *load_language("de").texts.values())


def test_a_language_that_there_is_not_is_refused(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["analyze", str(tmp_path), "--language", "xx"])
    assert "--language" in capsys.readouterr().err
