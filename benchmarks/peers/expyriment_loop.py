"""Expyriment's usual trial loop. Usage: expyriment_loop.py TRIALS OUT.json"""

import json
import sys
from pathlib import Path

from expyriment import control, design, io, misc, stimuli

trials, out = int(sys.argv[1]), Path(sys.argv[2])
control.defaults.initialise_delay = 0
control.defaults.event_logging = 0
control.defaults.audiosystem_autostart = False
io.defaults.outputfile_time_stamp = False
experiment = control.initialise(design.Experiment("timing"))
width, height = experiment.screen.size
blank, cross, stimulus = stimuli.BlankScreen(), stimuli.FixCross(), stimuli.BlankScreen()
stimuli.TextLine("RED", text_size=120, text_colour=(0, 0, 255)).plot(stimulus)
corner = (30 - width // 2, height // 2 - 30)
stimuli.Rectangle((60, 60), (255, 255, 255), position=corner).plot(stimulus)
for picture in (blank, cross, stimulus):
    picture.preload()

logged = []
for _ in range(trials):
    blank.present()
    experiment.clock.wait(40)
    cross.present()
    experiment.clock.wait(60)
    stimulus.present()
    logged.append(experiment.keyboard.wait(misc.constants.K_d, duration=1000)[1])
out.write_text(json.dumps(logged))
