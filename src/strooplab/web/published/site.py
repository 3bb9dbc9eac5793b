"""The files of a published study. index.html holds everything, and the rest only installs it."""

import base64
import gc
import gzip
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from strooplab import __version__
from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import Study, stored
from strooplab.web.common.bundling import bundled
from strooplab.web.common.files import STATIC
from strooplab.web.common.scenes import Json
from strooplab.web.published import short_codes
from strooplab.web.published.compared import contrasts_of
from strooplab.web.published.daily_site import APP, DiarySettings, installable
from strooplab.web.published.deals import Deals
from strooplab.web.published.font_subset import font_subset
from strooplab.web.published.headline_tables import HEADLINE_RULES, headline_texts
from strooplab.web.published.layouts import SCREEN_KINDS, layout

PAGE = Path(__file__).with_name("page")
INDEX = "index.html"
GENERATOR = "strooplab publish"
_BYTES_PER_ANSWER = 11  # once packed, with its times


@dataclass(frozen=True, kw_only=True)
class PageSettings:
    sync_patch: bool = False
    completion_url: str = ""
    id_parameter: str = ""
    jatos: bool = False  # it sends its answers to the JATOS server that it comes from
    note: str = ""  # on where to hand in
    diary: DiarySettings | None = None  # for the daily test

    @property
    def welcome(self) -> str:
        if self.diary:
            return "published.welcome_daily"
        return "published.welcome_sent" if self.jatos else "published.welcome_text"


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A game's scenes are a million small objects, which the garbage collector would search."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def site_files(
    deals: Deals, settings: PageSettings, progress: Callable[[int, int], None]
) -> dict[str, bytes]:
    """The site's files by name. `progress` hears how many of how many layouts are done."""
    context = base_context(deals.study.protocol)
    contents, letters = {"study": _json(study_json(deals, settings))}, set("0123456789")
    tests = {"": deals}
    for name, own in (settings.diary.further if settings.diary else {}).items():
        tests[f"{name}-"] = own
        contents[f"{name}-study"] = _json(study_json(own, PageSettings()) | {"short_words": None})
    for done, (prefix, name) in enumerate(product(tests, SCREEN_KINDS), 1):
        scenes = layout(tests[prefix], SCREEN_KINDS[name], welcome=settings.welcome)
        letters.update(*(part.get("text", "") for part in scenes["book"]["parts"]))
        contents[prefix + name] = _json(scenes)
        progress(done, len(tests) * len(SCREEN_KINDS))
    for name, path in (("regular", context.font.regular), ("bold", context.font.bold)):
        contents[name] = font_subset(path, "".join(sorted(letters)))
    pages = Environment(
        loader=FileSystemLoader(PAGE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    styles = [STATIC / "base.css", STATIC / "stage.css", PAGE / "page.css"]
    styles += [APP / "daily.css"] if settings.diary else []
    index = pages.get_template(INDEX).render(
        generator=GENERATOR,
        language=context.language.code,
        t=context.language.texts,
        diary=settings.diary,
        jatos=settings.jatos,
        full_screen_key=context.key_label(_full_screen_key(deals.study)),
        note=settings.note,
        completion_host=urlsplit(settings.completion_url).hostname,
        styles="".join(path.read_text("utf-8") for path in styles),
        script=bundled(APP / "app.js" if settings.diary else PAGE / "study_page.js"),
        packed={
            name: base64.b64encode(gzip.compress(content, mtime=0)).decode()
            for name, content in contents.items()
        },
    )
    files = {INDEX: index.encode()}
    return installable(files, context) if settings.diary else files


def is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return f'content="{GENERATOR}"'.encode() in file.read(1000)


def code_characters(deals: Deals) -> int:
    """About the most characters in a code: with every round of practice, and all that is dealt."""
    longest = max(deals.deals, key=lambda deal: sum(map(len, deal.displays)))
    stimuli = [deals.displays[i].stimulus_json() for block in longest.displays for i in block]
    packed = len(gzip.compress(_json([public_study(deals.study), stimuli])))
    return round((packed + 600 + _BYTES_PER_ANSWER * len(stimuli)) * 8 // 5, -2)


def _full_screen_key(study: Study) -> str:
    """An answer key, so that nobody needs any other: F if it is one, or if Space is the only."""
    keys = [key for task in study.tasks for key in task.design.keys if key != "space"]
    return keys[0] if keys and "f" not in keys else "f"


def public_study(study: Study) -> Json:
    """The study as results store it. A file's folder would tell the world the researcher's name."""
    steps = [s.model_copy(update={"picture": Path(s.picture).name}) for s in study.protocol.steps]
    files = {"font": Path(study.protocol.font).name, "steps": tuple(steps)}
    protocol = study.protocol.model_copy(update=files)
    return stored(replace(study, protocol=protocol))


def usual_seed(study: Study) -> int:
    """The same study gives the same page, so publishing it again cuts nobody's session short."""
    return int(_digest(_json(public_study(study))), 16) % 10**9


def study_json(deals: Deals, settings: PageSettings) -> Json:
    """The study as the page reads it, without its scenes."""
    context = base_context(deals.study.protocol)
    study, dealt, texts = deals.study, deals.json(), context.language.texts
    protocol, public = study.protocol, public_study(study)
    return {
        **dealt,
        "id": _digest(_json([public, dealt])),
        "design": _digest(_json(public)),
        "name": study.name,
        "version": __version__,
        "stored": public,
        "parts": [task.variant.name for task in study.tasks],
        "needs_group": protocol.assign == "named",
        "consent": bool(protocol.consent),
        "questions": bool(protocol.questions),
        "show_result": protocol.show_result,
        "sync_patch": settings.sync_patch,
        "completion_url": settings.completion_url,
        "id_parameter": settings.id_parameter,
        "jatos": settings.jatos,
        "sessions": protocol.sessions,
        "needs_keyboard": any(task.design.input == "keyboard" for task in study.tasks),
        "min_screen_px": protocol.min_screen_px,
        "full_screen_key": _full_screen_key(study),
        "diary": settings.diary and settings.diary.json(texts),
        "short_words": None if settings.diary or settings.jatos else short_codes.WORDS,
        "language": context.language.code,
        "animals": context.say("classroom.animals").split(),
        "texts": {
            name.partition(".")[2]: text
            for name, text in texts.items()
            if name.startswith("published.")
        },
        "headline_rules": HEADLINE_RULES,
        "headline_texts": {
            task.variant.name: {
                "title": context.language.title(task.variant.title),
                "points": task.design.points.model_dump() if task.design.points else None,
                **headline_texts(task.game.describe(), context.language, contrasts_of(deals, task)),
            }
            for task in study.tasks
        },
    }


def _json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
