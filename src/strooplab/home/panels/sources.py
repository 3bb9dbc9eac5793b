"""What can be analysed: files that were dropped, and what the page has collected itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from strooplab.app.study.roll import sessions_of
from strooplab.errors import failure
from strooplab.home.actions import Home
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, latest_first
from strooplab.home.panels.protocols import on_offer, study_store
from strooplab.store.sessions import Store


@dataclass(frozen=True)
class TrialSource:
    kind: str  # drop, study, class, collected, games or folder
    name: str
    base: Path  # messages and the report name its files from this folder on
    paths: tuple[Path, ...]

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def folder(self) -> Path:
        return self.paths[0] if self.paths[0].is_dir() else self.paths[0].parent

    def listing(self) -> Json:
        changed = datetime.fromtimestamp(max(path.stat().st_mtime for path in self.paths))
        when = changed.astimezone().isoformat()
        return {"key": self.key, "kind": self.kind, "name": self.name, "changed": when}


def saved_sources(folder: HomeFolder) -> Iterator[TrialSource]:
    in_studies, root = set[Path](), Store(folder.root)
    for name in on_offer(folder):
        store = study_store(folder, name, root)
        if paths := tuple(session.path for session in sessions_of(store, name)):
            in_studies.update(paths)
            yield TrialSource("study", name, store.folder, paths)
    yield from (each for each in open_to_results(folder) if has_trials(each.paths[0]))
    if has_trials(folder.games):
        yield TrialSource("games", folder.games.name, folder.root, (folder.games,))
    # What commands have saved here.
    for place in sorted(folder.root.glob("[!.]*")):
        if place != folder.games and has_trials(place):
            yield TrialSource("folder", place.name, folder.root, (place,))
    if loose := tuple(
        s.path for s in root.sessions() if s.record.title and s.path not in in_studies
    ):
        yield TrialSource("folder", ".", folder.root, loose)


def open_to_results(folder: HomeFolder) -> Iterator[TrialSource]:
    """The folders that handed-in results can join."""
    for kind, parent in (("collected", folder.collected), ("class", folder.classes)):
        for place in latest_first(parent):
            yield TrialSource(kind, place.name, parent, (place,))


def has_trials(folder: Path) -> bool:
    return Store(folder).has_trials()


def source_named(home: Home, key: str) -> TrialSource:
    kind, _, name = key.partition(":")
    if kind == "drop":
        return _dropped(home.drops.get(name).folder)
    if found := next((each for each in saved_sources(home.folder) if each.key == key), None):
        return found
    raise failure("home.gone")


def _dropped(folder: Path) -> TrialSource:
    """Several files are read as a folder is, so that a stray one among them does no harm."""
    first, *more = sorted(folder.iterdir()) or [folder]
    if more or first == folder:
        return TrialSource("drop", folder.name, folder.parent, (folder,))
    return TrialSource("drop", first.stem, folder, (first,))
