import json
import shutil

import pandas as pd
import pytest

from strooplab.data.exports.bids import labels, write_bids
from strooplab.errors import StrooplabError
from support.bids import validate
from support.reading import read
from support.studies import simulate_in
from support.trial_files import own_rows, own_text, plain, save, table

NAMES = ["001", "1", "NA", "na", "../x", "Zoë", "李", '=A1\t"x"']


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for number, name in enumerate(NAMES):
        rows = own_rows(name, source="simulated") + own_rows(name, variant="meschugge-2009")
        save(folder / f"{number}.csv", own_text(rows))
    save(folder / "earlier.csv", own_text(own_rows("001", "2026-03-02T09:30:00+02:00", 7.125)))
    for run in (500, 600):
        save(folder / f"foreign{run}.csv", table(plain(RT=run)))
    trials = read([folder]).trials
    write_bids(trials, folder / "bids", {})
    return trials, folder / "bids"


def test_the_official_validator_passes_it(exported, tmp_path):
    assert validate(exported[1], tmp_path) == (0, [])


def test_it_passes_a_studys_own_columns_too(tmp_path):
    items = "text,ink,count,condition,duration,größe,soa_ms\nSKY,red,2,2 b,-1,a,-200\n"
    data = simulate_in(tmp_path, items=items + "SUN,blue,2,control,long,b,0\n", people=1)
    write_bids(read(data).trials, tmp_path / "bids", {})
    assert validate(tmp_path / "bids", tmp_path) == (0, [])


def test_the_validator_would_notice_a_fault(exported, tmp_path):
    broken = shutil.copytree(exported[1], tmp_path / "broken")
    events = next(broken.glob("sub-001/**/*_events.tsv"))
    events.write_bytes(events.read_bytes().replace(b"onset", b"start", 1))
    code, errors = validate(broken, tmp_path)
    assert code != 0
    assert any("onset" in str(error) for error in errors)


def test_times_are_in_seconds_and_gaps_are_marked(exported):
    path = exported[1] / "sub-001/ses-1/beh/sub-001_ses-1_task-stroop_events.tsv"
    rows = [line.split("\t")[:5] for line in path.read_text().splitlines()]
    assert rows[0] == ["onset", "duration", "trial_type", "response_time", "correct"]
    assert rows[3] == ["24.0005", "0.52", "congruent", "0.527125", "1"]
    assert rows[8] == ["44.003", "3", "incongruent", "n/a", "0"]


def test_it_reads_back(exported):
    trials, folder = exported
    trials = trials.assign(
        participant=trials["participant"].map(labels(trials["participant"].unique()))
    )
    names = ["participant", "variant", "phase", "trial", "condition", "correct", "rt_ms"]
    names += ["source", "word", "onset_ms"]
    reading = read([folder])
    before, after = (
        frame[names].astype(object).sort_values(names, ignore_index=True)
        for frame in (trials, reading.trials)
    )
    pd.testing.assert_frame_equal(before, after)
    assert not reading.warnings


def test_it_is_passed_over_beside_its_sources(exported):
    trials, folder = exported
    assert len(read([folder.parent]).trials) == len(trials)


def test_simulated_data_is_marked(exported):
    folder = exported[1]
    assert "SIMULATED" in json.loads((folder / "dataset_description.json").read_text())["Name"]
    people = pd.read_csv(folder / "participants.tsv", sep="\t", keep_default_na=False, index_col=1)
    assert people["simulated"][["Zoë", "s1"]].tolist() == [1, 0]


def test_labels_stay_apart_on_any_file_system():
    found = labels(["a-1", "a1", "A1", "李", "王", "Zoë"])
    assert found == {"a1": "a1", "A1": "A1x2", "a-1": "a1x3", "李": "x1", "王": "x2", "Zoë": "Zoe"}


def test_a_folder_in_use_is_left_alone(exported):
    with pytest.raises(StrooplabError, match="left as it is"):
        write_bids(*exported, {})
