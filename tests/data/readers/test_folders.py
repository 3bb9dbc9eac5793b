import json

import pandas as pd
import pytest

from strooplab.data.readers import ReadOptions
from strooplab.data.readers.core import discovery
from strooplab.data.tables import write_csv
from strooplab.errors import StrooplabError
from support.reading import read
from support.trial_files import ANSWER, answer, own_rows, own_text, plain, save, table


def test_our_other_files_are_passed_over(tmp_path):
    save(tmp_path / "class a/S.CSV", own_text())
    for name in ("class a/S.json", "check.json", "lost.json"):
        save(tmp_path / name, json.dumps({"format": 1, "trials": [{"rt": 1}, {"rt": 2}]}))
    save(tmp_path / "class a/S.corrections.json", '{"format": 1, "trials": []}')
    for name in ("report.html", "study.toml", "S-audio/1.wav", "._S.csv", "~$S.xlsx", ".git/a.csv"):
        save(tmp_path / name, "something else")
    write_csv(pd.DataFrame(plain()), tmp_path / "tables/trials.csv")
    reading = read([tmp_path])
    assert (answer(reading), reading.warnings) == (ANSWER, ())
    with pytest.raises(StrooplabError, match="table of results"):
        read([tmp_path / "tables/trials.csv"])


def test_one_bad_file_is_named_and_the_rest_is_read(tmp_path):
    save(tmp_path / "good.csv", own_text())
    bad = save(tmp_path / "bad.csv", table(plain(RT=None)))
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert f"{bad}: left out" in reading.warnings[0]
    for paths, options in (
        ([tmp_path], ReadOptions(strict=True)),
        ([tmp_path, bad], ReadOptions()),
    ):
        with pytest.raises(StrooplabError, match=r"bad.csv: .*no response times"):
            read(paths, options)


def test_a_summary_and_a_stimulus_list_do_not_stop_their_folder(tmp_path):
    save(tmp_path / "good.csv", own_text())
    means = [
        {"id": n, "congruent_rt": 500 + n, "congruent_n": 40 + n, "congruent_acc": n % 2}
        for n in range(9)
    ]
    save(tmp_path / "means.csv", table(means))
    save(tmp_path / "stimuli.csv", "word,colour,congruent\nred,red,1\nred,blue,0\n")
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert [warning.count("left out") for warning in reading.warnings] == [1, 1]


def test_an_ambiguous_file_stops_its_folder(tmp_path):
    save(tmp_path / "good.csv", own_text())
    save(tmp_path / "coded.csv", table(plain(condition=lambda trial: len(trial.condition))))
    with pytest.raises(StrooplabError, match=r"coded.csv: .*--level"):
        read([tmp_path])


def test_a_warning_for_many_files_is_given_once(tmp_path):
    for number in range(12):
        rows = plain(subject=number, RT=500 + number)
        fillers = [rows[0] | {"condition": "filler"}] * (1 + number % 3)
        save(tmp_path / f"{number}.csv", table(rows + fillers))
        save(tmp_path / f"{number} copy.csv", table(rows + fillers))
    unknown, copies = read([tmp_path]).warnings
    assert "'filler'" in unknown
    assert copies.endswith("and 8 more.")


def test_nothing_to_read(tmp_path):
    with pytest.raises(StrooplabError, match="no trial files in"):
        read([tmp_path])
    with pytest.raises(StrooplabError, match="no file or folder"):
        read([tmp_path / "absent"])
    with pytest.raises(StrooplabError, match="E-DataAid"):
        read([save(tmp_path / "s.edat2", "binary")])


def test_limits(tmp_path, monkeypatch):
    files = [save(tmp_path / f"{name}.csv", own_text(own_rows(name))) for name in "ab"]
    monkeypatch.setattr(discovery, "MOST_FILES", 1)
    monkeypatch.setattr(discovery, "MOST_BYTES", 100)
    with pytest.raises(StrooplabError, match="more than 1 files"):
        read([tmp_path])
    with pytest.raises(StrooplabError, match="larger than"):
        read(files[:1])


