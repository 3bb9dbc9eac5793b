"""A stand-in for a scanner and its participant, outside the process that has the window."""

import time

import numpy as np

from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.raster import render
from strooplab.stimuli.screens import page

TRIGGER, HELD_S = "5", 0.04


def scan(screen, process, trials, tr_s, answer="d", rt_s=0.3):
    """Sends pulses, answers each stimulus, and returns the onsets in s from the first pulse.

    The program must be waiting for the trigger, and light the sync patch during each stimulus.
    """
    first = screen.key(TRIGGER, True)
    held = {TRIGGER: first}
    onsets, pulses, was_lit, answer_at = [], 1, False, None
    while len(onsets) < trials or was_lit or answer_at:
        now, is_lit = time.perf_counter(), screen.patch()
        if is_lit and not was_lit:
            onsets.append(now - first)
            answer_at = now + rt_s
        was_lit, keys = is_lit, []
        if now >= first + pulses * tr_s:
            assert process.poll() is None, process.communicate()
            keys, pulses = [TRIGGER], pulses + 1
        if answer_at and now >= answer_at:
            keys, answer_at = [*keys, answer], None
        for key in [key for key, since in held.items() if now > since + HELD_S]:
            screen.key(key, False)
            del held[key]
        held |= {key: screen.key(key, True) for key in keys}
        time.sleep(0.0002)
    for key in held:
        screen.key(key, False)
    return onsets


def until_waiting(screen, process, protocol):
    """Press Space past the instructions, until the window waits for the scanner."""
    context = base_context(load_study(str(protocol)).protocol)
    scene = page(context, "waiting", context.say("clock.waiting"), "", go_on="")
    wanted = np.array(render(scene, screen.width, screen.height, context.font), int)
    wanted[:60, :60] = 0  # the sync patch

    def is_waiting():
        # All but the mouse cursor.
        return (np.abs(np.array(screen.image()) - wanted).max(axis=2) > 8).sum() < 200

    assert screen.wait(is_waiting, process, every=0.05, meanwhile=lambda: screen.tap("space"))
    time.sleep(0.3)
