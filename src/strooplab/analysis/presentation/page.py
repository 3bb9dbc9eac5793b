"""Renders the report model, and the other pages' templates, as HTML."""

import re
from functools import partial
from typing import Any

import jinja2
from markupsafe import Markup, escape

from strooplab import __version__
from strooplab.analysis.presentation.folder import GENERATOR
from strooplab.analysis.presentation.model import folded
from strooplab.text.messages import Message, message
from strooplab.text.numbers import Numeral
from strooplab.text.wording import TERMINAL, Edge, worded


def render(template: str, package: str = __package__, edge: Edge = TERMINAL, **context: Any) -> str:
    """Fill a template from `package`/templates, which may extend base.html and use parts.html.

    A message or a numeral is worded for the edge as it is put on the page.
    """
    say = partial(worded, edge=edge)
    loaders = [jinja2.PackageLoader(name) for name in dict.fromkeys([package, __package__])]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: say(value) if isinstance(value, Message | Numeral) else value,
    )
    environment.globals |= {"message": message, "folded_table": folded}
    environment.filters |= {
        "worded": say,
        "kind": lambda block: type(block).__name__,
        "marked": lambda text: _marked(say(text)),
        "typeset": lambda text: typeset(say(text)),
    }
    page = environment.get_template(template)
    return page.render(generator=GENERATOR, version=__version__, edge=edge, **context)


def _marked(text: str) -> Markup:
    bold = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(text)))
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", bold))


def typeset(text: str) -> Markup:
    """Statistical symbols in italics, as APA style has them."""
    symbols = r"\b(M|SD|p|dz|r|U|V)(?= (?:=|&lt;|&gt;))|\b[tF](?=\(\d| test)"
    marked = re.sub(symbols, r"<i>\g<0></i>", str(escape(text)))
    marked = re.sub("η([Gp])²", r"η<sub>\1</sub>²", marked)
    marked = re.sub(r"\bBF10\b", "BF<sub>10</sub>", marked)
    return Markup(marked.replace("<i>dz</i>", "<i>d</i><sub>z</sub>"))
