"""Decides what becomes of the files that could not be read, and words the files' warnings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.data.readers.across import neighbours
from strooplab.data.readers.core.discovery import FoundFile, printable
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import (
    Ambiguous,
    Caution,
    Refusal,
    Remedy,
    advised,
    first_few,
    kind_of,
)
from strooplab.data.readers.read_log import ReadLog, folded
from strooplab.data.readers.suggesting import OptionTester
from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import Text, about, joined, message

_MOST_TRIED = 20  # kinds of warning whose remedies are tried, and so suggested


@dataclass(frozen=True)
class FileSet:
    """The files of one reading, and the options with which they are read."""

    by_label: Mapping[str, FoundFile]
    ranks: Mapping[str, tuple[bool, bool, bool]]  # the signs that each is a copy
    options: ReadOptions

    def tried(self, label: str, remedies: Sequence[Remedy], cause: Text = "") -> list[Remedy]:
        if not remedies:
            return []
        return OptionTester(self.by_label[label], self.options).working(remedies, cause)


def judge_failures(
    files: FileSet, chunks: Sequence[FileTrials], log: ReadLog, places: Sequence[Path]
) -> list[Caution]:
    """Add the warnings about single files, or stop at a file that cannot just be left out.

    Returns the first of each kind of warning, with its remedies.
    """
    imported = [label for chunk in chunks if len(chunk) and not chunk.ours for label in chunk.files]
    undecided = [file for file, error in log.failed if isinstance(error, Ambiguous)]
    neighbours.refuse_mixed_tasks(
        [*map(files.by_label.__getitem__, imported), *undecided], files.options
    )
    failures = list(_failures(files, log, files.by_label[imported[0]] if imported else None))
    tried: dict[str, list[Remedy]] = {}
    remarks: list[tuple[Sequence[str], Text]] = []
    cautions = []
    for chunk in chunks:
        for text in chunk.warnings:
            # Trying takes time, so it is done for the first file with each kind of problem.
            if (kind := kind_of(text)) not in tried:
                remedies = chunk.remedies.get(text, ()) if len(tried) < _MOST_TRIED else ()
                tried[kind] = files.tried(chunk.files[0], remedies, text)
                cautions.append(Caution(text, tuple(tried[kind]), chunk.files[0]))
            remarks.append((chunk.files, advised(text, tried[kind])))
    log.warnings += folded(remarks)
    if not any(map(len, chunks)):
        raise _nothing_read(places, chunks, log, failures)
    log.warnings += folded(
        ([each.file], message("reading.file.left_out", why=advised(each.why, each.remedies)))
        for each in failures
    )
    for each in {kind_of(each.why): each for each in reversed(failures)}.values():
        cautions.append(
            Caution(message("reading.file.is_left_out", why=each.why), each.remedies, each.file)
        )
    return cautions


def _failures(files: FileSet, log: ReadLog, neighbour: FoundFile | None) -> Iterator[Refusal]:
    """Why each file is left out, with the remedies that work. Raises if one must not be."""
    tried: dict[str, tuple[list[Remedy], Text]] = {}
    for file, error in log.failed:
        refusal = error if isinstance(error, Refusal) else Refusal(error.message)
        doubt, kind = isinstance(error, Ambiguous), kind_of(refusal.why)
        if kind not in tried and (doubt or file.named or len(tried) < _MOST_TRIED):
            tester = OptionTester(file, files.options, neighbour)
            found = tester.working(refusal.remedies, refusal.why)
            tried[kind] = found, "" if found else tester.obstacle
        remedies, obstacle = tried.get(kind, ([], ""))
        why, rows = joined([refusal.why, obstacle]), refusal.first_rows
        own = type(refusal)(why, *remedies, file=file.label, first_rows=rows)
        # A question that no option can answer without spoiling the other files is not asked.
        if (doubt and remedies) or file.named or files.options.strict:
            raise own
        yield own


def _nothing_read(
    places: Sequence[Path],
    chunks: Sequence[FileTrials],
    log: ReadLog,
    failures: Sequence[Refusal],
) -> StrooplabError:
    where = first_few((Path(printable(place)) for place in places), 3)
    remedies = next((each.remedies for each in failures if each.remedies), ())
    # The failure that an option can mend comes last, since its remedies end the message.
    ordered = sorted(failures, key=lambda each: each.remedies == remedies)
    reasons: list[Text] = [
        note for note in log.notes(chunks)[0] if note.key == "reading.rows.left_out"
    ]
    reasons += log.warnings[:4] + folded(([each.file], each.why) for each in ordered)[-5:]
    if not reasons:
        reasons += [about(file, why) for file, why in log.passed_over.items()][:5]
    if not reasons:
        return failure("reading.file.none", where=where)
    rows = next((each.first_rows for each in failures if each.first_rows), ())
    said = joined([message("reading.file.none_readable", where=where), *reasons], "\n")
    return Refusal(said, *remedies, first_rows=rows)
