"""The teacher's guide and the lesson plan, to print in the class's language."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Template

from strooplab.text.catalogue import texts_of
from strooplab.text.messages import message
from strooplab.text.wording import Edge, worded

GUIDE, PLAN = ("guide",), ("plan", "follow_ups", "questions", "after")


@dataclass(frozen=True)
class GuideSection:
    title: str
    lead: str
    rows: list[tuple[str, str]]  # a few words, and what there is to say of them


def sections(names: tuple[str, ...], language_code: str) -> list[GuideSection]:
    """Each is a table of messages/guide.toml. A text's first line is its heading."""
    edge, found = Edge("page", language_code), []
    for name in names:
        keys = [key for key in texts_of("en", "guide") if key.startswith(f"guide.{name}.")]
        texts = (worded(message(f"guide.{key.partition('.')[2]}"), edge) for key in keys)
        (title, lead), *rows = ((t.partition("\n")[0], t.partition("\n")[2]) for t in texts)
        found.append(GuideSection(title, lead, rows))
    return found


def guide_page(language_code: str) -> str:
    page: Template = Template(
        Path(__file__).with_name("guide.html").read_text("utf-8"), autoescape=True
    )
    return page.render(language=language_code, sections=sections(GUIDE + PLAN, language_code))
