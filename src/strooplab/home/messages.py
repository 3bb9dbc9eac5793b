"""The page's texts, and the start page as an edge, which words messages in its own way."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import Any, TypeVar

from starlette.requests import HTTPConnection

from strooplab.errors import StrooplabError, is_out_of_memory
from strooplab.shipped_files import shipped
from strooplab.stimuli.language import START_PAGE, Language, languages, load_language, texts_in
from strooplab.text.messages import Message, Text, joined, message
from strooplab.text.wording import Edge, language_of, system_fault, worded

Json = dict[str, Any]
T = TypeVar("T")

_BORROWED = ("track.", "levels.")  # texts that the page shares with the window
# The options that have a control on the page, each with the key of its label in home.toml.
CONTROLS = {
    "between": "analyse.between",
    "bots": "game.bots",
    "completion_url": "online.completion",
    "correlate": "analyse.correlate",
    "cutoff": "analyse.cutoff",
    "equivalence": "analyse.equivalence",
    "exclude": "analyse.exclude",
    "exclude_flagged": "analyse.exclude_flagged",
    "experiment": "daily.experiment",
    "group": "study.group",
    "groups": "teach.groups",
    "hands": "game.hands",
    "hierarchical": "analyse.true_effects",
    "id_parameter": "online.id_parameter",
    "ignore_plan": "analyse.ignore_plan",
    "join": "daily.join",
    "language": "online.language",
    "max_rt": "analyse.max_rt",
    "min_rt": "analyse.min_rt",
    "note": "online.note",
    "participant": "sessions.person",
    "people": "analyse.people",
    "phones": "game.phones",
    "plant": "study.plant",
    "players": "game.here",
    "practice": "game.practice",
    "reason": "sessions.reason",
    "repeated": "collect.repeated",
    "screen": "settings.screen",
    "sync_patch": "settings.sync_patch",
    "table": "game.table",
    "tag": "daily.tags_column",
    "trials": "online.length",
    "trim": "analyse.trim",
    "windowed": "settings.windowed",
    "within": "analyse.within",
}


@cache
def page_texts(code: str) -> dict[str, str]:
    """A language of the user's own may lack some, and the page then shows those in English."""
    own = texts_in((shipped("stimuli") / "languages" / code).glob(START_PAGE))
    return own | {
        k: text for k, text in load_language(code).texts.items() if k.startswith(_BORROWED)
    }


def in_every_language(write: Callable[[Language], T]) -> dict[str, T]:
    """For a result, which must follow when the page's language is changed."""
    return {code: write(load_language(code)) for code in languages()}


def page_edge(code: str, path_name: Callable[[PurePath], str] = str) -> Edge:
    code = code if code in languages() else "en"
    texts = page_texts("en") | page_texts(code)
    return Edge("page", code, path_name, {name: texts[key] for name, key in CONTROLS.items()})


def plain_reply(request: HTTPConnection, text: Text) -> str:
    """For a reply that is no JSON: in the page's language or, for a bare link, the browser's."""
    accepted = re.findall(r"(?:^|,) *([a-z]+)", request.headers.get("accept-language", "")[:200])
    wanted = (request.query_params.get("language"), *accepted)
    return worded(text, page_edge(next((code for code in wanted if code in languages()), "en")))


def for_page(content: Any, edge: Edge) -> Any:
    """The content of a reply, with each message in it worded, and marked with its language."""
    if isinstance(content, Message):
        text = worded(content, edge)
        first = text.partition(" ")[0]
        if first.isalpha() and first.islower():  # a file's name keeps its spelling
            text = text[0].upper() + text[1:]
        return {"key": content.key, "text": text, "lang": language_of(content, edge.language)}
    if isinstance(content, dict):
        return {name: for_page(value, edge) for name, value in content.items()}
    if isinstance(content, list | tuple):
        return [for_page(each, edge) for each in content]
    return content


def as_fault(error: BaseException) -> Json | None:
    """What the page says of an error, or None if the error is a defect of strooplab's."""
    if isinstance(error, StrooplabError):
        said = error.message
        return {"key": "refused", "detail": said if isinstance(said, Message) else joined([said])}
    if isinstance(error, OSError):
        return {"key": "disk", "detail": system_fault(error)}
    if isinstance(error, RecursionError):
        return {"key": "refused", "detail": message("home.too_deep")}
    return {"key": "memory"} if is_out_of_memory(error) else None
