"""An option that a message suggests does what the message says, in either spelling."""

import ast
import json
import re
import shlex
import warnings

import pytest

from strooplab import analysis
from strooplab.cli import main
from strooplab.data.readers import Refusal
from strooplab.data.readers.core.options import load_options
from support.reading import read
from support.trial_files import ANSWER, PRACTICE, TRIALS, answer, many, plain, save, table

KEYWORD = re.compile(r"\b(\w+)=(\{.*?\}|\[.*?\]|'.*?')")
FLAGS = re.compile(r"(?: --[a-z-]+ (?:'[^']*'|\S*[^\s.,]))+")


def coded(congruent, incongruent):
    return lambda trial: congruent if trial.condition == "congruent" else incongruent


def loop(name, trials, keyboard="resp"):
    return [
        {
            "participant": "s1",
            "condition": trial.condition,
            f"{name}.thisN": number,
            f"{keyboard}.corr": int(trial.correct),
            f"{keyboard}.rt": trial.s,
        }
        for number, trial in enumerate(trials)
    ]


# A file, which of its message's suggestions to follow, and what to put for each placeholder.
CASES = {
    "number codes": (table(plain(condition=coded(1, 2))), 0, ["1", "2"]),
    "coded correctness": (table(plain(acc=lambda t: 1 if t.correct else 2)), 0, ["1"]),
    "unknown time column": (table(plain(RT=None, dauer=lambda t: t.ms)), 0, []),
    "microseconds": (table(plain(RT=lambda t: t.ms and t.ms * 1000)), 0, []),
    "seconds under rt_ms": (table(plain(RT=None, rt_ms=lambda t: t.s)), 0, []),
    "only practice": (table(plain(phase="training")), 0, []),
    "no header": (table(plain()).partition("\n")[2], 0, []),
    "no participant": (table(plain(subject=lambda t: t.word) + plain(subject="")), 0, []),
    "two tasks": (table(plain(task="stroop") + plain(task="flanker", RT=400)), 0, ["stroop"]),
    "two tasks in the labels": (
        table(
            plain(condition=lambda t: f"naming_{t.condition}")
            + plain(condition=lambda t: f"reading_{t.condition}", RT=400)
        ),
        0,
        [],
    ),
    "labels against the ink": (
        table(plain(condition=coded("inc", "con"), word=lambda t: t.word, ink=lambda t: t.ink)),
        1,
        [],
    ),
    "unnamed practice": (table(loop("trials", PRACTICE) + loop("trials_2", TRIALS)), 0, []),
    "two keyboards": (table(loop("one", TRIALS[:2], "a") + loop("two", TRIALS[2:], "b")), 1, []),
}
each_case = pytest.mark.parametrize(("text", "which", "values"), CASES.values(), ids=CASES)


def filled_in(message, values):
    for value in values:
        message = re.sub("NAME|VALUE", value, message, count=1)
    return message


def refusal(read_file, content):
    with pytest.raises(Refusal) as raised:
        read_file(content)
    return raised.value


def test_a_refusal_has_its_choices_as_data(read_file):
    rows = plain(condition=coded(1, 2), acc=lambda t: "j" if t.correct else "x")
    first = refusal(read_file, rows)
    assert first.file.endswith("data.csv")
    (levels,) = first.remedies
    assert (levels.option, levels.keys, levels.values) == (
        "levels",
        ("congruent", "incongruent"),
        ("1", "2"),
    )
    chosen = levels.keywords("1", "2")["levels"]
    with pytest.raises(Refusal) as second:
        read_file(rows, levels=chosen)
    chosen |= second.value.remedies[0].keywords("j")["levels"]
    assert answer(read_file(rows, levels=chosen)) == ANSWER


def test_an_option_that_leads_nowhere_is_not_suggested(read_file):
    error = refusal(read_file, plain(condition=coded(1, 2), acc=lambda t: 0.9 + t.correct / 20))
    assert error.remedies == ()
    assert "--" not in str(error)
    assert "as a summary does" in str(error)


def test_only_the_files_own_columns_are_listed(read_file):
    assert "are 'condition', 'acc'." in str(refusal(read_file, plain(subject=None, RT=None)))


def test_a_clock_is_not_taken_for_response_times(read_file):
    rows = [row | {"Time": 0.5 + 2 * n} for n, row in enumerate(plain(RT=None))]
    assert refusal(read_file, rows).remedies == ()


def test_padding_is_no_column(read_file):
    text = "".join(f"  1 {t.condition:>11} {t.correct:d} {t.ms or 0} \n" for t in TRIALS)
    error = refusal(read_file, text)
    assert "its 4 columns" in str(error)
    assert answer(read_file(text, **error.remedies[0].keywords())) == ANSWER


@each_case
def test_the_keywords_that_python_is_given_work(tmp_path, text, which, values):
    path = save(tmp_path / "data.csv", text)
    with (
        warnings.catch_warnings(action="error"),
        pytest.raises((analysis.StrooplabError, UserWarning)) as raised,
    ):
        analysis.read_trials(path, quiet=True)
    message = str(raised.value).replace(str(path), "")
    assert "--" not in message
    name, value = KEYWORD.findall(filled_in(message, values))[which]
    assert answer(read([path], analysis.ReadOptions(**{name: ast.literal_eval(value)}))) == ANSWER


@each_case
def test_the_flags_that_the_command_gives_work(tmp_path, capsys, text, which, values):
    command = ["analyze", "--json", str(save(tmp_path / "data.csv", text))]
    failed = main(command)
    printed = capsys.readouterr()
    message = printed.err if failed else json.loads(printed.out)["warnings"][0]
    flags = shlex.split(FLAGS.findall(filled_in(message, values))[which])
    saved = tmp_path / "options.toml"
    assert main([*command, *flags, "--save-options", str(saved)]) == 0
    assert answer(read([command[-1]], load_options(saved))) == ANSWER


def test_of_two_columns_that_may_be_the_score_neither_is_guessed(read_file):
    rows = many(30, acc=lambda n: int(n % 7 > 0), before=lambda n: int(n % 7 != 1))
    rows = [row | {"RT": row.pop("RT")} for row in rows]  # the wrong one is beside the time
    (header,) = refusal(read_file, table(rows).partition("\n")[2]).remedies
    assert header.values == ("column1", "condition", "column3", "column4", "rt")


def test_a_factor_is_not_offered_as_the_score(read_file):
    rows = many(30, acc=None, size=lambda n: n % 2, ok=lambda n: "xy"[n % 7 > 0])
    assert refusal(read_file, rows).remedies[0].values == ("ok",)


def test_a_session_that_was_stopped_before_its_trials_is_not_blamed_on_its_columns(read_file):
    rows = [{"subject": 1, "congruent": "", "resp.rt": "", "welcome.keys": "space"}]
    assert "no row with a condition and an answer" in str(refusal(read_file, rows))
