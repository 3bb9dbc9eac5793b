"""The folders of the reports and exports that the page makes."""

import shutil
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote

from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, kept_apart
from strooplab.store.writer import file_part

_MOST_LISTED = 50


def new_report(folder: HomeFolder, title: str) -> Path:
    """An empty folder, so that nothing earlier is replaced."""
    stem = f"{file_part(title)}_{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        path = kept_apart(folder.reports) / (f"{stem}-{number}" if number > 1 else stem)
        with suppress(FileExistsError):
            path.mkdir()
            return path
    raise AssertionError


def unless_made(report: Path, last_state: Json) -> None:
    """Delete the folder of a job that did not get as far as a file to show."""
    if "link" not in last_state.get("result", {}):
        shutil.rmtree(report, ignore_errors=True)


def earlier_reports(folder: HomeFolder) -> list[Json]:
    """The latest first, each with the addresses of its page and of its other files."""
    pages = sorted(folder.reports.glob("*/report.html"), key=_changed, reverse=True)
    return [
        {
            "name": page.parent.name.rpartition("_")[0] or page.parent.name,
            "made": _changed(page).isoformat(),
            "link": link(page.parent, page),
            "files": [
                {"name": file.name, "link": link(page.parent, file)}
                for pattern in ("*.docx", "*.csv", "figures/*.*")
                for file in sorted(page.parent.glob(pattern))
            ],
        }
        for page in pages[:_MOST_LISTED]
    ]


def _changed(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime).astimezone()


def link(report: Path, file: Path) -> str:
    """The file's address, relative to the page."""
    return quote(f"reports/{file.relative_to(report.parent).as_posix()}")
