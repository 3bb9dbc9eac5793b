"""The score of a game with points, against the trial files' own running totals."""

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.presentation.sentences.finding import finding
from strooplab.analysis.results.headlines import person_headlines
from strooplab.analysis.results.summary import summarise
from strooplab.cli import main
from strooplab.data.readers import read
from strooplab.web.classroom.reveal.class_analysis import class_result
from strooplab.web.classroom.reveal.class_result import Run

NAME = "stroop-squared"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("squared")
    assert main(["simulate", NAME, "--participants", "8", "--seed", "3", "--out", str(folder)]) == 0
    return folder


def files(folder):
    return {
        path: pd.read_csv(path).query("phase == 'test'") for path in sorted(folder.rglob("*.csv"))
    }


def test_the_score_is_the_total_that_each_person_saw(folder):
    seen = {own["participant"].iloc[0]: own["points"].iloc[-1] for own in files(folder).values()}
    summary = summarise(read([folder]))
    assert {who: own.score.points for who, own in person_headlines(summary)[NAME].items()} == seen
    assert summary.rates.empty  # a pair of swapped words is no contra card here
    score = as_json(summary)["variants"][NAME]["score"]
    assert score["mean"] == pytest.approx(np.mean(list(seen.values())))
    assert f"mean score of 8 people was {score['mean']:.1f}" in str(finding(summary).sentence)


def test_the_split_halves_are_those_of_the_trials_and_of_the_time(folder):
    def stepped_up(first_half):
        gains = [
            (np.where(own["correct"], 1, -1), first_half(own)) for own in files(folder).values()
        ]
        r = np.corrcoef(np.transpose([(g[half].sum(), g[~half].sum()) for g, half in gains]))[0, 1]
        return 2 * r / (1 + abs(r))

    (row,) = summarise(read([folder])).scores.to_dict("records")
    assert row["split_half"] == pytest.approx(stepped_up(lambda own: own["trial"] % 2 == 1))
    assert row["split_half_by_time"] == pytest.approx(
        stepped_up(lambda own: own["onset_ms"] - own["onset_ms"].min() < 45_000)
    )


def test_a_class_is_ranked_without_those_who_were_dropped(folder):
    runs = [
        Run(own["participant"].iloc[0], (NAME,), str(path), len(own), True, dropped=not place)
        for place, (path, own) in enumerate(files(folder).items())
    ]
    result = class_result(runs)
    ranking = result.rankings[NAME]
    assert {rank.run for rank in ranking} == set(runs[1:])
    places = pd.Series([rank.points for rank in ranking]).rank(method="min", ascending=False)
    assert [rank.place for rank in ranking] == sorted(places)
    assert result.together[NAME].score.points == pytest.approx(np.mean([r.points for r in ranking]))
