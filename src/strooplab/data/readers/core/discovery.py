"""Finds the files that may hold trials, among the paths that the user gave."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from strooplab.data.readers.core import archives
from strooplab.errors import StrooplabError, failure
from strooplab.store.diary import edits
from strooplab.store.register import DECISIONS
from strooplab.store.sessions import KEEP_APART
from strooplab.text.messages import Text, about, message

MOST_FILES = 200_000
MOST_BYTES = 2_000_000_000
_ENDINGS = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson"),
    *(".xpd", ".iqdat", ".xlsx", ".xlsm"),
)
# A folder often holds these beside the raw files, as what was made of them, or as other data.
_SECOND_CHOICES = (".xls", ".ods", ".sav", ".zsav", ".dta", ".rda", ".rdata", ".rds", ".mat")
_ARCHIVES = (".zip", ".jrzip")  # JATOS exports its results under the second
_BIDS_TRIALS = ("_events.tsv", "_beh.tsv")
_COMPANIONS = (".json", ".corrections.json")
_BIDS_LISTS = ("_sessions.tsv", "_scans.tsv", "_channels.tsv", "_electrodes.tsv")
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__")
_MACHINE_CHECK = re.compile(r"machine-check_\d+\.json")  # `check` saves it beside the sessions


@dataclass(frozen=True)
class FoundFile:
    path: Path  # as the user knows it; for a packed file, the archive's path and then its own
    named: bool  # the user named this very file, and not just its folder
    person: str = ""  # the participant to assume if the file's contents name none
    unpacked: Path | None = None  # where a packed file lies while it is being read
    base: Path | None = None  # the folder from which its label begins

    @cached_property
    def label(self) -> str:
        return self.named_from_base(self.path)

    def named_from_base(self, path: Path) -> str:
        return printable(path.relative_to(self.base) if self.base else path)

    @cached_property
    def plain_path(self) -> Path:
        """The path without the ending .gz."""
        return _plain(self.path)

    @cached_property
    def home(self) -> Path:
        """The path beside which the session's JSON file and corrections lie."""
        return _plain(self.unpacked) if self.unpacked else self.plain_path

    @property
    def is_second_choice(self) -> bool:
        return not self.named and self.plain_path.suffix.lower() in _SECOND_CHOICES

    def read(self) -> bytes:
        path = self.unpacked or self.path
        try:
            if path.stat().st_size > MOST_BYTES:
                raise failure("reading.file.too_large", gigabytes=MOST_BYTES / 1e9)
            return archives.unpacked(path.read_bytes())
        except OSError as error:
            if path.is_symlink() and not path.exists():
                raise failure("reading.file.dangling", target=_named(path.readlink())) from None
            raise failure("reading.file.unopened", error=error.strerror) from None


def _plain(path: Path) -> Path:
    return path if (name := _without_gz(path.name)) == path.name else path.with_name(name)


def _without_gz(name: str) -> str:
    return name[:-3] if name.lower().endswith(".gz") and name[3:] else name


def printable(path: Path | str) -> str:
    """A name as valid text, even where the system's encoding is not the name's."""
    return os.fsencode(path).decode(errors="replace")


def _named(path: Path | str) -> Path:
    """For a message. It stays a path, so that the start page can shorten it."""
    return Path(printable(path))


def find(
    paths: Iterable[Path], scratch: archives.Scratch | None = None
) -> tuple[list[FoundFile], list[Text]]:
    """The files at or under these paths, each listed once, and any warnings for the user.

    Only with a `scratch` folder are zip archives opened and packed files in folders listed.
    """
    found: dict[Path, FoundFile] = {}
    warnings: list[Text] = []
    again = 0
    for path in paths:
        if not os.path.lexists(path):
            raise failure("reading.file.missing", path=_named(path))
        if _is_special(path):
            raise failure("reading.file.special", path=_named(path))
        listed = _search(path, warnings) if path.is_dir() else [FoundFile(path, named=True)]
        for file in _opened(listed, scratch, warnings):
            place = file.path.absolute()
            again += place in found
            if file.named or place not in found:
                found[place] = file
            if len(found) > MOST_FILES:
                raise failure("reading.file.too_many", most_files=MOST_FILES)
    if again:
        warnings.append(message("reading.file.given_twice", count=again))
    return _with_people(list(found.values())), warnings


def _is_special(path: Path) -> bool:
    """A device or a pipe, from which reading may never end."""
    return not path.is_file() and not path.is_dir() and path.exists()


def _opened(
    files: Iterable[FoundFile], scratch: archives.Scratch | None, warnings: list[Text]
) -> Iterator[FoundFile]:
    """The files, with each zip archive replaced by those in it."""
    for file in files:
        if not file.path.name.lower().endswith((*_ARCHIVES, ".gz")):
            yield file
        elif scratch is None:
            yield from ([file] if file.named else [])
        else:
            try:
                yield from _contents(file, scratch, warnings)
            except StrooplabError as error:
                if file.named:
                    raise StrooplabError(about(_named(file.path), error.message)) from None
                why = message("reading.file.left_out", why=error.message)
                warnings.append(about(_named(file.path), why))


