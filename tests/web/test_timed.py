"""Games against the clock and fixed onsets, in real browsers."""

from itertools import accumulate, pairwise

import pytest

from strooplab.analysis.results.summary import summarise
from strooplab.data.readers import read
from strooplab.experiments.design.study import load_study
from support.classroom import Player, protocol_file, served, until
from support.published import Visitor, collected, published, rows_of

GAME = "time_limit_s = 5\npractice_s = 1\nfeedback_ms = 50"


def left_word(scene):
    return scene["targets"][0]["answer"]


def play_with_a_reload(player):
    """Practice, two answers of a first try, and then a whole second one."""
    player.go_to("time-up")
    player.go_to("countdown")
    player.answer(2)
    assert " s" in player.page.text_content(".scoreboard")
    player.page.reload()
    player._done = None
    until(lambda: player.step("block") == "block" and "interrupted" in player.text())
    player.go_to("time-up")
    return player.page.text_content(".scoreboard").rpartition(" ")[2].replace("−", "-")


def check(folder, shown_score):
    reading = read([folder])
    ((_, record),) = reading.records.items()
    assert [(each.phase, each.whole) for each in record.timed][-2:] == [
        ("test", False),
        ("test", True),
    ]
    test = reading.trials.query("phase == 'test'")
    assert (set(test["block"]), record.finished) == ({2}, True)
    assert list(test["points"]) == list(accumulate(2 * test["correct"] - 1))
    assert test["points"].iloc[-1] == int(shown_score)
    assert summarise(reading).scores["mean"].tolist() == [int(shown_score)]
    assert 2000 < test["onset_ms"].iloc[-1] - test["onset_ms"].iloc[0] < 5000


def test_a_timed_game_on_a_phones_published_page(devices, tmp_path):
    index = published(protocol_file(tmp_path, GAME, "stroop-squared"), tmp_path)
    visitor = Visitor(devices.phone(), index.as_uri(), left_word)
    score = play_with_a_reload(visitor)
    visitor.finish()
    assert visitor.page.text_content("#cards .figure").replace("−", "-") == score
    collected(tmp_path / "data", visitor.page.input_value("#code"))
    check(tmp_path / "data", score)


def test_a_timed_game_in_a_class(devices, tmp_path):
    study = load_study(str(protocol_file(tmp_path, GAME, "stroop-squared")))
    with served(study, tmp_path / "7b") as class_:
        pupil = Player(devices.phone(), class_.join, left_word)
        score = play_with_a_reload(pupil)
        pupil.go_to("closing")
        until(lambda: "Score" in pupil.text())
        class_.revealed()
        projector = devices.laptop(class_.projector)
        projector.click(".ranking summary")
        ranked = projector.locator(".ranking li span").all_inner_texts()
        assert ranked == ["1", pupil.name, score.replace("-", "−")]
    check(tmp_path / "7b", score)


@pytest.mark.journeys
def test_a_page_keeps_a_schedule_and_a_stimulus_that_stays(devices, tmp_path):
    keys = "onset_interval_ms = 900\nstimulus_stays = true\nexposure_ms = 500\n"
    keys += "trials = 8\npractice = 0"
    (tmp_path / "s.toml").write_text(f'{keys}\n[[part]]\nvariant = "stroop"')
    visitor = Visitor(devices.laptop(), published(tmp_path / "s.toml", tmp_path).as_uri())
    visitor.finish()
    (session,) = collected(tmp_path / "data", visitor.page.input_value("#code")).sessions
    rows = rows_of(session)
    planned = [float(row["planned_onset_ms"]) for row in rows]
    assert [b - a for a, b in pairwise(planned)] == pytest.approx([900] * 7, abs=35)
    assert planned[-1] - planned[0] == pytest.approx(6300, abs=35)
    assert min(float(row["duration_ms"]) for row in rows) > 450
