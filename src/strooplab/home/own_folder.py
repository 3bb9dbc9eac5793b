"""The one folder in which the start page keeps everything, and the settings that it remembers."""

import getpass
import hashlib
import platform
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from strooplab.app.options.window_choice import WindowChoice
from strooplab.store.json_files import read_json, write_json
from strooplab.store.reports import PRIVATE, REPORTS
from strooplab.store.sessions import KEEP_APART
from strooplab.store.writer import file_part, writable_folder
from strooplab.web.common.addresses import LOOPBACK
from strooplab.web.common.guards import Upload


class HomeSettings(Upload):
    format: Literal[1] = 1
    language: str = Field(default="", max_length=20)  # if empty, the browser's
    windowed: bool = False
    screen: int = Field(default=1, ge=1, le=16)
    sync_patch: bool = False
    no_network: bool = False  # only this computer's browsers can join a class or a game

    @property
    def host(self) -> str | None:
        return LOOPBACK if self.no_network else None

    def window(self) -> WindowChoice:
        return WindowChoice(windowed=self.windowed, screen=self.screen, sync_patch=self.sync_patch)


@dataclass(frozen=True)
class HomeFolder:
    root: Path

    @property
    def classes(self) -> Path:
        return self.root / "classes"

    @property
    def studies(self) -> Path:
        return self.root / "studies"

    @property
    def collected(self) -> Path:
        """A folder for each batch of results that published pages have handed in."""
        return self.root / "collected"

    @property
    def games(self) -> Path:
        return self.root / "games"

    @property
    def protocols(self) -> Path:
        return self.root / "protocols"

    @property
    def reports(self) -> Path:
        return self.root / REPORTS

    def pages(self) -> list[Path]:
        """The pages that were published from here, the newest first."""
        found = self.reports.glob("*/site/index.html")
        return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)

    @property
    def private(self) -> Path:
        """For one user at one computer, since a lab's computers may share the folder."""
        user = ""
        with suppress(OSError, KeyError):
            user = getpass.getuser()
        who = hashlib.sha256(f"{platform.node().partition('.')[0]}/{user}".encode()).hexdigest()
        return self.root / PRIVATE / who[:8]

    def settings(self) -> HomeSettings:
        with suppress(OSError, ValueError):
            return HomeSettings.model_validate(read_json(self.private / "settings.json"))
        return HomeSettings()

    def remember(self, settings: HomeSettings) -> None:
        write_json(writable_folder(self.private) / "settings.json", settings.model_dump())


def dated_name(name: str) -> str:
    """For the folder of a class or a collection. The page shows what follows the time."""
    return f"{datetime.now():%Y%m%d-%H%M%S}" + (f"_{file_part(name)}" if name.strip() else "")


def latest_first(parent: Path) -> list[Path]:
    return sorted(filter(Path.is_dir, parent.glob("[!.]*")), reverse=True)


def kept_apart(folder: Path) -> Path:
    """Make a folder for tables that are no trials, or are copies of trials."""
    (writable_folder(folder) / KEEP_APART).touch()
    return folder
