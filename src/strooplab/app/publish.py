"""Turn a study into a static page, or into an archive that a JATOS server runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import bad_value, check_choice
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.options.tags import MAX_TAGS
from strooplab.app.options.task_choice import load_tasks
from strooplab.app.track import ME
from strooplab.errors import failure
from strooplab.experiments.design import daily
from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.store.drafts import replace_file
from strooplab.store.writer import file_part, writable_folder
from strooplab.text.messages import Message, Option, Quoted, Text, listed, message
from strooplab.web.classroom import programme
from strooplab.web.common.browser_limits import for_browsers
from strooplab.web.published import jatos_archive, site
from strooplab.web.published.codes import CELL_CHARACTERS, FORM_CHARACTERS
from strooplab.web.published.daily_site import DiarySettings, further_studies
from strooplab.web.published.deals import Deals, deal_all

PAGE, JATOS = "page", "jatos"
_MOST_CHARACTERS = 2000  # of the note and of the completion link
_PARTICIPANT = "{participant}"
# SONA shows its credit link with a stand-in for the code, and its study link has `id`.
_SONA_CODE = re.compile(r"(?<=[?&]survey_code=)(?!\{participant\})[^&#]*", re.IGNORECASE)
_UNFILLED = re.compile(r"\{+[^{}]*\}+|%[A-Z_]{4,}%|(?<==)\[\w+\]")


@dataclass(frozen=True, kw_only=True)
class PublishRequest:
    tasks: Sequence[str] = ()  # as a class takes them. The target of `study` comes first
    groups: bool = False  # each person takes one of the tasks, and not all in turn
    short: bool = False  # a bare variant is as long as in a class
    study: StudyChoice = field(default_factory=StudyChoice)
    to: str | None = None  # PAGE or JATOS. By default, the ending of `out` decides
    out: Path | None = None  # by default published/NAME, or published/NAME.jzip
    sync_patch: bool = False
    completion_url: str = ""
    id_parameter: str = ""  # the part of the link that is the participant's code
    note: str = ""  # tells participants where to hand in

    def __post_init__(self) -> None:
        if not self.tasks:
            self.study.require_target()
        if len(self.tasks) > programme.MOST_TASKS:
            raise failure("classroom.many_tasks", most=programme.MOST_TASKS)
        check_choice("to", self.to, (PAGE, JATOS))
        if self.is_for_jatos and self.out and self.out.suffix.lower() != jatos_archive.SUFFIX:
            raise bad_value("out", message("published.no_jzip"))
        for name in ("completion_url", "note"):
            if len(getattr(self, name)) > _MOST_CHARACTERS:
                raise bad_value(name, message("published.long_text", most=_MOST_CHARACTERS))
        if self.completion_url and not _is_web_address(self.completion_url):
            raise bad_value("completion_url", message("published.no_address"))
        if not re.fullmatch(r"(?!(number|group)$)[\w.-]{0,60}", self.id_parameter.lower()):
            raise bad_value("id_parameter", message("published.no_parameter"))

    @property
    def is_for_jatos(self) -> bool:
        if self.to is None and self.out:
            return self.out.suffix.lower() == jatos_archive.SUFFIX
        return self.to == JATOS


@dataclass(frozen=True)
class PublishOutcome:
    index: Path  # the page, or the archive
    files: tuple[Path, ...]  # all that must be hosted
    sequences: int
    advice: tuple[Message, ...]  # on links and on handing in
    is_daily: bool
    warnings: tuple[Text, ...]


def publish(request: PublishRequest, *, progress: ShowProgress = no_progress) -> PublishOutcome:
    study, warnings = for_browsers(_study(request), in_class=False)
    settings = _settings(request, study)
    index = _free_path(request, study)
    seeds = (request.study.seed, study.protocol.seed, site.usual_seed(study))
    deals = deal_all(study, next(seed for seed in seeds if seed is not None))
    with progress(message("steps.screens")) as tell:
        files = site.site_files(deals, settings, tell)
    if settings.jatos:
        files = {index.name: jatos_archive.archive(study, files)}
    for name, content in files.items():
        replace_file(index.with_name(name), content)
    return PublishOutcome(
        index=index,
        files=tuple(map(index.with_name, files)),
        sequences=len(deals.deals),
        advice=() if settings.diary else tuple(_advice(deals, settings)),
        is_daily=settings.diary is not None,
        warnings=(*warnings, *_about_size(deals, settings)),
    )


def _study(request: PublishRequest) -> Study:
    targets = [*filter(None, [request.study.target]), *request.tasks]
    studies = load_tasks(targets, request.study, short=request.short)
    return programme.in_groups(studies) if request.groups else programme.in_turn(studies)


def _settings(request: PublishRequest, study: Study) -> site.PageSettings:
    is_daily = study.name == daily.PROTOCOL
    given = {name: getattr(request, name) for name in ("completion_url", "id_parameter", "note")}
    for name, value in (given | {"to": request.is_for_jatos}).items():
        if is_daily and value:
            raise bad_value(name, message("published.daily_stays"))
    url, is_for_sona = _SONA_CODE.subn(_PARTICIPANT, request.completion_url)
    if found := _UNFILLED.search(url.replace(_PARTICIPANT, "")):
        raise bad_value("completion_url", message("published.unfilled", text=Quoted(found[0])))
    return site.PageSettings(
        sync_patch=request.sync_patch,
        completion_url=url,
        id_parameter=request.id_parameter or ("id" if is_for_sona else ""),
        note=request.note,
        diary=_diary(study) if is_daily else None,
        jatos=request.is_for_jatos,
    )


def _diary(study: Study) -> DiarySettings:
    further = further_studies(study).items()
    return DiarySettings(ME, MAX_TAGS, {n: deal_all(s, site.usual_seed(s)) for n, s in further})


def _advice(deals: Deals, settings: site.PageSettings) -> list[Message]:
    study, cycle = deals.study, balanced_after(deals.study)
    groups = study.protocol.groups
    named = [message("published.groups", groups=listed(groups))] if groups else []
    advice = []
    if settings.id_parameter:
        advice.append(message("published.link_needs", name=settings.id_parameter))
    if settings.jatos and cycle > 1:
        minutes = jatos_archive.idle_minutes(study)
        advice.append(message("published.places", *named, count=cycle, minutes=minutes))
    elif cycle > 1:
        advice.append(message("published.number_links", *named, count=cycle))
    if not settings.jatos:
        characters = site.code_characters(deals)
        cut = (
            [message("published.forms", most=FORM_CHARACTERS)]
            if characters > FORM_CHARACTERS
            else []
        )
        advice.append(message("published.code_length", *cut, count=characters))
    return advice


def _about_size(deals: Deals, settings: site.PageSettings) -> list[Message]:
    if settings.jatos:
        size, most = jatos_archive.result_bytes(deals) / 1e6, jatos_archive.MOST_RESULT_BYTES / 1e6
        return [message("published.large_session", size=size, most=most)] if size > most else []
    is_long = site.code_characters(deals) > CELL_CHARACTERS
    return [message("published.long_code", most=CELL_CHARACTERS)] if is_long else []


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
    except ValueError:
        return False
    is_plain = text.isprintable() and not {" ", "\\"} & set(text)
    return is_plain and url.scheme in ("http", "https") and bool(url.hostname)


def _free_path(request: PublishRequest, study: Study) -> Path:
    """Of the page or the archive. Only an earlier one of ours may be replaced."""
    usual = Path("published", file_part(study.name))
    if request.is_for_jatos:
        path, is_ours = (
            request.out or usual.with_suffix(jatos_archive.SUFFIX),
            jatos_archive.is_ours,
        )
    else:
        path, is_ours = (request.out or usual) / site.INDEX, site.is_ours
    writable_folder(path.parent)
    if path.exists() and not is_ours(path):
        remedy = message("published.choose_folder", option=Option("out"))
        raise failure("published.foreign_page", remedy, index=path)
    return path
