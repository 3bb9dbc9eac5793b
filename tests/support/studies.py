"""Protocols and item tables of a test's own."""

from strooplab.app.options.study_choice import StudyChoice
from strooplab.cli import main

COLOURS = ("red", "blue", "yellow", "green")
# Red and blue are mostly congruent, and yellow and green mostly incongruent.
ISPC = """text,ink,count,pc
RED,red,18,high
BLUE,blue,18,high
BLUE,red,6,high
RED,blue,6,high
YELLOW,yellow,6,low
GREEN,green,6,low
GREEN,yellow,18,low
YELLOW,green,18,low
"""
ITEM_PART = '[[part]]\nvariant = "stroop"\nitems = "items.csv"\n'


def protocol_in(folder, text=ITEM_PART, items=ISPC):
    (folder / "items.csv").write_text(items, encoding="utf-8")
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return str(folder / "study.toml")


def study_in(folder, text=ITEM_PART, items=ISPC, **keys):
    return StudyChoice(protocol_in(folder, text, items)).load(**keys)


def simulate_in(folder, text=ITEM_PART, items=ISPC, people=4, plants=(), seed=1):
    """Runs `strooplab simulate` on a protocol, and gives the folder of its files."""
    folder.mkdir(exist_ok=True)
    words = ["simulate", protocol_in(folder, text, items), "--out", str(folder / "data")]
    words += ["--participants", str(people), "--seed", str(seed)]
    assert main([*words, *(word for plant in plants for word in ("--plant", plant))]) == 0
    return folder / "data"
