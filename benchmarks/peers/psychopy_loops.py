"""Two usual PsychoPy trial loops. Usage: psychopy_loops.py once|builder TRIALS OUT.json"""

import json
import sys
from pathlib import Path

from psychopy import core, visual
from psychopy.hardware import keyboard

style, trials, out = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
window = visual.Window(fullscr=True, color="black", units="pix", checkTiming=False)
width, height = window.size
patch = visual.Rect(window, 60, 60, pos=(30 - width / 2, height / 2 - 30), fillColor="white")
cross = visual.TextStim(window, "+", height=60)
word = visual.TextStim(window, "RED", color="blue", height=120)
keys = keyboard.Keyboard(backend="ptb")


def draw_stimulus():
    word.draw()
    patch.draw()


logged = []
for _ in range(trials):
    window.flip()
    core.wait(0.04, hogCPUperiod=0)
    cross.draw()
    window.flip()
    core.wait(0.06, hogCPUperiod=0)
    draw_stimulus()
    window.callOnFlip(keys.clock.reset)
    window.callOnFlip(keys.clearEvents)
    window.flip()
    pressed = []
    while not pressed and keys.clock.getTime() < 1:
        pressed = keys.getKeys(["d"], waitRelease=False)
        if style == "builder":
            draw_stimulus()
            window.flip()
    logged.append(pressed[0].rt * 1000 if pressed else None)
out.write_text(json.dumps(logged))
window.close()
