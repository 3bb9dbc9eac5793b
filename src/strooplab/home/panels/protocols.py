"""The protocols on offer, and where each study's sessions are."""

import shutil
from contextlib import suppress
from pathlib import Path

from strooplab.app.study.adoption import AdoptRequest, FilesMissing, adopt, protocols_among
from strooplab.app.study.roll import sessions_of
from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design.study import ready_protocols
from strooplab.experiments.design.variants import load_variant, variant_names
from strooplab.home.actions import Home, ShortText
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, kept_apart
from strooplab.store.sessions import Store
from strooplab.store.settings.toml_file import read_toml
from strooplab.store.writer import file_part
from strooplab.web.common.guards import Upload

_NO_STUDIES = ("classroom", "daily", "demo")  # ready protocols that other panels run


class ProtocolForm(Upload):
    drop: ShortText
    name: ShortText = ""  # which one, if there are several
    replace: bool = False


def conflict_tasks() -> list[str]:
    """The variants, without the two plain reactions that belong to the daily test."""
    return [name for name in variant_names() if load_variant(name).game != "simple"]


def own_protocols(folder: HomeFolder) -> dict[str, Path]:
    """Those that lie in the folder itself, and the copies of those that were chosen."""
    paths = [*sorted(folder.root.glob("*.toml")), *sorted(folder.protocols.glob("*/*.toml"))]
    return {path.stem: path for path in paths if _is_protocol(path, folder)}


def _is_protocol(path: Path, folder: HomeFolder) -> bool:
    if path.parent != folder.root:
        return path.parent.name == file_part(path.stem)
    with suppress(StrooplabError):
        return "part" in read_toml(path)
    return False


def on_offer(folder: HomeFolder) -> dict[str, Path]:
    ready = {name: path for name, path in ready_protocols().items() if name not in _NO_STUDIES}
    return {**ready, **own_protocols(folder)}


def protocol_named(folder: HomeFolder, name: str) -> Path:
    if (path := on_offer(folder).get(name)) is None:
        raise failure("home.gone")
    return path


def study_store(folder: HomeFolder, name: str, root: Store | None = None) -> Store:
    """A study that was begun with `strooplab run` goes on where its sessions are, or were.

    Whoever asks for many studies passes the `root`, so that its files are read once.
    """
    root = root or Store(folder.root)
    own = Store(folder.studies / file_part(name))
    was_here = any(each.studies.get(name) for each in root.register().withdrawals)
    return root if sessions_of(root, name) or (was_here and not own.folder.exists()) else own


def add_protocol(home: Home, form: ProtocolForm) -> Json:
    """Answers with the study's name, or with what the page must ask first."""
    drop = home.drops.get(form.drop)
    files, draft = drop.paths(), drop.folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        found = [path for path in protocols_among(files) if form.name in ("", path.name)]
        if not found:
            raise failure("home.no_protocol")
        if len(names := sorted({path.name for path in found})) > 1:
            return {"several": names}
        copy = adopt(AdoptRequest(protocol=found[-1], beside=files, out=draft))
    except FilesMissing as error:
        return {"missing": error.names}
    return keep_protocol(home, copy, replace=form.replace)


def keep_protocol(home: Home, copy: Path, *, replace: bool) -> Json:
    """Moves the copy's folder among the user's protocols, unless the page must ask first."""
    name = copy.stem
    place = kept_apart(home.folder.protocols) / file_part(name)
    if other := next((n for n in on_offer(home.folder) if _clash(n, name)), None):
        raise failure("home.name_taken", name=other)
    begun = sessions_of(study_store(home.folder, name), name)
    if begun and not replace and _contents(place) != _contents(copy.parent):
        return {"begun": name}
    home.jobs.require_no_window()
    home.jobs.forget("audit")
    home.jobs.forget("preregister")
    if place.exists():
        shutil.rmtree(place)
    copy.parent.rename(place)
    return {"name": name}


def _clash(one: str, other: str) -> bool:
    """Whether two studies would share their folder, on any system."""
    return one != other and file_part(one).casefold() == file_part(other).casefold()


def _contents(folder: Path) -> dict[Path, bytes]:
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