def _contents(file: FoundFile, scratch: archives.Scratch, warnings: list[Text]) -> list[FoundFile]:
    if file.path.suffix.lower() == ".gz":
        return [_with_companions(file, scratch)]
    folder = root = scratch.unzip(file.path, _worth_unpacking)
    # Zipping a folder puts it at the top of the archive, and naming the archive names that folder.
    while file.named and len(inside := list(root.iterdir())) == 1 and inside[0].is_dir():
        root = inside[0]
    members = []
    for member in _search(root, warnings, named=file.named):
        path = file.path / member.path.relative_to(folder)
        if path.suffix.lower() == ".zip":
            warnings.append(message("reading.file.nested_archive", path=_named(path)))
        else:
            stored = _with_companions(member, scratch).unpacked if path.suffix == ".gz" else None
            members.append(FoundFile(path, named=False, unpacked=stored or member.path))
    return members


def _with_companions(file: FoundFile, scratch: archives.Scratch) -> FoundFile:
    """A gzipped file. If its JSON file or corrections are gzipped too, all are unpacked."""
    beside = [file.plain_path.with_suffix(ending) for ending in _COMPANIONS]
    packed = [path.with_name(f"{path.name}.gz") for path in beside]
    if file.path in packed or not any(path.is_file() for path in packed):
        return file
    folder = scratch.new_folder()
    for path in filter(Path.is_file, [file.path, *packed, *beside]):
        scratch.write(folder / _without_gz(path.name), FoundFile(path, named=False).read())
    return replace(file, unpacked=folder / file.plain_path.name)


def _worth_unpacking(name: str) -> bool:
    return name == KEEP_APART or name.endswith(DECISIONS) or _may_hold_trials(name)


def _search(root: Path, warnings: list[Text], named: bool = True) -> Iterator[FoundFile]:
    def complain(error: OSError) -> None:
        path = _named(error.filename)
        warnings.append(message("reading.file.folder_left_out", path=path, error=error.strerror))

    visited = set()
    for folder, folders, files in os.walk(root, onerror=complain, followlinks=True):
        here = Path(folder)
        if here.resolve() in visited:  # a link has led back to a folder that was searched
            folders.clear()
            continue
        visited.add(here.resolve())
        if KEEP_APART in files and not (named and here == root):
            folders.clear()
            continue
        if "dataset_description.json" in files and any(name[:4] == "sub-" for name in folders):
            folders.clear()
            if (named and here == root) or not is_bids_export(here):
                events = (path for path in here.glob("sub-*/**/*.tsv*") if _is_events(path))
                yield from _found(events)
            else:
                # Our own export repeats the trials beside it. Only its description is listed,
                # so that the export counts among the files that were passed over.
                yield FoundFile(here / "dataset_description.json", named=False)
            continue
        folders[:] = sorted((name for name in folders if not name.startswith(_HIDDEN)), key=_order)
        plain = {name: _without_gz(name) for name in files}
        stems = {name[:-4] for name in plain.values() if name.lower().endswith((".csv", ".tsv"))}
        # JSON beside a table of the same name describes that table.
        described = {stem + ending for stem in stems for ending in _COMPANIONS}
        # A name without an ending may be a link to a folder that has gone.
        yield from _found(
            here / name
            for name in files
            if plain[name] not in described and not name.endswith(edits.ENDING)
            if _may_hold_trials(name) or ("." not in name and not (here / name).exists())
        )


def _found(paths: Iterable[Path]) -> list[FoundFile]:
    return [FoundFile(p, named=False) for p in sorted(paths, key=_order) if not _is_special(p)]


def _may_hold_trials(name: str) -> bool:
    name = _without_gz(name)
    passed_over = name.startswith(_HIDDEN) or name.endswith(_BIDS_LISTS)
    wanted = name.lower().endswith((*_ENDINGS, *_SECOND_CHOICES, *_ARCHIVES))
    wanted |= bool(re.fullmatch(r"jatos_results_\d+", name))
    return wanted and not passed_over and not _MACHINE_CHECK.fullmatch(name)


def _is_events(path: Path) -> bool:
    return _without_gz(path.name).endswith(_BIDS_TRIALS) and not path.name.startswith(_HIDDEN)


def is_bids_export(folder: Path) -> bool:
    description = folder / "dataset_description.json"
    return description.is_file() and b'"Name": "strooplab"' in description.read_bytes()


def _order(name: Path | str) -> list[str]:
    """A sort key that puts P2 before P10, and a file before its copy `NAME (1)`."""
    stem, _, ending = str(name).rpartition(".")
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), stem or ending), str(name)]


def _with_people(files: list[FoundFile]) -> list[FoundFile]:
    """Set each file's `person` to its name, with its folders in front if others share that name."""
    namesakes: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for file in files:
        namesakes[file.plain_path.stem].add(file.path.parts[:-1])
    roots = {
        stem: os.path.commonpath([Path(*folder).absolute() for folder in folders])
        for stem, folders in namesakes.items()
        if len(folders) > 1
    }

    def person(path: Path) -> str:
        # JATOS has a folder for each run of a study, and in it one for each component.
        if run := re.search(r"(study_result_\d+)/comp[-_]result_\d+/[^/]+$", path.as_posix()):
            return run[1]
        if path.stem not in roots:
            return path.stem
        return path.absolute().relative_to(roots[path.stem]).with_suffix("").as_posix()

    return [replace(file, person=printable(person(file.plain_path))) for file in files]
