"""The manual's examples are commands that exist, with flags that they take."""

import re
import runpy
import shlex
import subprocess
import sys
import tomllib

import pytest

from strooplab import __version__
from strooplab.cli import _parser, main
from strooplab.experiments.design.study import load_study
from support.command import ROOT

PATTERNS = ("*.md", "docs/*.md", "rules/*.md", "data/README.md")
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in PATTERNS
    for path in sorted(ROOT.glob(pattern))
}
COMMAND = r"(?:strooplab|python3 start\.py|py start\.py) (?!test\b)([a-z][^`\n]*)"
# What a page's stand-ins could be.
FILLED = {"N": "2", "MS": "20", "VARIANT": "stroop", "TASK": "stroop", "TASK...": "stroop"}
TAKES_A_STUDY = ("run", "play", "simulate", "classroom", "publish")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(text):
    """Each example's words, and whether it stands on a line of its own, and so must be whole."""
    code = "\n".join([*blocks(text, r"\w*"), *re.findall(r"^ {4}(\S.*)", text, re.MULTILINE)])
    lines = re.findall(rf"^(?:\$ )?{COMMAND}", code.replace("\\\n", " "), re.MULTILINE)
    inline = re.findall(rf"`{COMMAND}`", text)
    return [
        ([FILLED.get(word, word) for word in shlex.split(each, comments=True)], each in lines)
        for each in dict.fromkeys([*lines, *inline])
    ]


def fault(words, whole, capsys):
    try:
        args = _parser(words[0]).parse_args(words)
    except SystemExit as stop:
        said = capsys.readouterr().err
        is_fragment = not whole and re.search("are required|expected (at least )?one arg", said)
        return "" if not stop.code or is_fragment else said
    targets = getattr(args, "target", None) if words[0] in TAKES_A_STUDY else None
    for target in [targets] if isinstance(targets, str) else targets or ():
        if re.fullmatch(r"[a-z\d-]+", target):
            load_study(target)
    return ""


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if commands(text)])
def test_every_example_command_parses(page, capsys):
    faults = {shlex.join(w): fault(w, whole, capsys) for w, whole in commands(PAGES[page])}
    assert {command: said for command, said in faults.items() if said} == {}


def test_a_wrong_example_would_be_found(capsys):
    text = "Try `strooplab run stroop --trails 4`.\n```sh\nstrooplab analyze  # what?\n```\n"
    assert [bool(fault(*each, capsys)) for each in commands(text)] == [True, True]


def test_named_scripts_exist_and_toml_examples_parse():
    text = "\n".join(PAGES.values())
    scripts = set(re.findall(r"\b(?:benchmarks|docs|tests|requirements)/[\w/]+\.py", text))
    assert scripts and {name for name in scripts if not (ROOT / name).exists()} == set()
    assert all(map(tomllib.loads, blocks(text, "toml")))


def test_the_reference_tables_are_up_to_date():
    script = runpy.run_path(str(ROOT / "docs" / "site" / "references.py"))
    placed = {found[2] for text in PAGES.values() for found in script["PLACE"].finditer(text)}
    assert placed == script["TABLES"].keys()
    assert list(script["stale_pages"]()) == [], "Run: python docs/site/references.py"


def test_the_citation_names_this_version():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


@pytest.mark.journeys
def test_the_researchers_example_runs_as_it_stands(tmp_path, monkeypatch, capsys):
    text = PAGES["docs/researcher.md"]
    monkeypatch.chdir(tmp_path)
    for language, name in (("csv", "items.csv"), ("toml", "study.toml")):
        (tmp_path / name).write_text(*blocks(text, language), "utf-8")
    examples = [words for words, whole in commands(text) if whole]
    assert [main(words) for words in examples] == [0] * len(examples)
    assert "Audit passed" in capsys.readouterr().out
    assert "topic" in (tmp_path / "simulated/report/report.html").read_text("utf-8")


@pytest.mark.journeys
def test_the_first_python_example_runs():
    code = blocks(PAGES["docs/python-api.md"], "python")[0]
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
