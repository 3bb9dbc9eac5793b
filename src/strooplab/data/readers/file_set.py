"""The files of one reading: which could not be read, and what the user is told of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from strooplab.data.readers.across import neighbours
from strooplab.data.readers.core.discovery import FoundFile, printable
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import (
    Ambiguous,
    Caution,
    NotData,
    Refusal,
    Remedy,
    advised,
    first_few,
    kind_of,
)
from strooplab.data.readers.suggesting import OptionTester
from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import Message, Text, about, joined, message

_MOST_TRIED = 20  # kinds of warning whose remedies are tried, and so suggested


@dataclass
class FileSet:
    """The files of one reading, with its options, and the files that failed or held no trials."""

    by_label: Mapping[str, FoundFile]
    options: ReadOptions
    warnings: list[Text]
    failed: list[tuple[FoundFile, StrooplabError]] = field(default_factory=list)
    passed_over: dict[str, Text] = field(default_factory=dict)  # file -> why

    def fail(self, file: FoundFile, error: StrooplabError) -> None:
        if isinstance(error, NotData):
            self.passed_over[file.label] = error.message
        else:
            self.failed.append((file, error.with_traceback(None)))

    def notes(self, chunks: Sequence[FileTrials]) -> tuple[list[Message], list[Message]]:
        """The notes, and warnings of filters that changed nothing."""
        described: dict[Text, list[str]] = defaultdict(list)
        left_out: Counter[Text] = Counter()
        for chunk in chunks:
            described[chunk.description] += chunk.files
            left_out.update(chunk.left_out)
        notes = [about(first_few(files, 3), text) for text, files in described.items() if text]
        counts = [
            message("reading.rows.some", count=n, why=why) for why, n in left_out.items() if n
        ]
        if counts:
            notes.append(message("reading.rows.left_out", reasons=joined(counts, "; ")))
        if self.passed_over:
            notes.append(message("reading.file.passed_over", count=len(self.passed_over)))
        return notes, [
            message("reading.rows.none_left_out", why=why) for why, n in left_out.items() if not n
        ]

    def tried(self, label: str, remedies: Sequence[Remedy], cause: Text = "") -> tuple[Remedy, ...]:
        if not remedies:  # then there may be no file to try them on
            return ()
        return OptionTester(self.by_label[label], self.options).working(remedies, cause)


def folded(remarks: Iterable[tuple[str, Text]]) -> list[Message]:
    """Each kind of remark once, in the words of its first files, and then the other files."""
    kinds: dict[str, dict[Text, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file, text in remarks:
        kinds[kind_of(text)][text].append(file)
    lines = []
    for texts in kinds.values():
        (text, files), *rest = texts.items()
        others = dict.fromkeys(file for _, more in rest for file in more if file not in files)
        likewise = message("reading.file.likewise", files=first_few(others, 3)) if others else ""
        lines.append(about(first_few(dict.fromkeys(files), 3), joined([text, likewise])))
    return lines


def judge_failures(
    files: FileSet, chunks: Sequence[FileTrials], places: Sequence[Path]
) -> list[Caution]:
    """Add the warnings about single files, or stop at a file that cannot just be left out.

    Returns the first of each kind of warning, with its remedies.
    """
    imported = [label for chunk in chunks if len(chunk) and not chunk.ours for label in chunk.files]
    undecided = [file for file, error in files.failed if isinstance(error, Ambiguous)]
    neighbours.refuse_mixed_tasks(
        [*map(files.by_label.__getitem__, imported), *undecided], files.options
    )
    failures = list(_failures(files, files.by_label[imported[0]] if imported else None))
    firsts: dict[str, Caution] = {}
    remarks = []
    for chunk in chunks:
        file = chunk.files[0]  # a file that gets a warning is always read alone
        for text, remedies in chunk.warnings.items():
            # Trying takes time, so it is done for the first file with each kind of problem.
            if (kind := kind_of(text)) not in firsts:
                working = files.tried(file, remedies, text) if len(firsts) < _MOST_TRIED else ()
                firsts[kind] = Caution(text, working, file)
            remarks.append((file, advised(text, firsts[kind].remedies)))
    files.warnings += folded(remarks)
    if not any(map(len, chunks)):
        raise _nothing_read(files, chunks, places, failures)
    files.warnings += folded(
        (each.file, message("reading.file.left_out", why=advised(each.why, each.remedies)))
        for each in failures
    )
    kinds = {kind_of(each.why): each for each in reversed(failures)}
    return list(firsts.values()) + [
        Caution(message("reading.file.is_left_out", why=each.why), each.remedies, each.file)
        for each in kinds.values()
    ]


def _failures(files: FileSet, neighbour: FoundFile | None) -> Iterator[Refusal]:
    """Why each file is left out, with the remedies that work. Raises if one must not be."""
    tried: dict[str, tuple[Sequence[Remedy], Text]] = {}
    for file, error in files.failed:
        refusal = error if isinstance(error, Refusal) else Refusal(error.message)
        doubt, kind = isinstance(error, Ambiguous), kind_of(refusal.why)
        if kind not in tried and (doubt or file.named or len(tried) < _MOST_TRIED):
            tester = OptionTester(file, files.options, neighbour)
            found = tester.working(refusal.remedies, refusal.why)
            tried[kind] = found, "" if found else tester.obstacle
        remedies, obstacle = tried.get(kind, ((), ""))
        why, rows = joined([refusal.why, obstacle]), refusal.first_rows
        own = type(refusal)(why, *remedies, file=file.label, first_rows=rows)
        # A question that no option can answer without spoiling the other files is not asked.
        if (doubt and remedies) or file.named or files.options.strict:
            raise own
        yield own


def _nothing_read(
    files: FileSet, chunks: Sequence[FileTrials], places: Sequence[Path], failures: list[Refusal]
) -> StrooplabError:
    where = first_few((Path(printable(place)) for place in places), 3)
    remedies = next((each.remedies for each in failures if each.remedies), ())
    # The failure that an option can mend comes last, since its remedies end the message.
    ordered = sorted(failures, key=lambda each: each.remedies == remedies)
    reasons: list[Text] = [n for n in files.notes(chunks)[0] if n.key == "reading.rows.left_out"]
    reasons += files.warnings[:4] + folded((each.file, each.why) for each in ordered)[-5:]
    if not reasons:
        reasons += [about(file, why) for file, why in files.passed_over.items()][:5]
    if not reasons:
        return failure("reading.file.none", where=where)
    rows = next((each.first_rows for each in failures if each.first_rows), ())
    said = joined([message("reading.file.none_readable", where=where), *reasons], "\n")
    return Refusal(said, *remedies, first_rows=rows)
