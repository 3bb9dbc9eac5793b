"""The commands' answers to bad input, and what they do without a window."""

import os
import subprocess
import sys

import pytest

from strooplab.cli import COMMANDS, main
from support.command import strooplab
from support.sessions import begin, rows_of
from support.variants import TEN

NO_DISPLAY = {key: value for key, value in os.environ.items() if key != "DISPLAY"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run strop", "no variant 'strop'. Did you mean 'stroop'?"),
        ("run children.tom", "no variant"),
        ("run none.toml", "there is no file none.toml"),
        ("run", "name a variant"),
        ("run stroop", "no display"),
        ("check", "no display"),
        ("run stroop --out file/in", "cannot write to the folder"),
        ("demo --out file", "it is a file"),
        ("simulate stroop --out file", "it is a file"),
        ("run stroop --set edition=1988", "no setting 'edition'"),
        ("run meschugge-word --set edition=1999", "1988 or 2009"),
        ("run confusion-action --actions a b c A", "four different actions"),
        ("run stroop --trials 0", "from 1 to 10,000"),
        ("run --resume file", "file.json is missing"),
        ("simulate stroop --participants 20000 --trials 10000", "limit is 20,000,000"),
        ("analyse .", "Did you mean 'analyze'?"),
        ("variants confuse", "Did you mean 'confusion'?"),
    ],
)
def test_bad_input_gets_a_message_and_leaves_nothing(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    (tmp_path / "file").touch()
    try:
        code = main(words.split())
    except SystemExit as stop:
        code = stop.code
    assert code != 0
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_resumed_session_refuses_another_design(tmp_path, capsys):
    recording = begin(tmp_path)
    recording.file.close()
    assert main(["run", "stroop", "--resume", str(recording.file.path), "--trials", "7"]) == 1
    assert "keeps its own --trials." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [("simulate stroop", "is 'simulated'"), ("play confusion --bots 2 --no-window", "is a game")],
)
def test_only_a_session_from_the_window_is_resumed(tmp_path, capsys, command, message):
    main([*command.split(), "--out", str(tmp_path)])
    assert main(["run", "--resume", str(next(tmp_path.glob("*.csv")))]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["--help", *(f"{name} --help" for name in COMMANDS)])
def test_help_loads_no_heavy_library(command):
    code = (
        "import sys\nfrom strooplab.cli import main\ntry: main()\nexcept SystemExit: pass\n"
        "exit(' '.join({'psychopy', 'pandas', 'numpy', 'pydantic'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, *command.split()], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("usage: strooplab")


def test_variants_lists_and_explains_each(capsys):
    main(["variants"])
    listed = capsys.readouterr().out.split()
    for name in TEN:
        assert name in listed
        main(["variants", name])
        assert len(capsys.readouterr().out) > 800


def test_a_dry_run_prints_the_design_and_its_audit(tmp_path):
    done = strooplab(
        "run", "lab-stroop", "--dry-run", "--participant", "P2", env=NO_DISPLAY, cwd=tmp_path
    )
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "Expected duration: 12 min" in lines
    assert "Keys: D blue, F yellow, J green, K red" in lines
    assert "incongruent 36 36 36 36 144" in lines
    assert "25% of the time, against 25%" in done.stdout
    assert "Repetitions in 282 steps: stimulus 0" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_a_terminal_that_knows_only_ascii_still_gets_the_result():
    done = strooplab("run", "stroop", "--dry-run", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "gap 400?600 ms" in done.stdout


def test_the_audit_shows_that_equal_shares_let_a_word_predict_its_ink(capsys):
    main(["run", "stroop", "--dry-run"])
    assert "50% of the time, against 25%" in capsys.readouterr().out


def test_a_seed_reproduces_simulated_files_which_say_what_they_are(tmp_path):
    for name in "ab":
        main(
            [
                "simulate",
                "confusion",
                "--participants",
                "2",
                "--seed",
                "3",
                "--out",
                str(tmp_path / name),
            ]
        )
    first, second = (sorted((tmp_path / name).glob("*.csv")) for name in "ab")
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]
    assert [{row["source"] for row in rows_of(path)} for path in first] == [{"simulated"}] * 2
