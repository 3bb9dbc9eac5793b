"""How trial files are to be read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from strooplab.app.options.callbacks import ShowProgress, ignore
from strooplab.data import readers
from strooplab.data.readers.core.options import ReadOptions, load_options, save_options
from strooplab.text.messages import message


@dataclass(frozen=True, kw_only=True)
class ReadingChoice:
    given: ReadOptions = field(default_factory=ReadOptions)
    options: Path | None = None  # a file of saved options, over which `given` wins
    save_options: Path | None = None  # written only if the files could be read
    factors: Sequence[str] = ()  # that an analysis needs. They are not saved with the options
    beside: Sequence[Path] = ()  # files that may lie among the trial files, and hold none
    base: Path | None = None  # files are named from this folder on, in messages and in the report
    # Gets what was read before any work is done on it, and may raise to end that work.
    on_reading: Callable[[readers.Reading], None] = ignore

    def read(
        self, paths: Sequence[Path], progress: ShowProgress, columns: Collection[str] | None = None
    ) -> readers.Reading:
        options = self.given.over(load_options(self.options)) if self.options else self.given
        whole = replace(options, factors=(*options.factors, *self.factors))
        with progress(message("steps.reading")) as advance:
            reading = readers.read(
                paths, whole, columns=columns, progress=advance, skip=self.beside, base=self.base
            )
        self.on_reading(reading)
        if self.save_options:
            save_options(options, self.save_options)
        return reading
