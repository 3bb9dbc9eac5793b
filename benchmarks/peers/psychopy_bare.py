"""The least that a PsychoPy experiment does before its first screen."""

from psychopy import core, visual
from psychopy.hardware import keyboard

window = visual.Window(fullscr=True, color="black", checkTiming=False)
keys = keyboard.Keyboard(backend="ptb")
visual.TextStim(window, "Press Space to begin").draw()
window.flip()
core.wait(60, hogCPUperiod=0)
