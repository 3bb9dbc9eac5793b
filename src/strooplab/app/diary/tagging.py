"""Choosing and typing a day's tags in the window."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from strooplab.app.options.tags import MAX_TAGS, parsed_tags, parted
from strooplab.errors import StrooplabError
from strooplab.experiments.session.questions import Dialogue
from strooplab.stimuli import tagging
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.forms import ERASE
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE

if TYPE_CHECKING:
    from strooplab.analysis.trend.person import PersonHistory

_AT_FIRST, _LATELY = 5, 60  # tags on offer, and the sessions from which they are taken
_LONGEST_NAME, _LONGEST_NUMBER = 40, 9


def known_tags(context: DisplayContext, person: "PersonHistory") -> dict[str, bool]:
    """The tags to offer, each with whether it takes a number: today's, usual ones, and ideas."""
    recent = person.sessions["tags"].tail(_LATELY).tolist()
    numbers = {name: value is not True for tags in recent for name, value in tags.items()}
    usual = Counter(name for tags in recent for name in tags).most_common()
    experiment = person.latest["experiment"]
    own = [*([experiment.tag] if experiment else []), *recent[-1], *dict(usual)]
    offered = list(dict.fromkeys(own))[: tagging.MOST_OFFERED - 2]
    ideas = (name for name in context.say("track.tag_ideas").split(", ") if name not in offered)
    offered += list(ideas)[: max(_AT_FIRST - len(offered), 0)]
    return {name: numbers.get(name, False) for name in offered}


def change_tag(
    context: DisplayContext, answer: str, tags: dict[str, float | bool], known: dict[str, bool]
) -> Dialogue[None]:
    """Carry out a press on a tag's button, in `tags`. A new tag gets a button in `known`."""
    name, number = answer.removeprefix(tagging.TAG), ""
    if answer == tagging.NEW_TAG:
        part = partial(parted, numbered=[name for name in known if known[name]])
        screen = partial(tagging.name_screen, context)
        # At the 7 of "sleep 7:30" the number's screen takes over, which has the keys for the rest.
        typed = yield from _typed(screen, _LONGEST_NAME, until=lambda text: "=" in part(text))
        name, _, number = part(typed.strip()).partition("=")
    elif name in tags:
        del tags[name]
        return
    if not name or len(tags) >= MAX_TAGS:
        return
    if number or known.get(name, True):
        screen = partial(tagging.number_screen, context, name)
        number = yield from _typed(screen, _LONGEST_NUMBER, number)
    with suppress(StrooplabError):  # a letter that no name may hold; the button then stays away
        new = parsed_tags([f"{name}={number}".rstrip("=.:")])
        tags.update(new)
        if not new.keys() <= known.keys() and len(known) >= tagging.MOST_OFFERED:
            known.popitem()
        known.update({name: value is not True for name, value in new.items()})


def _typed(
    screen: Callable[[str], Scene],
    longest: int,
    typed: str = "",
    until: Callable[[str], bool] = lambda _: False,
) -> Dialogue[str]:
    while not until(typed) and (answer := (yield screen(typed))) != CONTINUE:
        if answer == ERASE:
            typed = typed[:-1]
        elif answer in ".,:":
            typed += answer.replace(",", ".") if {".", ":"}.isdisjoint(typed) else ""
        else:
            typed = (typed + answer)[:longest]
    return typed
