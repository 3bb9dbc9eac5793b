"""A page as a JATOS study archive: a ZIP file of the page's folder and the study's properties."""

import io
import json
import math
import re
import uuid
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from strooplab.experiments.design.study import Study
from strooplab.web.published.deals import Deals
from strooplab.web.published.site import GENERATOR, INDEX, public_study

SUFFIX = ".jzip"
MOST_RESULT_BYTES = 5_000_000  # unless the server's administrator has raised it
_IDLE_MINUTES = 20
_BYTES_PER_LINE = 400  # with a trial's answer and times, but without its stimulus
_LINKS = ("GeneralMultiple", "GeneralSingle", "PersonalMultiple", "PersonalSingle", "Jatos")


def idle_minutes(study: Study) -> int:
    """After so long without an answer, a person's place is given again."""
    longest = max((step.seconds for step in study.protocol.steps), default=0)
    return _IDLE_MINUTES + math.ceil(longest / 60)


def archive(study: Study, files: Mapping[str, bytes]) -> bytes:
    # JATOS refuses a study whose UUID another user has, so no two archives may share one.
    own = uuid.uuid4()
    folder = f"strooplab_{own.hex[:12]}"
    title = re.sub(r"[<>&\s]+", " ", study.protocol.title).strip()  # JATOS refuses HTML
    properties = {
        "uuid": str(own),
        "title": title or re.sub("[<>&]", "-", study.name)[:200],
        "description": f"Made by {GENERATOR}. Its exported results are for strooplab collect.",
        "groupStudy": False,
        "linearStudy": False,
        "allowPreview": False,
        "dirName": folder,
        "jsonData": json.dumps({"idle_minutes": idle_minutes(study)}),
        "componentList": [
            {
                "uuid": str(uuid.uuid4()),
                "title": "strooplab",
                "htmlFilePath": INDEX,
                "reloadable": True,
                "active": True,
            }
        ],
        "batchList": [
            {
                "uuid": str(uuid.uuid4()),
                "title": "Default",
                "active": True,
                "allowedWorkerTypes": _LINKS,
            }
        ],
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.comment = GENERATOR.encode()
        packed.mkdir(folder)
        for name, file in files.items():
            packed.writestr(f"{folder}/{name}", file)
        packed.writestr(f"{folder}.jas", json.dumps({"version": "3", "data": properties}))
    return content.getvalue()


def is_ours(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as packed:
        return packed.comment == GENERATOR.encode()
    return False


def result_bytes(deals: Deals) -> int:
    """The most that a session sends, if it needs all rounds of practice and outruns each clock."""
    sizes = [_BYTES_PER_LINE + len(json.dumps(each.stimulus_json())) for each in deals.displays]
    trials = max(sum(sizes[i] for block in deal.displays for i in block) for deal in deals.deals)
    questions = sum(len(step.questions) + 1 for step in deals.study.protocol.steps)
    return len(json.dumps(public_study(deals.study))) + trials + 2 * _BYTES_PER_LINE * questions
