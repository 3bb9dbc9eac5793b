"""Renders the headings, paragraphs and lists of the report model as Markdown."""

import re
from collections.abc import Iterable

from strooplab.analysis.presentation.model import Bullets, Heading, Paragraph
from strooplab.text.messages import Text
from strooplab.text.wording import Edge, worded

Prose = Heading | Paragraph | Bullets
# What could begin markup or HTML. An underscore within a word cannot.
_SPECIAL = re.compile(r"[\\`*<>|~]|\](?=[(:\[])|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#+=-]")


def rendered(blocks: Iterable[Prose], edge: Edge) -> str:
    def plain(text: Text) -> str:
        return _SPECIAL.sub(r"\\\g<0>", " ".join(worded(text, edge).split()))

    def lines(block: Prose) -> str:
        if isinstance(block, Heading):
            return f"{'#' if block.top else '##'} {plain(block.text)}"
        if isinstance(block, Bullets):
            return "\n".join(f"- {plain(item.text)}" for item in block.items)
        return f"**{plain(block.text)}**" if block.style == "warning" else plain(block.text)

    return "\n\n".join(filter(None, map(lines, blocks))) + "\n"
