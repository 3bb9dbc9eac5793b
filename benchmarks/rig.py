"""The timing rig: watch the sync patch, wait, tap a key, and compare the logged RT with the wait.

The program under test runs in another process, on a virtual screen that the rig started. It
must light the top left corner during each stimulus and take D as an answer. The rig presses
Space whenever nothing has happened for a while.
"""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.screen import private_screen

__all__ = ["PROTOCOL", "Errors", "busy_core", "errors_of", "play", "private_screen", "table"]

TAP_S = 0.005
_IDLE_S = 1.0
# The peers' loops keep the same times.
PROTOCOL = """
practice = 0
block_size = 10000
gap_ms = 40
fixation_ms = 60
deadline_ms = 1000
show_result = false
[[part]]
variant = "stroop"
"""


@dataclass(frozen=True)
class Errors:
    """Logged RT less true wait, in ms, for each tap that was logged."""

    ms: tuple[float, ...] = ()
    lost: int = 0

    def __add__(self, other):
        return Errors(self.ms + other.ms, self.lost + other.lost)

    @property
    def lag(self):
        return median(self.ms)

    @property
    def robust_sd(self):
        lag = self.lag
        return 1.4826 * median(abs(error - lag) for error in self.ms)

    @property
    def p95(self):
        return quantiles(map(abs, self.ms), n=20, method="inclusive")[-1]


def play(screen, process, trials, rng, key="d"):
    """Answer that many stimuli after 200 to 300 ms each. Returns the true waits in ms."""
    waits = []
    for _ in range(trials):
        screen.wait(lambda: not screen.patch(), process, every=0.001)
        seen = _onset(screen, process)
        due = seen + rng.uniform(0.2, 0.3)
        time.sleep(max(due - time.perf_counter() - 0.002, 0))
        while time.perf_counter() < due:
            pass
        waits.append((screen.key(key, True) - seen) * 1000)
        time.sleep(TAP_S)
        screen.key(key, False)
    return waits


def _onset(screen, process):
    began = idle_since = time.perf_counter()
    while not screen.patch():
        now = time.perf_counter()
        if now - idle_since > _IDLE_S:
            if process is not None and process.poll() is not None:
                raise SystemExit(f"The program ended early:\n{process.communicate()[1]}")
            if now - began > 120:
                raise SystemExit("No stimulus came for two minutes.")
            screen.key("space", True)
            screen.key("space", False)
            idle_since = now
    return time.perf_counter()


def errors_of(waits, logged):
    """`logged` has an RT in ms for each wait, or None where the tap was lost."""
    pairs = list(zip(waits, logged, strict=True))
    ms = tuple(rt - wait for wait, rt in pairs if rt is not None)
    return Errors(ms, len(pairs) - len(ms))


@contextmanager
def busy_core():
    """Another process that computes without pause, for at most an hour."""
    code = "import time\nend = time.time() + 3600\nwhile time.time() < end: pass"
    process = subprocess.Popen([sys.executable, "-c", code])
    try:
        yield
    finally:
        process.kill()
        process.wait()


def table(results):
    """Errors by name as Markdown, with each robust SD as a ratio to the first one's."""
    ours = next(iter(results.values())).robust_sd
    lines = [
        "| loop | taps | lag, ms | robust SD, ms | × ours | 95% within, ms | lost |",
        "|---|---|---|---|---|---|---|",
    ]
    lines += [
        f"| {name} | {len(e.ms) + e.lost} | {e.lag:+.2f} | {e.robust_sd:.3f} "
        f"| {e.robust_sd / ours:.2f} | {e.p95:.2f} | {e.lost} |"
        for name, e in results.items()
    ]
    return "\n".join(lines)
