"""The files of one reading: their trials, which could not be read, and what the user is told."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from strooplab.data.readers.across import neighbours
from strooplab.data.readers.batching import Loaded, in_batches
from strooplab.data.readers.core.discovery import FoundFile, printable
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import Ambiguous, Caution, NotData, Refusal, Remedy
from strooplab.data.readers.formats.loading import load
from strooplab.data.readers.one_file import read_table
from strooplab.data.readers.suggesting import OptionTester
from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import Message, Quoted, Text, about, joined, listed, message

Progress = Callable[[int, int], None]
_MOST_TRIED = 20  # kinds of warning whose remedies are tried, and so suggested


@dataclass
class FileSet:
    by_label: Mapping[str, FoundFile]
    options: ReadOptions
    warnings: list[Text]
    chunks: list[FileTrials] = field(default_factory=list)
    failed: dict[str, StrooplabError] = field(default_factory=dict)  # by file
    passed_over: dict[str, Text] = field(default_factory=dict)  # why each holds no trials
    mendable: list[Caution] = field(default_factory=list)  # the first warning of each kind
    # By kind of warning: the remedies that work, and what stood in the way if none does.
    _tried: dict[str, tuple[Remedy, ...]] = field(default_factory=dict)
    _obstacles: dict[str, Text] = field(default_factory=dict)

    def read(self, columns: Collection[str] | None, progress: Progress | None) -> None:
        has_first_choice = False
        for item in in_batches(self._loaded(progress), self.options, columns):
            if isinstance(item, FileTrials):
                has_first_choice = True
                self.chunks.append(item)
            elif has_first_choice and item[0].is_second_choice:
                self.warnings.append(about(item[0].label, message("reading.file.second_choice")))
            else:
                with self._reading(file := item[0]):
                    table = load(*item, self.options)
                    self.chunks.append(read_table(file, table, self.options, columns))
                    has_first_choice |= not file.is_second_choice

    def _loaded(self, progress: Progress | None) -> Iterator[Loaded]:
        other_tasks = neighbours.of_other_tasks(list(self.by_label.values()))
        for done, file in enumerate(self.by_label.values(), 1):
            with self._reading(file):
                if file.label in other_tasks:
                    raise failure("reading.file.other_task")
                yield file, file.read()
            if progress:
                progress(done, len(self.by_label))

    @contextmanager
    def _reading(self, file: FoundFile) -> Iterator[None]:
        try:
            yield
        except NotData as error:
            self.passed_over[file.label] = error.message
        except StrooplabError as error:
            self.failed[file.label] = error.with_traceback(None)

    def judge(self, places: Sequence[Path]) -> list[Text]:
        """Warn about single files, or stop at one that cannot be left out. Returns the notes."""
        imported = [self.by_label[c.files[0]] for c in self.chunks if c.size and not c.ours]
        undecided = [self.by_label[f] for f, e in self.failed.items() if isinstance(e, Ambiguous)]
        neighbours.refuse_mixed_tasks(imported + undecided, self.options)
        failures = [self._failure(label, next(iter(imported), None)) for label in self.failed]
        self.report(self.tried(each) for chunk in self.chunks for each in chunk.cautions)
        described: dict[Text, list[str]] = defaultdict(list)
        left_out: Counter[Text] = Counter()
        for chunk in self.chunks:
            described[chunk.description] += chunk.files
            left_out.update(chunk.left_out)
        some = [message("reading.rows.some", count=n, why=why) for why, n in left_out.items()]
        notes = [message("reading.rows.left_out", reasons=joined(some, "; "))] if some else []
        if not any(chunk.size for chunk in self.chunks):
            raise self._nothing_read(places, failures, notes)
        self.report(replace(f, text=message("reading.file.left_out", why=f.text)) for f in failures)
        matched = {pair for chunk in self.chunks for pair in chunk.matched}
        self.warnings += (
            message("reading.rows.no_such_value", name=name, value=Quoted(value))
            for name, values in (*self.options.keep.items(), *self.options.drop.items())
            for value in values
            if (name, value) not in matched
        )
        if self.passed_over:
            notes.append(message("reading.file.passed_over", count=len(self.passed_over)))
        return [*(about(listed(own, 4), text) for text, own in described.items() if text), *notes]

    def report(self, cautions: Iterable[Caution]) -> None:
        for first, said in _folded(cautions):
            self.warnings.append(said)
            self.mendable.append(first)

    def tried(
        self, caution: Caution, neighbour: FoundFile | None = None, must: bool = False
    ) -> Caution:
        """With the remedies that work. Trying takes time, so it is done once for each kind."""
        kind = caution.kind
        may_try = must or len(self._tried) < _MOST_TRIED
        if caution.remedies and kind not in self._tried and may_try:
            tester = OptionTester(self.by_label[caution.example], self.options, neighbour)
            self._tried[kind] = tester.working(caution.remedies, caution.text)
            if not self._tried[kind]:
                self._obstacles[kind] = tester.obstacle
        return replace(caution, remedies=self._tried.get(kind, ()))

    def _failure(self, label: str, neighbour: FoundFile | None) -> Caution:
        """Why a file is left out. Raises if it must not be."""
        error, named = self.failed[label], self.by_label[label].named
        own = error if isinstance(error, Refusal) else Refusal(error.message)
        is_doubt = isinstance(own, Ambiguous)
        found = self.tried(Caution(own.why, own.remedies, label), neighbour, is_doubt or named)
        why = joined([own.why, self._obstacles.get(found.kind, "")])
        # A question that no option can answer without spoiling the other files is not asked.
        if (is_doubt and found.remedies) or named or self.options.strict:
            raise type(own)(why, *found.remedies, file=label, first_rows=own.first_rows)
        return replace(found, text=why)

    def _nothing_read(
        self, places: Sequence[Path], failures: list[Caution], notes: list[Message]
    ) -> StrooplabError:
        where = listed((Path(printable(place)) for place in places), 4)
        remedies = next((each.remedies for each in failures if each.remedies), ())
        # The failure that an option can mend comes last, since its remedies end the message.
        ordered = sorted(failures, key=lambda each: each.remedies == remedies)
        failed = [said for _, said in _folded(replace(each, remedies=()) for each in ordered)]
        passed_over = [about(file, why) for file, why in self.passed_over.items()]
        if not (reasons := [*notes, *self.warnings[:4], *failed[-5:]] or [*passed_over[:5]]):
            return failure("reading.file.none", where=where)
        said = joined([message("reading.file.none_readable", where=where), *reasons], "\n")
        rows = (each.first_rows for each in self.failed.values() if isinstance(each, Refusal))
        return Refusal(said, *remedies, first_rows=next(filter(None, rows), ()))


def _folded(cautions: Iterable[Caution]) -> Iterator[tuple[Caution, Message]]:
    """The first of each kind, and that kind in the words of its first files, with the others."""
    kinds = defaultdict(list)
    for each in cautions:
        kinds[each.kind].append(each)
    for first, *rest in kinds.values():
        files = dict.fromkeys(each.example for each in (first, *rest) if each.text == first.text)
        others = dict.fromkeys(each.example for each in rest if each.example not in files)
        likewise = message("reading.file.likewise", files=listed(others, 4)) if others else ""
        yield first, about(listed(files, 4), joined([first.advised, likewise]))
