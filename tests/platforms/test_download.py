"""The installer and the portable ZIP as users get them, under Wine with no other Python."""

import re
import time
import zipfile
from contextlib import contextmanager

import httpx
import pytest

from support.classroom import until
from support.home import StartPage
from support.wine import BRISK, windows, wine_home

pytestmark = [pytest.mark.windows, pytest.mark.timeout(900)]


@contextmanager
def users_windows():
    with windows() as wine:
        wine.env = {name: value for name, value in wine.env.items() if name.startswith("WINE")}
        yield wine


@contextmanager
def clicked(wine, program, data):
    """The start page that the program opens, until it has quit."""

    def address():
        texts = (path.read_text() for path in data.glob(".*/*/address"))
        return next((text.strip() for text in texts if text.endswith("\n")), "")

    wine.launch(program / "strooplab.exe", "--no-browser")
    url = until(address, seconds=240, every=0.5)
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as http:
        home = StartPage(url, data, None, None, None, http)
        yield home
        home.ask("general/quit")
    wine.server("-w")


def test_the_installer_leads_to_a_report_that_outlives_an_upgrade_and_the_uninstall(tmp_path):
    with users_windows() as wine:
        (setup,) = wine.home.glob("download/*-setup.exe")
        (user,) = (path.parent for path in wine.prefix.glob("drive_c/users/*/AppData"))
        # Wine links these to the real home folder.
        for name in ("Documents", "Desktop"):
            (user / name).unlink() if (user / name).is_symlink() else (user / name).rmdir()
            (tmp_path / name).mkdir()
            (user / name).symlink_to(tmp_path / name)
        program, data = user / "AppData/Local/Programs/strooplab", tmp_path / "Documents/strooplab"
        wine.run(setup, "/S")
        assert (tmp_path / "Desktop" / "strooplab.lnk").exists()

        simulate = ("simulate", "stroop", "--participants", 4, "--out", "trial")
        with clicked(wine, program, data) as home:
            wine.run("cmd", "/c", program / "strooplab-command.cmd", *simulate, cwd=data)
            assert home.ask("analyse/start", source="folder:trial") == {}
            until(lambda: home.job("analyse")["status"] != "running", seconds=400, every=0.5)
            assert home.job("analyse")["status"] == "done"
            assert home.ask("general/overview")["daily_folder"].endswith(r"strooplab\daily")
            refused = wine.launch(setup, "/S")
            assert refused.wait(120) != 0
            assert home.ask("general/overview")["no_window"] == ""
        (report,) = data.rglob("report.html")
        assert "4 participants" in report.read_text("utf-8")

        saved = {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}
        (outdated := program / "python" / "outdated.py").touch()
        wine.run(setup, "/S")
        assert (program / "python" / "pythonw.exe").exists()
        assert not outdated.exists()
        wine.run(program / "uninstall.exe", "/S")
        wine.server("-w")
        assert not program.exists()
        assert not (tmp_path / "Desktop" / "strooplab.lnk").exists()
        assert {path: path.read_bytes() for path in saved} == saved


def test_the_portable_copy_runs_a_class_and_a_window_and_keeps_its_data_beside_it():
    with users_windows() as wine:
        program = wine.home / "strooplab"
        (program / "data").mkdir()
        (program / "data" / "brisk.toml").write_text(BRISK)
        with clicked(wine, program, program / "data") as home:
            overview = home.ask("general/overview")
            assert overview["daily_folder"] == overview["folder"] + r"\daily"
            home.ask("general/remember", no_network=True, sync_patch=True)
            home.ask("teach/start", tasks=[{"name": "stroop"}], language="de")
            until(lambda: "join" in home.job("class"), seconds=240, every=0.5)
            assert httpx.get(home.job("class")["join"], trust_env=False, timeout=60).is_success
            assert home.ask("study/run", study="brisk") == {}
            wine.screen.next_stimulus(None)
            time.sleep(0.25)
            wine.screen.tap("d", 0.05)
            wine.screen.next_stimulus(None)
            home.ask("general/cancel", lane="session")
            assert home.ended("session")["result"]["trials"] >= 1
        assert list(program.glob("data/classes/*"))
        assert list(program.glob("data/**/P001_*.csv"))


def test_the_zip_has_every_licence_and_none_of_the_changes_for_wine():
    with zipfile.ZipFile(*wine_home().glob("download/*.zip")) as archive:
        names, packages = archive.namelist(), "strooplab/python/Lib/site-packages"
        listed = archive.read("strooplab/licences/README.txt").decode().lower()
        assert b"SetParent" not in archive.read(f"{packages}/pyglet/window/win32/__init__.py")
        assert b"CM_MapCr" in archive.read(f"{packages}/serial/tools/list_ports_windows.py")
    assert not [name for name in names if "bcryptprimitives" in name]
    held = set(re.findall(rf"{packages}/(\w+)-([^/]+)\.dist-info/", "\n".join(names)))
    assert len(held) > 50
    for name, version in held:
        assert f"{name.lower()} {version}: " in listed.replace("-", "_")
    assert "strooplab/licences/python/LICENSE" in names
