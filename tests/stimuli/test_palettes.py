from itertools import combinations

import numpy as np
import pytest
from colorspacious import cspace_convert

from strooplab.stimuli.palette import BACKGROUND, load_palette

DEFICIENCIES = ("protanomaly", "deuteranomaly", "tritanomaly")


def closest(name, deficiency, severity):
    """The smallest CAM02-UCS distance between two inks, or an ink and the background."""
    inks = [*load_palette(name).values(), BACKGROUND]
    rgb = np.array([list(bytes.fromhex(ink[1:])) for ink in inks]) / 255
    eye = {"name": "sRGB1+CVD", "cvd_type": deficiency, "severity": severity}
    seen = cspace_convert(np.clip(cspace_convert(rgb, eye, "sRGB1"), 0, 1), "sRGB1", "CAM02-UCS")
    return min(np.linalg.norm(a - b) for a, b in combinations(seen, 2))


@pytest.mark.parametrize("deficiency", DEFICIENCIES)
@pytest.mark.parametrize("severity", [0, 50, 100])
def test_the_colour_blind_palette_stays_distinct(deficiency, severity):
    assert closest("colour-blind", deficiency, severity) > 20


def test_the_same_check_fails_the_standard_palette():
    assert closest("standard", "deuteranomaly", 100) < 10
