"""The class's headline results, as the analysis hands them to the server."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from strooplab.stimuli.headline_difference import HeadlineDifference
from strooplab.stimuli.headline_result import HeadlineResult


@dataclass(frozen=True)
class Run:
    """One pupil's trials of one task so far. Any trial file can stand as one."""

    name: str
    variants: tuple[str, ...]
    path: str
    tests: int  # test trials on disk
    finished: bool
    dropped: bool


@dataclass(frozen=True)
class Rank:
    place: int  # equal scores share one
    run: Run
    points: float


@dataclass(frozen=True)
class ClassResult:
    runs: tuple[Run, ...] = ()  # what it rests on
    # By the keys of `ClassHeadlines`. Dropped runs are not in `together`, but in `pupils`.
    together: Mapping[str, HeadlineResult] = field(default_factory=dict)
    pupils: Mapping[str, Mapping[str, HeadlineResult]] = field(default_factory=dict)
    differences: tuple[HeadlineDifference, ...] = ()
    too_short: int = 0  # runs that do not count yet
    # As `pupils`, with the measure that each task has by itself, if that is another.
    alone: Mapping[str, Mapping[str, HeadlineResult]] = field(default_factory=dict)

    @cached_property
    def finished(self) -> frozenset[tuple[str, tuple[str, ...]]]:
        return frozenset((run.name, run.variants) for run in self.runs if run.finished)

    @cached_property
    def version(self) -> int:
        return hash(self.runs)

    @cached_property
    def counted(self) -> dict[str, list[tuple[Run, float]]]:
        """For each headline, the pupils who make up the class's figure, each with their own."""
        return {variant: [] for variant in self.together} | self._figures(lambda own: own.ms)

    @cached_property
    def rankings(self) -> dict[str, list[Rank]]:
        """For each variant that has a score, the pupils who count, the best first."""
        scores = self._figures(lambda own: own.score.points if own.score else None)
        return {variant: _ranked(own) for variant, own in scores.items()}

    def keys_of(self, name: str, variants: Sequence[str]) -> list[str]:
        """Of the headlines that a pupil has from a run of these variants."""
        own = {key: people[name] for key, people in self.pupils.items() if name in people}
        return [key for variant in variants for key in own if own[key].variant == variant]

    def _figures(
        self, figure_of: Callable[[HeadlineResult], float | None]
    ) -> dict[str, list[tuple[Run, float]]]:
        """For each headline, each pupil who was not dropped and has this figure, once."""
        found: dict[str, dict[str, tuple[Run, float]]] = {}
        for run in (run for run in self.runs if not run.dropped):
            for key in self.keys_of(run.name, run.variants):
                if (figure := figure_of(self.pupils[key][run.name])) is not None:
                    found.setdefault(key, {}).setdefault(run.name, (run, figure))
        return {variant: list(own.values()) for variant, own in found.items()}


def _ranked(scores: list[tuple[Run, float]]) -> list[Rank]:
    ranks = (Rank(1 + sum(other > own for _, other in scores), run, own) for run, own in scores)
    return sorted(ranks, key=lambda rank: (rank.place, rank.run.name))
