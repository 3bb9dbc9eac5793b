"""What the user is told of a reading: notes, warnings, and why files were left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.problems import NotData, first_few, kind_of
from strooplab.errors import StrooplabError
from strooplab.text.messages import Message, Text, about, joined, message


@dataclass
class ReadLog:
    """The warnings of one reading, and the files that failed or held no trials."""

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


def folded(remarks: Iterable[tuple[Sequence[str], Text]]) -> list[Message]:
    """Each kind of remark once, in the words of its first files, and then the other files."""
    kinds: dict[str, dict[Text, list[str]]] = defaultdict(lambda: defaultdict(list))
    for files, text in remarks:
        kinds[kind_of(text)][text] += files
    lines = []
    for texts in kinds.values():
        (text, files), *rest = texts.items()
        others = dict.fromkeys(file for _, more in rest for file in more if file not in files)
        likewise = message("reading.file.likewise", files=first_few(others, 3)) if others else ""
        lines.append(about(first_few(dict.fromkeys(files), 3), joined([text, likewise])))
    return lines
