"""Slips of the hand on the review page must not become wrong answers."""

import json
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from strooplab.app.review import ReviewRequest, open_review
from strooplab.speech.sound import Sound, wav_bytes
from strooplab.store.corrections import Correction, read_corrections, store_correction
from strooplab.web.common.serving import serving
from support.speaker import spoken_row, write_rows

PART = {"variant": "stroop", "deadline_ms": 1000, "nogo_ms": 1000, "call_ms": 500}
FACTS = {
    "format": 1,
    "spoken": {"stroop": {"blue": "BLUE", "green": "GREEN", "red": "RED"}},
    "protocol": {"part": [PART]},
}
_TIME = np.arange(16_000) / 8000
TONE = wav_bytes(Sound(0.3 * np.sin(2000 * _TIME) * (abs(_TIME - 1.3) < 0.15), 8000))  # to 1,500 ms
COUNT_PLAYS = """{
  const { start } = AudioBufferSourceNode.prototype;
  window.plays = 0;
  AudioBufferSourceNode.prototype.start = function (...how) { plays++; start.apply(this, how); };
}"""


def session(folder, name="s", **changes):
    rows = [spoken_row(n, audio=f"{name}-audio/{n}.wav", **changes) for n in (1, 2, 3)]
    (folder / f"{name}-audio").mkdir()
    for row in rows:
        (folder / row.audio).write_bytes(TONE)
    (folder / f"{name}.json").write_text(json.dumps(FACTS))
    return write_rows(folder, rows).rename(folder / f"{name}.csv")


@contextmanager
def opened(folder, devices):
    expect.set_options(timeout=60_000)
    with open_review(ReviewRequest(paths=[folder])) as review, serving(review.app, review.listener):
        page = devices.laptop()
        page.add_init_script(COUNT_PLAYS)
        page.goto(review.url)
        at(page, 1)
        yield page
        page.close()


@pytest.fixture
def page(tmp_path, devices):
    path = session(tmp_path)
    with opened(tmp_path, devices) as page:
        page.stored = lambda: [(c.heard, c.onset_ms) for c in read_corrections(path).values()]
        yield page


def at(page, trial):
    """Wait until this trial is on show and can be answered."""
    expect(page.locator("#title")).to_contain_text(f"test {trial}")
    expect(page.locator("#answers button").first).to_be_enabled()


def test_a_double_click_settles_one_trial(page):
    page.locator("#answers button", has_text="RED").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        at(page, 2)
    page.wait_for_timeout(200)
    assert page.stored() == [("red", 650.25)]


def test_a_key_that_bounces_settles_one_trial(page):
    page.evaluate("""new MutationObserver((changes, observer) => {
      observer.disconnect();
      setTimeout(() => dispatchEvent(new KeyboardEvent("keydown", { key: "3" })), 100);
    }).observe(document.getElementById("title"), { childList: true })""")
    page.keyboard.press("3")
    at(page, 2)
    page.wait_for_timeout(200)
    assert page.stored() == [("red", 650.25)]


def test_an_answers_key_typed_into_the_onset_is_refused_and_never_saved(page):
    page.locator("#onset").select_text()
    page.keyboard.type("7003")
    page.locator("#answers button", has_text="RED").click()
    page.wait_for_timeout(200)
    assert page.stored() == []
    expect(page.locator("#remark")).to_contain_text("7003 is no time within the recording")
    page.locator("#onset").select_text()
    page.keyboard.type("700\n3")
    at(page, 2)
    assert page.stored() == [("red", 700)]


def test_a_moved_onset_is_kept_and_pointed_out_on_leaving_the_trial(page):
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowDown")
    at(page, 2)
    assert "1 moved onset is not saved" in page.text_content("#progress")
    expect(page.locator("#list button").first).to_contain_text("onset moved, not saved")
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    page.keyboard.press("ArrowUp")
    at(page, 1)
    page.keyboard.press("3")
    at(page, 2)
    assert page.stored() == [("red", 660.25)]
    assert "not saved" not in page.text_content("body")


def test_an_onset_past_the_deadline_is_pointed_out(page):
    page.locator("#onset").fill("1200")
    page.keyboard.press("Enter")
    assert "after the deadline of 1000 ms" in page.text_content("main")


def test_u_undoes_one_choice_after_another(page):
    page.keyboard.press("3")
    at(page, 2)
    page.keyboard.press("ArrowUp")
    at(page, 1)
    page.keyboard.press("1")
    at(page, 2)
    for stored in ([("red", 650.25)], []):
        with page.expect_response("**/correction", timeout=10_000):
            page.keyboard.press("u")
        at(page, 1)
        assert page.stored() == stored


def test_space_plays_wherever_the_focus_is_and_does_nothing_else(page):
    page.keyboard.press("Tab")
    for control in ("#onset", "#zoom", "#all", "#answers button"):
        page.locator(control).first.focus()
        before = page.evaluate("plays")
        page.keyboard.press("Space")
        assert page.evaluate("plays") == before + 1
    assert (page.locator(":checked").count(), page.input_value("#onset")) == (0, "650.25")
    assert page.stored() == []


def test_a_persons_sessions_are_told_apart_and_a_copy_is_listed_once(tmp_path, devices):
    session(tmp_path, "a", session="2026-01-02T09:30:00+00:00")
    shutil.copy(session(tmp_path, "b"), tmp_path / "Copy of b.csv")
    with opened(tmp_path, devices) as page:
        names = page.locator("#list button").all_text_contents()
        assert len(set(names)) == len(names) == 6
        assert "p1 · session 2" in page.text_content("#title")
        assert page.text_content("#source") == "2026-01-02 09:30 · a.csv"


def test_an_onset_that_was_stored_at_the_recordings_end_is_open_again(tmp_path, devices):
    path = session(tmp_path)
    store_correction(path, "s-audio/1.wav", Correction("s-audio/1.wav", "red", 1500))
    path.rename(tmp_path / "new.csv")
    (tmp_path / "s-audio").rename(tmp_path / "new-audio")
    with opened(tmp_path, devices) as page:
        expect(page.locator("#remark")).to_contain_text("1500 is no time within the recording")
        assert page.text_content("#progress") == "0 of 3 unsure answers settled"
        assert page.request.get(f"{page.url}trials/0/audio").body() == TONE
