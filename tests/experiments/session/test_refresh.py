import math
from random import Random

import pytest

from strooplab.experiments.session.refresh import Refresh, measure
from strooplab.lab.machine_check import OnsetShares, findings, overall


def measured(hz=None, draw_s=0.001, stamp_noise_s=0.0001, drop=0.0, frames=40):
    rng, clock = Random(1), [0.0]

    def sleep(seconds):
        clock[0] += seconds

    def flip():
        sleep(draw_s)
        if hz:
            clock[0] = (math.ceil(clock[0] * hz) + (rng.random() < drop)) / hz
        return clock[0] + rng.gauss(0, stamp_noise_s)

    return measure(flip, sleep, frames)


@pytest.mark.parametrize("hz", [30, 59.94, 60, 75, 120, 144, 240])
def test_the_rate_is_found_despite_noise_and_dropped_frames(hz):
    assert measured(hz, drop=0.05).hz == pytest.approx(hz, rel=0.003)


@pytest.mark.parametrize("draw_s", [0.0005, 1 / 177, 1 / 60, 0.1])
def test_steady_software_flips_are_no_vertical_blank(draw_s):
    assert measured(draw_s=draw_s) == Refresh(None)


def machine(keyboard="psychtoolbox", renderer="Mesa Intel(R) UHD", full_screen=True):
    display = {"renderer": renderer, "width_px": 1920, "height_px": 1080}
    return {"keyboard": keyboard, "display": {**display, "full_screen": full_screen}}


@pytest.mark.parametrize(
    ("display", "facts", "late", "verdict", "advice"),
    [
        ({"hz": 60}, machine(), 0, "good", ""),
        ({"hz": 144}, machine(), 0, "good", ""),
        ({"hz": 30}, machine(), 0, "fair", "60 Hz or more"),
        ({"hz": 120, "drop": 0.1}, machine(), 0, "fair", "Close other programs"),
        ({"hz": 60, "stamp_noise_s": 0.0006}, machine(), 0, "fair", "second monitor"),
        ({"hz": 60, "stamp_noise_s": 0.0012}, machine(), 0, "poor", "second monitor"),
        ({"hz": 60}, machine(), 0.2, "fair", "power saving"),
        ({"hz": 60}, machine(renderer="llvmpipe"), 0, "fair", "driver"),
        ({"hz": 60}, machine(full_screen=False), 0, "fair", "full screen"),
        ({"hz": 60}, machine(keyboard="window"), 0, "poor", "keyboard='window'"),
        ({}, machine(), 0, "poor", "vertical sync"),
    ],
)
def test_the_verdict_says_what_to_change(display, facts, late, verdict, advice):
    found = findings(measured(frames=240, **display), facts, OnsetShares(late))
    given = " ".join(str(finding.advice) for finding in found).strip()
    assert overall(found) == verdict
    assert advice in given if advice else given == ""
