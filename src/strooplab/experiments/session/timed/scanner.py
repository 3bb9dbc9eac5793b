"""A run in a scanner: it waits for the trigger, logs every pulse, and never pauses."""

from typing import Any

from strooplab.experiments.design.plan import Block
from strooplab.experiments.session.stage import Press, Stage, pause, show
from strooplab.stimuli.scene import Scene
from strooplab.store.record import JsonTable, ScannerRun, SessionRecord
from strooplab.store.settings.protocol import Scanner

SIMULATED_PULSES = "simulated-pulses"  # the flag of each row of a rehearsal
_POLL_S, _REHEARSAL_WAITS_S = 0.005, 1.0


class ScannerStage:
    """The stage without the trigger's presses, which it keeps. A rehearsal makes its own pulses."""

    def __init__(self, stage: Stage, scanner: Scanner, *, rehearsal: bool) -> None:
        self._stage, self.scanner, self.rehearsal = stage, scanner, rehearsal
        self._pulses: list[float] = []
        self.zero = 0.0  # when the first stored volume began

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stage, name)

    def next_press(self, until: float) -> Press | None:
        while (press := self._stage.next_press(until)) and press.key == self.scanner.trigger:
            if not self.rehearsal:
                self._pulses.append(press.time)
        return press

    def held(self) -> frozenset[str]:
        return self._stage.held() - {self.scanner.trigger}

    def wait_for_start(self, waiting: Scene, ready: Scene) -> None:
        """Returns once the first stored volume has begun."""
        own: Any = self
        shown, tr = show(own, waiting), self.scanner.tr_ms / 1000
        while not self._pulses or self._pulses[0] < shown:
            self._pulses = [time for time in self._pulses if time >= shown]
            pause(own, self.now() + _POLL_S)
            if self.rehearsal and self.now() >= shown + _REHEARSAL_WAITS_S:
                self._pulses.append(self.now())
        show(own, ready)
        # Dummy volumes are told by their time, so that a lost pulse cannot shift the whole run.
        self.zero = due = self._pulses[0] + self.scanner.dummy_volumes * tr
        while self.pulses()[-1] < due - tr / 2 and self.now() < due + tr / 2:
            pause(own, self.now() + _POLL_S)
        self.zero = next((time for time in self.pulses() if abs(time - due) <= tr / 2), due)

    def pulses(self) -> list[float]:
        if not self.rehearsal:
            return self._pulses
        first, tr = self._pulses[0], self.scanner.tr_ms / 1000
        return [first + n * tr for n in range(int((self.now() - first) / tr) + 1)]

    def logged(self, record: SessionRecord, block: Block, first: int, origin: float) -> JsonTable:
        """The record's keys with this run as it stands. `first` is its first trial in the block."""
        run = ScannerRun(
            variant=block.task.variant.name,
            block=block.trials[0].block,
            first_trial=block.trials[first].number,
            zero_ms=round((self.zero - origin) * 1000, 3),
            length_ms=round((self.now() - self.zero) * 1000, 3),
            pulses_ms=[round((time - self.zero) * 1000, 3) for time in self.pulses()],
            simulated=self.rehearsal,
        )
        earlier = (each for each in record.runs if each.zero_ms != run.zero_ms)
        return {"runs": [each.model_dump() for each in (*earlier, run)]}
