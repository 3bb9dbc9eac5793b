"""What the user is told of a reading: notes, warnings, and why files were left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.problems import NotData, first_few
from strooplab.errors import StrooplabError
from strooplab.text.english import counted

# What differs between two warnings of one kind: cited cells, files and numbers.
_PARTICULARS = re.compile(
    r"(?<=time: ).*|(?<=trials of ).*(?=, which)|(?<=trial of ).*(?=, which)|(?<=copy of ).*"
    r"|(?<=times as ).*(?=Both)|^'.*?'(?= has the very)|( and)? ?\d[\d,. ]*(more)?|s\b"
)


@dataclass
class ReadLog:
    """What became of the files that gave no trials."""

    warnings: list[str]
    failed: list[tuple[FoundFile, StrooplabError]] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # file -> why
    copies: dict[str, str] = field(default_factory=dict)  # file -> its original

    def fail(self, file: FoundFile, error: StrooplabError) -> None:
        if isinstance(error, NotData):
            self.passed_over[file.label] = str(error)
        else:
            self.failed.append((file, error.with_traceback(None)))

    def copy_warnings(self) -> list[str]:
        return folded(
            ([file], f"it is a copy of {original}, and is counted once.")
            for file, original in self.copies.items()
            if original not in self.passed_over
        )

    def notes(self, chunks: Sequence[FileTrials]) -> tuple[list[str], list[str]]:
        """The notes, and warnings of filters that changed nothing."""
        about: dict[str, list[str]] = defaultdict(list)
        left_out: Counter[str] = Counter()
        for chunk in chunks:
            about[chunk.description] += chunk.files
            left_out.update(chunk.left_out)
        notes = [f"{first_few(files, 3)}: {text}" for text, files in about.items() if text]
        if reasons := [f"{counted(n, 'row')} {why}" for why, n in left_out.items() if n]:
            notes.append(f"Left out: {'; '.join(reasons)}.")
        if self.passed_over:
            notes.append(f"Passed over {counted(len(self.passed_over), 'file')} with no trials.")
        return notes, [f"No row was left out {why}." for why, n in left_out.items() if not n]


def kind_of(text: str) -> str:
    """What a warning has in common with others of its kind."""
    return _PARTICULARS.sub("", text)


def folded(remarks: Iterable[tuple[Sequence[str], str]]) -> list[str]:
    """Each kind of remark once, in the words of its first files, and then the other files."""
    kinds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for files, text in remarks:
        kinds[kind_of(text)][text] += files
    lines = []
    for texts in kinds.values():
        (text, files), *rest = texts.items()
        others = dict.fromkeys(file for _, more in rest for file in more)
        likewise = f" Likewise: {first_few(others, 3)}." if others else ""
        lines.append(f"{first_few(dict.fromkeys(files), 3)}: {text}{likewise}")
    return lines
