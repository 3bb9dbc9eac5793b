"""Finds published pages on disk, and reads the study that each holds."""

import base64
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from strooplab.web.common.scenes import Json
from strooplab.web.published.site import is_ours

_MOST_BYTES = 200_000_000  # of a page, and of its study once unpacked


def is_page(path: Path) -> bool:
    with suppress(OSError):
        return path.suffix.lower() in (".html", ".htm") and path.is_file() and is_ours(path)
    return False


def studies_in(places: Iterable[Path]) -> Iterator[Json]:
    """As `site.study_json` wrote them. A place is a page, or a folder with pages in it."""
    for place in places:
        for path in filter(is_page, sorted(place.rglob("*.htm*")) if place.is_dir() else [place]):
            if (about := path.stat()).st_size <= _MOST_BYTES and (
                study := _study(path.absolute(), about.st_mtime_ns)
            ):
                yield study


@lru_cache(maxsize=32)
def _study(path: Path, _changed: int) -> Json | None:
    with suppress(OSError, ValueError, TypeError, zlib.error):
        if found := re.search(rb'id="packed-study">([^<]*)', path.read_bytes()):
            packed = base64.b64decode(found[1])
            study = json.loads(zlib.decompressobj(wbits=31).decompress(packed, _MOST_BYTES))
            return dict(study) if {"id", "stored", "deals", "displays"} <= set(study) else None
    return None
