"""Trials as JSON: jsPsych's array, a record per line, or several results one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from strooplab.data.readers.core import names
from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.problems import NotData, quoted
from strooplab.errors import failure
from strooplab.text.messages import message

RESULT = "result_id"  # a column that tells the results in one file apart
_GAP = re.compile(r"[\s,]*")


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*[\[{\]]|\{\s*["}])', text[:1000]))


def text_within(text: str) -> str | None:
    """The text in a file that is one JSON string, as a server saves a table that it was sent."""
    if not text.startswith('"') or text.find("\n") not in (-1, len(text) - 1):
        return None
    try:
        inner: str = json.loads(text)
    except ValueError:
        return None
    return re.sub(r"\r\n?", "\n", inner.encode(errors="replace").decode())


def unfolded(table: CellTable) -> CellTable:
    """The trials of a survey's export, such as Qualtrics's, which has each person's in one cell."""
    if any(map(names.time_in, table.names)):
        return table
    packed = [n for n in table.names if any(t.startswith('[{"') for t in table[n].outline.values)]
    if not packed:
        return table
    records, lines = [], []
    for row, line in enumerate(table.lines.tolist()):
        shared = {name: table[name][row] for name in table.names if name not in packed}
        for name in (name for name in packed if table[name][row].startswith('[{"')):
            try:
                trials = list(_records(json.loads(table[name][row])))
            except (ValueError, RecursionError):
                table.warnings.append(message("reading.json.damaged_line", line=str(line)))
                continue
            task = {"task": name} if packed[1:] else {}
            records += [shared | task | trial for trial in trials]
            lines += [line] * len(trials)
    if not records:
        raise failure("reading.json.cut_cells", names=quoted(packed))
    layout = message("reading.layout.json_in", names=quoted(packed))
    result = CellTable.of_records(records, lines, layout, table.place)
    result.warnings = table.warnings
    return result


def read_json(text: str) -> CellTable:
    try:
        documents = list(_documents(text))
        described = len(documents) == 1 and isinstance(documents[0], dict)
        if described and ("format" in documents[0] or '"studyResults"' in text):  # ours, or JATOS's
            raise NotData(message("reading.json.record"))
        results = [list(_records(document)) for document in documents]
    except json.JSONDecodeError as error:
        raise failure("reading.json.invalid", line=str(error.lineno), error=error.msg) from None
    except (RecursionError, ValueError):
        raise failure("reading.json.too_deep") from None
    if sum(len(result) > 1 for result in results) > 1:
        results = [[each | {RESULT: str(n)} for each in own] for n, own in enumerate(results, 1)]
    records = [record for result in results for record in result]
    if len(records) < 2:
        raise NotData(message("reading.json.no_list"))
    return CellTable.of_records(records, range(1, len(records) + 1), "JSON", "record")


def _documents(text: str) -> Iterator[Any]:
    """JATOS writes one array per participant into a single file."""
    decoder, place = json.JSONDecoder(), 0
    while (gap := _GAP.match(text, place)) and gap.end() < len(text):
        document, place = decoder.raw_decode(text, gap.end())
        yield document


def _records(value: Any) -> Iterator[dict[str, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item)
    elif isinstance(value, dict):
        flat = _flat(value)
        inner = _trials_within(value)
        if inner is None:
            yield flat
        else:
            shared = {name: text for name, text in flat.items() if not text.startswith("[")}
            yield from (shared | record for record in _records(inner))


def _trials_within(record: dict[str, Any]) -> list[Any] | None:
    """The list that a wrapper such as {"subject": 1, "trials": [...]} holds."""
    if "rt" in record or "trial_type" in record:
        return None
    lists: list[Any] = [
        json.loads(value) if isinstance(value, str) and is_json(value) else value
        for value in record.values()
        if isinstance(value, list) or (isinstance(value, str) and value.startswith('[{"'))
    ]
    nested = [list(items) for items in lists if items and isinstance(items[0], dict)]
    return max(nested, key=len, default=None)


def _flat(record: dict[str, Any]) -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            prefix = "" if name in ("data", "trialdata") else f"{name}."
            flat |= {f"{prefix}{inner}": text for inner, text in _flat(value).items()}
        elif isinstance(value, str) and not value.startswith('[{"'):
            # JSON can spell half of a character, which no other encoding can hold.
            flat[name] = value.encode(errors="replace").decode()
        elif not isinstance(value, str):
            flat[name] = "" if value is None else json.dumps(value)
    return flat
