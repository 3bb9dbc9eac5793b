import doctest
import inspect
import re
import subprocess
import sys

import pandas as pd
import pytest

from strooplab import analysis
from strooplab.analysis.results.summary import summarise
from strooplab.analysis.results.tables import TABLES, table
from support.command import ROOT
from support.trials import frame_of, played, study


def test_the_json_needs_neither_psychopy_nor_the_slow_libraries():
    code = "import sys, strooplab.analysis.presentation.json_output; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"psychopy", "matplotlib", "scipy.stats", "jinja2"} & set(done.stdout.split())


@pytest.mark.parametrize("name", [name for name in analysis.__all__ if name.islower()])
def test_a_public_function_has_its_parameters_returns_and_an_example_that_runs(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    function = getattr(analysis, name)
    parameters, _ = inspect.getdoc(function).split("Parameters\n")[1].split("Returns\n")
    described = re.findall(r"\w+", " ".join(re.findall(r"(?m)^\w[^:\n]*", parameters)))
    assert described == list(inspect.signature(function).parameters)
    (example,) = doctest.DocTestFinder().find(function, globs={})
    failed, tried = doctest.DocTestRunner(verbose=False).run(example)
    assert (failed, tried > 2) == (0, True)


def test_whoever_an_anova_drops_is_named_in_a_warning(tmp_path):
    (tmp_path / "people.csv").write_text("participant,site\np1,a\np2,a\np3,b\n")
    with pytest.warns(UserWarning, match="p4") as told:
        table = analysis.anova(study(4, 4), "condition", "site", people=tmp_path / "people.csv")
    assert (len(told), set(table["participants"])) == (2, {3})


def test_the_callers_table_is_left_alone():
    trials = study(2, 5).assign(age=30)
    before = trials.copy()
    assert set(analysis.mark_trials(trials)["age"]) == {30}
    pd.testing.assert_frame_equal(trials, before)


def test_read_trials_says_what_it_took_for_what(tmp_path, capsys):
    path = tmp_path / "theirs.csv"
    path.write_text("who;type;ok;took\n001;a;1;0,5\n001;b;1;0,625\n")
    options = analysis.ReadOptions(
        columns={"participant": "who", "condition": "type", "correct": "ok", "rt": "took"},
        levels={"neutral": "a", "incongruent": "b"},
    )
    assert analysis.effects(analysis.read_trials(path, options))["ms"].tolist() == [125]
    assert "in seconds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analysis.effects("data/sample"), "read_trials"),
        (lambda: analysis.effects(study(1, 2), "mad"), "Options"),
        (lambda: analysis.effects(study(1, 2).drop(columns="rt_ms")), "rt_ms"),
        (lambda: analysis.anova(study(1, 2)), "name the factors"),
        (lambda: analysis.anova(study(1, 2), analysis.Options()), "by keyword"),
        (lambda: analysis.report_table(study(1, 2), "delta"), "Did you mean 'delta_plot'"),
    ],
)
def test_a_wrong_call_gets_a_message(call, message):
    with pytest.raises(analysis.StrooplabError, match=message):
        call()


def test_the_docs_name_every_public_name_table_and_column():
    def quoted(page):
        return set(re.findall(r"\w+", " ".join(re.findall("`[^`\n]+`", page))))

    assert set(analysis.__all__) <= set((ROOT / "docs" / "api.md").read_text("utf-8").split())
    lines = (ROOT / "docs" / "outputs.md").read_text("utf-8").splitlines()
    summary = summarise(frame_of(played(2, 24)))
    for name in TABLES.keys() - {"participants"}:
        (line,) = (line for line in lines if line.startswith(f"| `{name}.csv`"))
        assert set(table(summary, name).columns) - {"simulated"} <= quoted(line), name


def test_reading_says_where_a_suggested_keyword_goes(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("sort,correct,rt\na,1,500\nb,1,600\n")
    with pytest.raises(analysis.StrooplabError, match=r"columns=.* go into options=ReadOptions"):
        analysis.read_trials(path)
    with pytest.raises(analysis.StrooplabError, match="must be a ReadOptions"):
        analysis.read_trials(path, analysis.Options())
