"""Turn a study into a static page that needs no server."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import bad_value
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.options.tags import MAX_TAGS
from strooplab.app.track import ME
from strooplab.errors import failure
from strooplab.experiments.design import daily
from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.store.drafts import replace_file
from strooplab.store.writer import file_part, writable_folder
from strooplab.text.messages import Option, Text, message
from strooplab.web.common.browser_limits import for_browsers
from strooplab.web.published import site
from strooplab.web.published.codes import CELL_CHARACTERS
from strooplab.web.published.deals import deal_all

_MOST_CHARACTERS = 2000  # of the note and of the completion link


@dataclass(frozen=True, kw_only=True)
class PublishRequest:
    study: StudyChoice
    out: Path | None = None  # by default published/NAME
    sync_patch: bool = False
    completion_url: str = ""
    note: str = ""  # tells participants where to hand in

    def __post_init__(self) -> None:
        self.study.require_target()
        for name in ("completion_url", "note"):
            if len(getattr(self, name)) > _MOST_CHARACTERS:
                raise bad_value(name, message("published.long_text", most=_MOST_CHARACTERS))
        if self.completion_url and not _is_web_address(self.completion_url):
            raise bad_value("completion_url", message("published.no_address"))


@dataclass(frozen=True)
class PublishOutcome:
    index: Path
    files: tuple[Path, ...]  # all that must be hosted
    sequences: int
    balanced_after: int  # participants, if their links are numbered
    groups: tuple[str, ...]
    code_characters: int  # about how long a result's code will be
    is_daily: bool
    warnings: tuple[Text, ...]


def publish(request: PublishRequest, *, progress: ShowProgress = no_progress) -> PublishOutcome:
    study, warnings = for_browsers(request.study.load(), in_class=False)
    settings = _settings(request, study)
    folder = request.out or Path("published", file_part(study.name))
    _check_free(writable_folder(folder))
    seeds = (request.study.seed, study.protocol.seed, site.usual_seed(study))
    deals = deal_all(study, next(seed for seed in seeds if seed is not None))
    with progress(message("steps.screens")) as tell:
        files = site.site_files(deals, settings, tell)
    for name, content in files.items():
        replace_file(folder / name, content)
    characters = site.code_characters(deals)
    if characters > 0.8 * CELL_CHARACTERS:
        warnings.append(message("published.long_code", most=CELL_CHARACTERS))
    return PublishOutcome(
        index=folder / site.INDEX,
        files=tuple(folder / name for name in files),
        sequences=len(deals.deals),
        balanced_after=balanced_after(study),
        groups=study.protocol.groups,
        code_characters=characters,
        is_daily=settings.diary is not None,
        warnings=tuple(warnings),
    )


def _settings(request: PublishRequest, study: Study) -> site.PageSettings:
    is_daily = study.name == daily.PROTOCOL
    for name in ("completion_url", "note"):
        if is_daily and getattr(request, name):
            raise bad_value(name, message("published.daily_stays"))
    return site.PageSettings(
        sync_patch=request.sync_patch,
        completion_url=request.completion_url,
        note=request.note,
        diary=site.DiarySettings(ME, MAX_TAGS) if is_daily else None,
    )


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
    except ValueError:
        return False
    is_plain = text.isprintable() and not {" ", "\\"} & set(text)
    return is_plain and url.scheme in ("http", "https") and bool(url.hostname)


def _check_free(folder: Path) -> None:
    """Only an earlier page of ours may be replaced."""
    index = folder / site.INDEX
    if index.exists():
        with index.open("rb") as file:
            if f'content="{site.GENERATOR}"'.encode() not in file.read(1000):
                raise failure(
                    "published.foreign_page",
                    message("published.choose_folder", option=Option("out")),
                    index=index,
                )
