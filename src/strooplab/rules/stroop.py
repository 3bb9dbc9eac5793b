"""The Stroop task: answer with the ink or, in reverse, with the word."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from strooplab.errors import failure
from strooplab.rules.base import Cell, Game, Mistake, Stimulus, congruency, features
from strooplab.rules.description import Description
from strooplab.text.messages import message


@dataclass(frozen=True, kw_only=True)
class Stroop(Game):
    name: ClassVar[str] = "stroop"
    rule: Literal["colour", "word"] = "colour"
    # Odd trials use the first half of the colours and even trials the second, so no word, ink or
    # answer repeats from one trial to the next.
    no_repeats: bool = False

    def __post_init__(self) -> None:
        self._need_colours(2, 8)
        if self.no_repeats and len(self.colours) not in (4, 6, 8):
            raise failure("game.no_repeats")

    @property
    def always_switches(self) -> bool:
        return self.no_repeats

    def describe(self) -> Description:
        by_ink = self.rule == "colour"
        neutral = "no_colour_word" if by_ink else "grey"
        return Description(
            shown=message("tasks.stroop.by_ink" if by_ink else "tasks.stroop.by_word"),
            legend=True,
            fillers=by_ink,
            conditions={
                "congruent": message("tasks.stroop.condition.congruent"),
                "neutral": message(f"tasks.stroop.condition.{neutral}"),
                "incongruent": message("tasks.stroop.condition.incongruent"),
            },
            effect_names={}
            if by_ink
            else {"stroop_effect": message("tasks.stroop.reverse_effect")},
            texts={"projector.why": "projector.why_reading"} if by_ink else {},
        )

    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        return self.colours

    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        return (stimulus.relevant,)

    def condition(self, stimulus: Stimulus) -> str:
        return stimulus.item.condition if stimulus.item else congruency(stimulus)

    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        return Mistake.IGNORED_FEATURE if response == stimulus.ignored else Mistake.OTHER

    def shares(self) -> dict[str, float]:
        # A neutral trial would repeat XXXX or grey.
        if self.no_repeats or not self.baseline:
            return {"congruent": 1, "incongruent": 1}
        return {"congruent": 1, "neutral": 1, "incongruent": 1}

    def _all_cells(self) -> list[Cell]:
        half = len(self.colours) // 2
        sets = (self.colours[:half], self.colours[half:]) if self.no_repeats else (self.colours,)
        cells = []
        for number, colours in enumerate(sets):
            for answer in colours:
                for ignored in colours if self.no_repeats else (*colours, ""):
                    stimulus = Stimulus(*features(self.rule, answer, ignored), self.rule)
                    factors = (answer, ignored)
                    cells.append(
                        Cell(congruency(stimulus), str(number), factors, (answer,), stimulus)
                    )
        return cells
