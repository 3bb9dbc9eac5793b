"""A stage with a simulated display and clock, on which whole sessions run in no time."""

from bisect import insort

from strooplab.experiments.session.flips import Flips
from strooplab.experiments.session.stage import Press, Stopped
from support.display import ModelDisplay


class SimulatedStage:
    """`player(stage, scene)` is called at each flip, and answers with `stage.press`."""

    def __init__(self, player, hz=None, size_px=(1600, 1000), **display):
        self.player, self.size_px, self.display = player, size_px, ModelDisplay(hz, **display)
        self.draw_s, self.swap_s, self.disturbances = 0.002, 0.0003, set()
        self._flips = Flips(self._swap, self.now, self.sleep)
        self.screen_width_px, self.key_labels, self.any_key_seen = size_px[0], {}, False
        self.time, self.down = 1000.0, set()
        self.shown = []  # (time, scene) of each flip
        self._presses, self._drawn, self.letters = [], None, ""

    def press(self, key, after=0.3, at=(0, 0)):
        """A key, or with no key a click at a point, some seconds after the picture appeared."""
        press = Press(max(self.time, self.display.appears) + after, "simulated", key, *at)
        insort(self._presses, press, key=lambda press: press.time)

    def sleep(self, seconds):
        self.time += seconds

    def now(self):
        return self.time

    def load(self, scenes):
        self.time += 0.001

    def draw(self, scene):
        self.time += self.draw_s
        self._drawn = scene

    def _swap(self):
        self.time = self.display.flip(self.time + self.swap_s)
        return self.time

    def _repaint(self):
        self.time += self.draw_s

    def find_beat(self):
        self._flips.find_beat(self._repaint)

    def flip(self):
        flip = self._flips.flip()
        if not flip.sure and self._drawn.is_stimulus:
            self.disturbances.add("unsure-onset")
        self.shown.append((flip.time, self._drawn))
        if not self._drawn.repainted:
            self.player(self, self._drawn)
        return flip.time

    def next_press(self, until):
        if self.time > 1000 + 3600:
            raise TimeoutError(f"nobody moved past the screen '{self._drawn.name}'")
        if not self._presses or self._presses[0].time > until:
            self.time = max(self.time, until)
            return None
        self.time = max(self.time, self._presses[0].time)
        if self._presses[0].key == "escape":
            raise Stopped
        self.any_key_seen |= bool(self._presses[0].key)
        return self._presses.pop(0)

    def carry_on(self):
        self._presses.pop(0)
        return True

    def typed(self):
        letters, self.letters = self.letters, ""
        return letters

    def held(self):
        return frozenset(self.down)

    def faults(self):
        found, self.disturbances = frozenset(self.disturbances), set()
        return found

    def refresh(self):
        return self._flips.refresh or self._flips.measure(self._repaint)

    def describe(self):
        return {
            "display": {"refresh_hz": self.refresh().hz, "jitter_ms": self.refresh().jitter_ms},
            "keyboard": "simulated",
        }
