"""The commands' answers to bad input, and what they do without a window."""

import os
import subprocess
import sys

import pytest

from strooplab.app import run
from strooplab.cli import COMMANDS, main
from support.command import strooplab
from support.marks import needs_psychopy
from support.simulated_window import seat
from support.variants import TEN

NO_DISPLAY = {key: value for key, value in os.environ.items() if key != "DISPLAY"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run strop", "no variant 'strop'. Did you mean 'stroop'?"),
        ("run children.tom", "no variant"),
        ("run none.toml", "there is no file none.toml"),
        ("run", "name a variant"),
        pytest.param("run stroop", "no display", marks=needs_psychopy),
        pytest.param("check", "no display", marks=needs_psychopy),
        ("run stroop --out file/in", "cannot write to the folder"),
        pytest.param("demo --out file", "it is a file", marks=needs_psychopy),
        ("simulate stroop --out file", "it is a file"),
        ("run stroop --set edition=1988", "no setting 'edition'"),
        ("run meschugge-word --set edition=1999", "1988 or 2009"),
        ("run confusion-action --actions a b c A", "four different actions"),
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
    assert main(words.split()) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run stroop --trials 0", "--trials: '0' is not a whole number from 1 to 10,000"),
        ("run stroop --dry-run --seed x", "--seed: 'x' is not a whole number from 0 to"),
        ("check --size 80x60", "--size: '80x60' is no size such as 1280x800"),
        ("track --tag =1", "--tag: '=1' needs a name"),
        ("play confusion --level easy best", "--level: invalid choice: 'best'"),
        ("analyze . --min-accuracy 70", "--min-accuracy: '70' is not a number from 0 to 1"),
        ("power --true-sd nan", "--true-sd: 'nan' is not a number"),
    ],
)
def test_a_value_outside_its_range_exits_with_2_and_names_its_flag(capsys, words, message):
    with pytest.raises(SystemExit) as stop:
        main(words.split())
    said = capsys.readouterr().err
    assert stop.value.code == 2
    assert said.startswith(f"strooplab: argument {message}")
    assert said.endswith(f"See 'strooplab {words.split()[0]} --help'.\n")


def test_a_session_that_fails_or_is_stopped_says_how_to_go_on(tmp_path, capsys, monkeypatch):
    taken = seat(monkeypatch, run, fail_after=2)
    assert main(["run", "stroop", "--trials", "6", "--practice", "0", "--out", str(tmp_path)]) == 1
    path = taken.path
    advice = f"trials, which are saved in {path}\nTo go on: strooplab run --resume {path}\n"
    assert (
        capsys.readouterr().err == f"Stopped after 2 {advice}strooplab: No space left on device\n"
    )
    resume = ["run", "--resume", str(path)]
    assert main([*resume, "--trials", "7"]) == 1
    assert "keeps its own --trials." in capsys.readouterr().err
    for stop_after, said in (
        (4, f"Stopped after 4 {advice}"),
        (None, f"Saved 6 trials in {path}\nNext: strooplab analyze {path}\n"),
        (None, f"{path} is already complete.\n"),
    ):
        seat(monkeypatch, run, stop_after=stop_after)
        assert main(resume) == 0
        assert capsys.readouterr().out.endswith(said)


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


@pytest.mark.journeys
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


@pytest.mark.journeys
def test_a_terminal_that_knows_only_ascii_still_gets_the_result():
    done = strooplab("run", "stroop", "--dry-run", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "gap 400-600 ms" in done.stdout
