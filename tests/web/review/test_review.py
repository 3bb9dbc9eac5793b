import json
import re
import signal
import subprocess

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from strooplab.cli import main
from strooplab.speech.sound import wav_bytes
from strooplab.store.corrections import read_corrections
from support.command import STROOPLAB
from support.sounds import in_noise, say
from support.speaker import spoken_row, write_rows

WORDS = {"red": "ROT", "blue": "BLAU", "yellow": "GELB", "green": "GRÜN"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The real command, on a session with two unsure trials. Gives its file and its address."""
    folder = tmp_path_factory.mktemp("review") / "data"
    (folder / "s-audio").mkdir(parents=True)
    sure = {"correct": True, "response": "red", "heard": "red", "flags": ""}
    rows = [
        spoken_row(1, participant="<b>Jo</b>"),
        spoken_row(2, flags="unsure-several-sounds"),
        spoken_row(3, **sure),
        spoken_row(4, **sure, audio="../private.wav"),
    ]
    wav = wav_bytes(in_noise(say("six"), np.random.default_rng(0), delay=1.15))
    for row in rows:
        (folder / row.audio).write_bytes(wav)
    path = write_rows(folder, rows)
    path.with_suffix(".json").write_text(json.dumps({"format": 1, "spoken": {"stroop": WORDS}}))
    command = [*STROOPLAB, "review", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "Recorded answers: 4, marked unsure: 2" in process.stdout.readline()
            yield path, re.search(r"http://127\.0\.0\.1:\S+", process.stdout.readline())[0]
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_a_listener_settles_answers_and_onsets(served, devices):
    path, address = served
    raw, page = path.read_bytes(), devices.laptop(address)
    expect.set_options(timeout=60_000)
    expect(page.locator("#title")).to_have_text("<b>Jo</b> · stroop · test 1")
    expect(page.locator("#about")).to_contain_text("Best guess: BLAU. Unsure, because it is about")
    expect(page.locator("#onset")).to_have_value("650.25")
    expect(page.locator("#list li")).to_have_count(2)
    while not page.evaluate("wave.getContext('2d').getImageData(5, 0, 1, 300).data.some(v => v)"):
        page.wait_for_timeout(50)  # until the waveform is drawn
    page.get_by_role("button", name="Play Space").click()
    page.keyboard.press("z")
    page.locator("#wave").click()  # the middle of the zoomed view is the onset
    expect(page.locator("#onset")).to_have_value(re.compile("^65[01]$"))
    page.locator("#onset").fill("640")
    page.locator("#onset").blur()
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("1")
    expect(page.locator("#title")).to_contain_text("test 2")
    page.get_by_role("button", name="Only a noise").click()
    expect(page.locator("#progress")).to_contain_text("2 of 2 unsure answers settled")
    stored = [(c.heard, c.onset_ms) for c in read_corrections(path).values()]
    assert stored == [("red", 630), ("", None)]

    page.reload()
    expect(page.locator("#onset")).to_have_value("630")
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator("#progress")).to_have_text("1 of 2 unsure answers settled")
    page.get_by_label("Show sure answers too").check()
    page.get_by_role("button", name="test 4").click()
    expect(page.get_by_role("alert")).to_contain_text("is missing")
    assert len(read_corrections(path)) == 1
    assert path.read_bytes() == raw


def test_nothing_is_served_without_the_secret_and_bad_corrections_are_refused(served):
    path, address = served
    before = read_corrections(path)
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        assert client.get("trials/0/audio").content.startswith(b"RIFF")
        assert client.get(httpx.URL(address).copy_with(path="/trials")).status_code == 404
        assert [client.get(f"trials/{n}/audio").status_code for n in (3, 4)] == [404, 404]
        for heard, onset in (("pink", 500), ("red", None), ("red", -5), ("red", "500")):
            reply = client.put("trials/0/correction", json={"heard": heard, "onset_ms": onset})
            assert reply.status_code == 400
        assert client.put("trials/0/correction", content=b" " * 5000).status_code == 413
    assert read_corrections(path) == before


def test_a_session_without_recordings_is_explained(tmp_path, capsys):
    assert main(["review", str(write_rows(tmp_path, [spoken_row(1, audio="")]))]) == 1
    assert "as no audio was kept: 1" in capsys.readouterr().err
    assert main(["review", str(write_rows(tmp_path, [spoken_row(1, audio="", heard="")]))]) == 1
    assert "strooplab run --voice" in capsys.readouterr().err
