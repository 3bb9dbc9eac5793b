"""The output folder. We replace what we wrote before, and nothing else."""

import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from strooplab.analysis.results.tables import TABLES
from strooplab.data.tables import is_our_table
from strooplab.errors import failure
from strooplab.text.messages import Option, message

# In the head of every page, and the metadata of every figure, that we write.
GENERATOR = "strooplab report"
FIGURES = (
    *("planned", "asked", "effects", "conditions", "participants", "retest", "true_effects"),
    *("delta_plot", "conditional_accuracy", "timing", "robustness"),
)
FIGURE_FORMATS = ("svg", "pdf")
_SEARCHED_BYTES = 65_536


def report_path(folder: Path) -> Path:
    return folder / "report.html"


def paper_path(folder: Path) -> Path:
    return folder / "paper.docx"


def table_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.csv"


def figure_path(folder: Path, name: str, suffix: str) -> Path:
    return folder / "figures" / f"{name}.{suffix}"


def outputs(folder: Path) -> list[Path]:
    """Every file that a report may consist of."""
    return [
        report_path(folder),
        paper_path(folder),
        *(table_path(folder, name) for name in TABLES),
        *(figure_path(folder, name, suffix) for name in FIGURES for suffix in FIGURE_FORMATS),
    ]


def check(folder: Path) -> None:
    """Fail now, not after the work, if the report cannot be written here. Leaves nothing behind."""
    for place in (folder, folder / "figures"):
        try:
            existing = next(path for path in (place, *place.parents) if path.exists())
            if not existing.is_dir():
                raise failure("analysis.report.is_file", place=place, file=existing)
            tempfile.TemporaryFile(dir=existing).close()
        except OSError as error:
            why = error.strerror or error
            raise failure("analysis.report.unwritable", place=place, why=why) from error
    for path in outputs(folder):
        if path.exists() and not is_ours(path):
            elsewhere = message("analysis.report.elsewhere", option=Option("out"))
            raise failure("analysis.report.not_ours", elsewhere, path=path)


def is_ours(path: Path) -> bool:
    if path.suffix == ".csv" or not path.is_file():
        return is_our_table(path)
    if path.suffix == ".docx":
        # Whoever has edited it since has left their own name there.
        with suppress(BadZipFile, KeyError), ZipFile(path) as parts:
            return f"lastModifiedBy>{GENERATOR}<".encode() in parts.read("docProps/core.xml")
        return False
    with path.open("rb") as file:
        head = file.read(_SEARCHED_BYTES)
        # A PDF has its metadata near the end.
        file.seek(max(path.stat().st_size - _SEARCHED_BYTES, 0))
        return GENERATOR.encode() in head + file.read()
