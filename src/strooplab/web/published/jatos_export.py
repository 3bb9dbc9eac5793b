"""Puts sessions together from the lines that page/sending.js has sent to JATOS.

A line is a JSON object with `strooplab` (the format, 1), the session's `id`, a `list` of the result
and the `key` within it, and the `value` that belongs there. So lines can come twice, in any order
and in several files, as they do after retries and reloads, and in each form of JATOS's exports.
"""

import json
import mmap
import pickle
import re
import sqlite3
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO, Annotated, Any, Literal

from pydantic import Field, JsonValue, ValidationError

from strooplab.data.readers.core.archives import DAMAGE
from strooplab.errors import failure
from strooplab.text.messages import Message, Text, message
from strooplab.web.common.guards import Upload
from strooplab.web.published.codes import MOST_UNPACKED_BYTES
from strooplab.web.published.result import Count, Token, TrialColumns

MARK = b'{"strooplab":'
_FORMAT, _OPENING_BYTES = 1, 1000
# JATOS's documentation has an underscore in a run's folder, and its exports have a hyphen.
_BESIDE = re.compile(r"/comp[-_]result_\d+/|metadata[^/]*\.json$")


class _Line(Upload):
    strooplab: Literal[1]
    id: Token
    list: Literal["facts", "answers", "steps", "resumes", "trials", "whole"]
    key: Count | Annotated[str, Field(max_length=100)]
    value: JsonValue


def is_beside_results(place: Path) -> bool:
    """Whether the file is one of an export's, which need not hold anything of ours."""
    return bool(_BESIDE.search(place.as_posix()))


def is_export(path: Path) -> bool:
    """Whether the file is an archive or a text from JATOS with a result that begins like ours."""
    with suppress(*DAMAGE):
        if not zipfile.is_zipfile(path):
            with path.open("rb") as file:
                return MARK in file.read(_OPENING_BYTES)
        with zipfile.ZipFile(path) as packed:
            names = (name for name in packed.namelist() if name.endswith("/data.txt"))
            return any(MARK in packed.open(name).read(_OPENING_BYTES) for name in names)
    return False


def holds_sent_lines(file: IO[bytes]) -> bool:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(MARK) >= 0


def lines_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.readline, MOST_UNPACKED_BYTES), b"")


@dataclass(frozen=True)
class SentSession:
    file: Path | Text  # the first that has any of it
    lists: dict[str, dict[Any, Any]] | None  # None if it is too large to be read

    @property
    def participant(self) -> str:
        start = self.lists["facts"].get("start") if self.lists else None
        return str(start.get("participant", "")) if isinstance(start, dict) else ""

    def unpacked(self) -> bytes:
        """The result's JSON, as its code would have it. The message of a refusal says why not."""
        if self.lists is None:
            raise failure("published.too_large")
        try:
            return json.dumps(_result(self.lists)).encode()
        except LookupError:
            raise failure("published.lines_missing") from None
        except (TypeError, ValueError):
            raise failure("published.other_study") from None


def _result(lists: dict[str, dict[Any, Any]]) -> dict[str, Any]:
    def in_order(name: str, count: int | None = None) -> list[Any]:
        return [lists[name][i] for i in range(len(lists[name]) if count is None else count)]

    facts = dict(lists["facts"])
    start, trials = facts.pop("start"), in_order("trials", facts.pop("total", None))
    blocks = [(*block, len(list(own))) for block, own in groupby(t["block"] for t in trials)]
    return {
        **start,
        **facts,
        **({"answers": lists["answers"]} if lists["answers"] else {}),
        "steps": in_order("steps"),
        "resumes": in_order("resumes"),
        "blocks": [(part, phase, size) for _, part, phase, _, size in blocks],
        "cut": [nth for nth, _, _, is_timed, _ in blocks if is_timed and nth not in lists["whole"]],
        "trials": {name: [trial[name] for trial in trials] for name in TrialColumns.model_fields},
    }


class SentLines:
    """Lines wait here, on disk, until all files have been read."""

    def __init__(self) -> None:
        self.count, self._last = 0, ""
        self._table = sqlite3.connect("")  # a private file, which SQLite deletes by itself
        self._table.execute("create table sessions (id primary key, file)")
        self._table.execute("create table lines (id, list, key, line, unique (id, list, key))")

    def add(self, text: bytes, file: Path | Text) -> Message | None:
        """Takes a line that has the MARK. Returns its fault, if it has one."""
        own, run = text[text.index(MARK) :], self._table.execute
        try:
            line = _Line.model_validate_json(own)
        except ValidationError:
            found = re.match(rb"\d{1,3}", own.removeprefix(MARK))
            is_newer = found and int(found[0]) > _FORMAT
            return message("published.newer" if is_newer else "published.changed")
        if line.id != self._last:
            run("insert or ignore into sessions values (?, ?)", (line.id, pickle.dumps(file)))
        # A browser that crashed may have forgotten a trial, and run it again. The later counts.
        run("replace into lines values (?, ?, ?, ?)", (line.id, line.list, line.key, own))
        self.count, self._last = self.count + 1, line.id
        return None

    def sessions(self) -> Iterator[SentSession]:
        run = self._table.execute
        for session, file in run("select id, file from sessions order by rowid"):
            (size,) = run("select sum(length(line)) from lines where id = ?", [session]).fetchone()
            lists: dict[str, dict[Any, Any]] = defaultdict(dict)
            query = "select list, key, line from lines where id = ? order by rowid"
            for name, key, line in run(query, [session]) if size <= MOST_UNPACKED_BYTES else ():
                lists[name][key] = json.loads(line)["value"]
            yield SentSession(pickle.loads(file), lists or None)

    def close(self) -> None:
        self._table.close()
