"""Take a copy of a protocol with the files that it names, from a heap of files."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from strooplab.app.options.study_choice import StudyChoice
from strooplab.errors import StrooplabError, failure
from strooplab.store.settings.protocol import FILE_KEYS
from strooplab.store.settings.toml_file import read_toml
from strooplab.text.messages import listed, message


@dataclass(frozen=True, kw_only=True)
class AdoptRequest:
    protocol: Path
    beside: Sequence[Path]  # among which its item tables, variants and font are looked for
    out: Path  # a new folder


class FilesMissing(StrooplabError):
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        super().__init__(message("sessions.adoption.needs", names=listed(names, 200, "comma")))


def protocols_among(files: Sequence[Path]) -> list[Path]:
    """The TOML files that no other one names as its variant."""
    tomls = [path for path in files if path.name.lower().endswith((".toml", ".toml.txt"))]
    named = {PureWindowsPath(name).name for path in tomls for name in _named_files(path)}
    return [path for path in tomls if path.name not in named]


def adopt(request: AdoptRequest) -> Path:
    """The copy, which has been loaded and checked."""
    stem = request.protocol.name[: request.protocol.name.lower().rindex(".toml")]
    copy = request.out / f"{stem}.toml"
    sources, missing = {copy: request.protocol}, []
    for name in dict.fromkeys(_named_files(request.protocol)):
        if source := _found(name, request):
            sources[request.out / name] = source
        else:
            missing.append(name)
    if missing:
        raise FilesMissing(missing)
    for path, source in sources.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, path)
    StudyChoice(str(copy)).load()
    return copy


def _named_files(protocol: Path) -> Iterator[str]:
    """Whatever else is wrong with the protocol is told when it is loaded."""
    content = read_toml(protocol)
    parts = content.get("part")
    names = [content.get("font")]
    for part in parts if isinstance(parts, list) else ():
        if isinstance(part, dict):
            names += map(part.get, FILE_KEYS)
            names += (
                [part.get("variant")] if str(part.get("variant")).lower().endswith(".toml") else []
            )
    yield from (name for name in names if name and isinstance(name, str))


def _found(name: str, request: AdoptRequest) -> Path | None:
    """A file that was chosen by itself has lost its folder, so its bare name must do."""
    wanted = PureWindowsPath(name)
    if wanted.anchor or ".." in wanted.parts:
        raise failure("sessions.adoption.outside", name=name)
    if (in_place := request.protocol.parent / PurePosixPath(*wanted.parts)) in request.beside:
        return in_place
    alike = [path for path in request.beside if path.name.casefold() == wanted.name.casefold()]
    if len({path.read_bytes() for path in alike}) > 1:
        raise failure("sessions.adoption.several", name=wanted.name)
    return alike[0] if alike else None
