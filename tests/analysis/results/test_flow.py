"""Losses that the property test of the paper does not meet, and the colour check."""

import json

import pandas as pd

from strooplab.analysis.results.summary import summarise
from strooplab.analysis.results.tables import table
from strooplab.cli import main
from strooplab.data.readers import ReadOptions, read
from support.factorial import crossed
from support.report import methods_of, warnings_of
from support.studies import simulate_in


def test_rows_that_a_filter_takes_from_another_tools_file_are_not_called_trials(tmp_path):
    crossed(4, 8).rename(columns={"rt_ms": "rt"}).to_csv(tmp_path / "all.csv", index=False)
    sample, *_ = methods_of(summarise(read(tmp_path, ReadOptions(drop={"age": ["old"]}))))
    assert "We tested 4 participants. We left out 2 participants (32 rows of data)" in sample
    assert "In the rows that were kept, a session had 16 test trials" in sample


def test_a_failed_colour_check_reaches_the_warnings_the_tables_and_the_exports(tmp_path, capsys):
    data = simulate_in(tmp_path, people=2)
    for path, passed in zip(sorted(data.glob("*.json")), (False, True), strict=True):
        record = json.loads(path.read_text()) | {"colour_check": {"passed": passed}}
        path.write_text(json.dumps(record))
    summary, due = summarise(read(data)), ["failed", "passed"]
    assert any("failed the colour check" in line for line in warnings_of(summary))
    assert [list(table(summary, n)["colour_check"]) for n in ("sessions", "participants")] == [
        due
    ] * 2
    for to, out, file in (
        ("wide", "w.csv", ""),
        ("r", "r", "trials.csv"),
        ("bids", "b", "participants.tsv"),
    ):
        assert main(["export", str(data), "--to", to, "--out", str(tmp_path / out)]) == 0
        assert "failed the colour check" in "".join(capsys.readouterr())
        own = pd.read_csv(tmp_path / out / file, sep="\t" if to == "bids" else ",")
        assert list(own["colour_check"].unique()) == due
