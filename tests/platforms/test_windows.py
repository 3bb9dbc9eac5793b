"""Windows Python under Wine, which .ci/windows sets up. Wine is not Windows, but shares its API."""

import json
import time
from statistics import median

import httpx
import pytest

from support.classroom import until
from support.command import ROOT
from support.home import StartPage
from support.sessions import rows_of
from support.wine import BRISK, windows

pytestmark = [pytest.mark.windows, pytest.mark.timeout(900)]

# They need no window, browser, signal or program of Linux's.
CORE_TESTS = (
    "rules",
    "store/test_writer.py",
    "store/test_corrections.py",
    "data/readers/test_own_files.py",
    "data/readers/formats",
    "experiments/design/test_item_table.py",
    "experiments/design/test_groups.py",
    "experiments/design/test_protocol.py",
    "experiments/session",
    "analysis/core/test_trimming.py",
    "analysis/results/test_summary.py",
    "text/test_option_names.py",
)


def test_the_core_tests_pass():
    with windows() as wine:
        paths = [f"tests/{path}" for path in CORE_TESTS]
        out = wine.run(
            wine.python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *paths, cwd=ROOT
        )
    assert int(out.rpartition(" passed")[0].split()[-1]) > 500


def answered(screen, process, keys):
    """Returns the true delays in ms."""
    delays = []
    for key in keys:
        seen = screen.next_stimulus(process)
        assert seen, process.communicate()
        time.sleep(0.25)
        delays.append((screen.key(key, True) - seen) * 1000)
        time.sleep(0.02)
        screen.key(key, False)
    return delays


def test_a_session_on_a_scaled_french_laptop_stops_resumes_in_cmd_and_is_analysed(tmp_path):
    (tmp_path / "brisk.toml").write_text(BRISK)
    places = ["a", "semicolon", "z", "2"]
    with windows("fr", dpi=144) as wine:
        screen, strooplab = wine.screen, (wine.python, "-m", "strooplab")
        task = ("brisk.toml", "--trials", 8, "--keys", *places, "--out", "my data & more")
        process = wine.launch(*strooplab, "run", *task, "--sync-patch", cwd=tmp_path)
        delays = answered(screen, process, places)
        screen.next_stimulus(process)
        screen.tap("Escape", 0.05)
        hint = process.communicate()[0].partition("To go on: ")[2].strip()
        path = f"set PATH=Z:{wine.python.parent};%PATH%".replace("/", "\\")
        (tmp_path / "go-on.bat").write_text(f"{path}\r\n{hint} --keyboard window\r\n")
        process = wine.launch("cmd", "/c", "go-on.bat", cwd=tmp_path)
        answered(screen, process, places)
        assert "Saved 8 trials" in screen.finish(process)[0]

        code = "from strooplab.lab import layouts; print(ascii(layouts.current_layout().labels))"
        labels = wine.run(wine.python, "-c", code)
        assert "'a': 'Q'" in labels
        assert "'semicolon': 'M'" in labels
        wine.run(*strooplab, "analyze", "my data & more", "--out", "report", cwd=tmp_path)
    (path,) = (tmp_path / "my data & more").glob("*.csv")
    rows, display = rows_of(path), json.loads(path.with_suffix(".json").read_text())["display"]
    assert [row["response"] for row in rows] == ["red", "blue", "yellow", "green"] * 2
    assert [row["timestamp"] for row in rows] == ["psychtoolbox"] * 4 + ["poll"] * 4
    errors = [float(row["rt_ms"]) - delay for row, delay in zip(rows, delays, strict=False)]
    assert abs(median(errors)) < 20
    assert (display["width_px"], display["height_px"]) == (960, 600)
    assert "1 participant" in (tmp_path / "report" / "report.html").read_text("utf-8")


def test_the_start_page_stops_a_window_and_a_class_and_outlives_both(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "brisk.toml").write_text(f"{BRISK}\ntrials = 12")
    with windows() as wine:
        command = (wine.python, "-m", "strooplab", "home", "--no-browser")
        process = wine.launch(*command, cwd=tmp_path)
        url = process.stdout.readline().removeprefix("Home: ").strip()
        with httpx.Client(base_url=url, trust_env=False, timeout=120) as http:
            home = StartPage(url, tmp_path / "data", None, None, process, http)
            assert url in wine.run(*command, cwd=tmp_path)
            home.ask("general/remember", no_network=True, sync_patch=True)
            assert home.ask("study/run", study="brisk") == {}
            answered(wine.screen, process, "dfjk")
            wine.screen.next_stimulus(process)
            home.ask("general/cancel", lane="session")
            assert home.ended("session")["result"]["trials"] == 4

            home.ask("teach/start", tasks=[{"name": "stroop"}], language="en")
            until(lambda: "join" in home.job("class"), every=0.5)
            assert httpx.get(home.job("class")["join"], trust_env=False, timeout=60).is_success
            home.ask("general/cancel", lane="class")
            assert home.ended("class")["status"] == "done"

            home.ask("sessions/withdraw", source="study:brisk", participant="P001")
            assert list(home.folder.rglob("P001*")) == []
            home.ask("general/quit")
        assert process.wait(60) == 0
