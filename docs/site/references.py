"""Write the manual's tables of keys, flags and columns, and its lesson plan, from the code's texts.

In a page, a table stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args, get_origin

from strooplab.app.lesson import guide
from strooplab.cli import COMMANDS, _parser
from strooplab.store.row import OWN_COLUMNS, column_help, header
from strooplab.store.settings.comparing import every_setting
from strooplab.store.settings.described import Pooling, Setting, settings_of
from strooplab.store.settings.protocol import Part
from strooplab.store.settings.steps import WrittenStep
from strooplab.store.settings.trial_settings import Design

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("docs/*.md")), ROOT / "data" / "README.md"]
PLACE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |\n"

    return line(heads) + "|---" * len(heads) + "|\n" + "".join(map(line, rows))


def values(setting: Setting) -> str:
    """The default, and the other values if there are only a few."""
    field = setting.field
    if field.is_required():
        return "required"
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    default = field.default
    if not isinstance(default, int | float | str | tuple) or default in ("", ()):
        return ""
    if isinstance(default, tuple) and len(default) == 2 and default[0] == default[1]:
        default = default[0]  # a time that does not vary
    first, *others = (f"`{json.dumps(each)}`" for each in dict.fromkeys([default, *choices]))
    return f"{first}; or {', '.join(others)}" if others else first


def keys(chosen: Callable[[str], bool]) -> str:
    rows = (
        (f"`{key}`", values(s), s.help, "" if s.pooling is Pooling.FREE else s.pooling.name.lower())
        for key, s in every_setting().items()
        if chosen(key)
    )
    return table(("key", "default", "meaning", "changes the"), rows)


def flag(action: argparse.Action) -> str:
    value = action.metavar or "|".join(action.choices or ()) or action.dest.upper()
    several = "..." if action.nargs not in (None, "?", 1) else ""
    words = [*action.option_strings, *([] if action.nargs == 0 else [f"{value}{several}"])]
    return f"`{' '.join(words)}`"


def commands() -> Iterator[str]:
    for name in COMMANDS:
        (choice,) = _parser(name)._subparsers._group_actions
        parser = choice.choices[name]
        yield f"## {name}\n\n{parser.description}\n"
        own = parser._action_groups[2:]  # after argparse's two, which hold the rest
        groups = {"argument": [a for g in parser._action_groups[:2] for a in g._group_actions]}
        groups |= {group.title: group._group_actions for group in own}
        for title, actions in groups.items():
            shown = [a for a in actions if a.dest != "help" and a.help != argparse.SUPPRESS]
            rows = [(flag(a), re.sub(r"([*<])", r"\\\1", (a.help or "") % vars(a))) for a in shown]
            if rows:
                yield table((title, "meaning"), rows)


def lesson_plan() -> Iterator[str]:
    for section in guide.sections(guide.PLAN, "en"):
        yield f"## {section.title}\n\n{section.lead}\n"
        yield "".join(f"- **{heading}** {text}\n" for heading, text in section.rows)


TABLES: dict[str, Callable[[], str]] = {
    "trial_keys": lambda: keys(Design.model_fields.__contains__),
    "part_keys": lambda: keys(lambda k: k in Part.model_fields and k not in Design.model_fields),
    "study_keys": lambda: keys(lambda key: key not in Part.model_fields),
    "step_keys": lambda: table(
        ("key", "meaning"),
        ((f"`{s.key.partition('.')[2]}`", s.help) for s in settings_of(WrittenStep, "steps.")),
    ),
    "lesson_plan": lambda: "\n".join(lesson_plan()),
    "commands": lambda: "\n".join(commands()),
    "columns": lambda: table(
        ("column", "holds"), ((f"`{name}`", column_help(name)) for name in header(OWN_COLUMNS))
    ),
}


def stale_pages() -> dict[Path, str]:
    """Each page whose tables are out of date, with the text that it should have."""
    texts = {page: page.read_text("utf-8") for page in PAGES}
    fresh = {
        page: PLACE.sub(lambda found: f"{found[1]}\n{TABLES[found[2]]()}\n{found[3]}", text)
        for page, text in texts.items()
    }
    return {page: text for page, text in fresh.items() if text != texts[page]}


if __name__ == "__main__":
    for page, text in stale_pages().items():
        page.write_text(text, "utf-8", newline="\n")
