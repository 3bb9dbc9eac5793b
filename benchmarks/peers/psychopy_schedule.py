"""A schedule as Builder runs it at best: routines drawn on every frame, with non-slip timing.

Usage: psychopy_schedule.py INTERVALS.json READY_FILE. The intervals are in seconds.
"""

import json
import sys
from pathlib import Path

from psychopy import core, visual
from psychopy.hardware import keyboard

lead_in, *intervals = json.loads(Path(sys.argv[1]).read_text())
window = visual.Window(fullscr=True, color="black", units="pix", checkTiming=False)
width, height = window.size
patch = visual.Rect(window, 60, 60, pos=(30 - width / 2, height / 2 - 30), fillColor="white")
word = visual.TextStim(window, "RED", color="blue", height=120)
keys, routine = keyboard.Keyboard(backend="ptb"), core.Clock()

window.flip()
Path(sys.argv[2]).touch()
while not keys.getKeys(["5"], waitRelease=False):
    window.flip()
routine.reset()
for seconds, exposure in [(lead_in, 0), *((each, 0.5) for each in intervals)]:
    while (now := routine.getTime()) < seconds:
        if now < exposure:
            word.draw()
            patch.draw()
        keys.getKeys(["d"], waitRelease=False)
        window.flip()
    routine.addTime(-seconds)
window.close()
