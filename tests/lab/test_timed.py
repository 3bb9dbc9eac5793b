"""The clock and the scanner in the real window, with keys and pulses from another process."""

import json
import time

import numpy as np
import pandas as pd
import pytest
from nilearn.glm.first_level import make_first_level_design_matrix

from strooplab.cli import main
from support.bids import validate
from support.scanner_rig import TRIGGER, scan, until_waiting

pytestmark = pytest.mark.journeys


def test_the_events_file_states_the_onsets_that_the_rig_saw(lab, tmp_path):
    part = (
        "onset_interval_ms = { choices = [1000, 1500] }\nexposure_ms = 500\nstimulus_stays = true"
    )
    scanner = f'[scanner]\ntrigger = "{TRIGGER}"\ntr_ms = 500\ndummy_volumes = 2\nlead_in_ms = 1000'
    process = lab.run(trials=12, part=part, tables=scanner)
    until_waiting(lab.screen, process, lab.folder / "brisk.toml")
    seen = np.array(scan(lab.screen, process, 12, 0.5)) - 2 * 0.5
    lab.screen.finish(process)
    assert [row["response"] != "" for row in lab.rows()] == [True] * 12

    bids = tmp_path / "bids"
    assert main(["export", str(lab.out), "--to", "bids", "--out", str(bids)]) == 0
    assert validate(bids, tmp_path) == (0, [])
    (path,) = bids.glob("sub-*/ses-1/func/*_run-1_events.tsv")
    events = pd.read_csv(path, sep="\t")
    # The median, as a busy machine now and then holds up the rig.
    assert np.median(np.abs(events["onset"] - seen)) < 0.017

    timing = events[["onset", "duration", "trial_type"]]
    matrix = make_first_level_design_matrix(np.arange(60) * 0.5, timing, drift_model=None)
    assert {*matrix} == {"congruent", "neutral", "incongruent", "constant"}
    assert np.linalg.matrix_rank(matrix) == 4


def test_a_whole_timed_game(lab, capsys):
    process = lab.run(
        variant="stroop-squared", trials=200, part="time_limit_s = 6\nfeedback_ms = 100"
    )
    lab.screen.next_stimulus(process)
    ends = time.monotonic() + 7
    while time.monotonic() < ends:
        time.sleep(0.3)
        lab.screen.tap("f")
    assert lab.screen.finish(process)[1] == ""
    rows = [row for row in lab.rows() if row["phase"] == "test"]
    assert 4000 < float(rows[-1]["onset_ms"]) - float(rows[0]["onset_ms"]) < 6000
    assert main(["analyze", str(lab.out), "--json"]) == 0
    score = json.loads(capsys.readouterr().out)["variants"]["stroop-squared"]["score"]
    assert score["mean"] == int(rows[-1]["points"]) == sum(2 * int(r["correct"]) - 1 for r in rows)