@pytest.mark.parametrize(
    "again",
    [
        own_text(),
        own_text(separator=";"),
        own_text(own_rows()[:6]),
        own_text(own_rows(slower=0.4)),
        own_text(own_rows()[:2:-1]),
    ],
    ids=["copy", "saved again", "backup in mid-session", "rounded", "sorted and shortened"],
)
def test_the_same_session_in_two_files_counts_once(tmp_path, again):
    save(tmp_path / "s.csv", own_text())
    save(tmp_path / "s (1).csv", again)
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert "s (1).csv" in reading.warnings[0]
    assert "counted once" in reading.warnings[0]


def test_a_file_given_twice_counts_once(tmp_path):
    file = save(tmp_path / "s.csv", table(plain(subject=None)))
    (tmp_path / "link.csv").symlink_to(file)
    assert answer(read([file, tmp_path, file])) == ANSWER


def test_a_nameless_file_saved_in_two_forms_counts_once(tmp_path):
    save(tmp_path / "run.csv", table(plain(subject=None)))
    save(tmp_path / "run copy.csv", table(plain(subject=None), ";"))
    assert answer(read([tmp_path])) == ANSWER


def test_a_merged_file_beside_its_parts_counts_once(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.csv", table(plain(subject=name)))
    save(tmp_path / "all.csv", table(plain(subject="a") + plain(subject="b")))
    assert len(read([tmp_path]).trials) == 16


def test_equal_times_of_other_people_or_sessions_are_no_repeats(tmp_path):
    for number, rows in enumerate([own_rows("1"), own_rows("2"), own_rows("1", "later")]):
        save(tmp_path / f"{number}.csv", own_text(rows))
    reading = read([tmp_path])
    assert (len(reading.trials), reading.warnings) == (30, ())


def test_files_that_share_a_default_participant_are_pointed_out(tmp_path):
    for name, rt in (("ann", 500), ("ben", 600)):
        save(tmp_path / f"{name}.csv", table(plain(subject=0, RT=rt)))
    assert "--name-pattern" in read([tmp_path]).warnings[0]
    reading = read([tmp_path], ReadOptions(name_pattern="{participant}"))
    assert list(reading.trials["participant"].unique()) == ["ann", "ben"]


def test_participant_and_session_from_folders_and_names(tmp_path):
    for rt, name in enumerate(["p10/day1_x.csv", "p2/day1_y.csv", "p2/day2_y.csv"], 500):
        save(tmp_path / name, table(plain(subject=None, RT=rt)))
    options = ReadOptions(name_pattern="p{participant}/day{session}_*")
    found = read([tmp_path], options).trials[["participant", "session"]].drop_duplicates()
    assert found.values.tolist() == [["2", "1"], ["2", "2"], ["10", "1"]]
    with pytest.raises(StrooplabError, match="does not fit --name-pattern"):
        read([tmp_path], ReadOptions(name_pattern="subject{participant}"))


def test_nameless_files_of_one_name_are_different_people(tmp_path):
    for rt, name in enumerate("ab", 500):
        save(tmp_path / name / "data.csv", table(plain(subject=None, RT=rt)))
    assert list(read([tmp_path]).trials["participant"].unique()) == ["a/data", "b/data"]


def test_progress_reaches_the_end(tmp_path):
    for name in "abc":
        save(tmp_path / f"{name}.csv", own_text())
    calls = []
    read([tmp_path], progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


def test_linked_folders_are_searched_once(tmp_path):
    save(tmp_path / "elsewhere/s.csv", own_text())
    (tmp_path / "study").mkdir()
    (tmp_path / "study/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "study/loop").symlink_to(tmp_path / "study")
    reading = read([tmp_path / "study"])
    assert (answer(reading), reading.warnings) == (ANSWER, ())


def test_jatos_results_need_no_ending(tmp_path):
    save(tmp_path / "jatos_results_20200901171738", json.dumps(plain()))
    assert answer(read([tmp_path])) == ANSWER


def test_a_name_of_the_greatest_length(read_file):
    assert answer(read_file(plain(), "a" * 251 + ".csv")) == ANSWER
