"""Track: the daily test, its diary and its history."""

from functools import partial
from pathlib import Path

from pydantic import Field

from strooplab.app.track import ME, TrackRequest, track
from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design import daily
from strooplab.home import report_folders
from strooplab.home.actions import EmptyForm, Home, PageAction, ShortText
from strooplab.home.messages import Json, as_fault, page_edge
from strooplab.home.panels.protocols import conflict_tasks
from strooplab.home.worker import JobLine
from strooplab.rules.simple import VIGILANCE
from strooplab.store.diary.attached import attached_table, detach
from strooplab.store.diary.folder import daily_folder
from strooplab.store.participants import checked_name
from strooplab.store.sessions import Store
from strooplab.web.common.guards import Upload

SHORT_TRIALS = 24


class TrackForm(Upload):
    name: ShortText = ME
    variant: ShortText | None = None  # by default the person's last one
    language: ShortText | None = None
    tags: list[ShortText] = Field(default_factory=list, max_length=40)
    short: bool = False
    experiment: ShortText | None = None
    end_experiment: bool = False


class DayForm(Upload):
    file: ShortText
    tags: list[ShortText] | None = Field(default=None, max_length=40)
    left_out: bool | None = None


class HistoryForm(Upload):
    name: ShortText
    table: bool = False  # a row per day, in place of the page
    join: ShortText | None = None  # the drop that has a wearable's table
    date_order: ShortText | None = None
    language: ShortText = "en"


def overview(home: Home, form: EmptyForm) -> Json:
    folder, diaries, fault = daily_folder(), {}, None
    store = Store(folder)
    if store.has_trials():
        from strooplab.home.panels.diaries import every_diary

        try:
            diaries = every_diary()
        except StrooplabError as error:  # a damaged file must not cost today's test
            fault = as_fault(error)
    people = [
        {
            "name": name,
            "variant": (daily.last_choices(daily.past_sessions(store, name)) or {}).get("variant"),
            "table": (table := attached_table(folder, name)) and table.path.name,
            **diaries.get(name, {"days": [], "experiments": []}),
        }
        for name in sorted({*daily.people(store), *diaries})
    ]
    return {"me": ME, "variants": [*conflict_tasks(), VIGILANCE], "people": people, "fault": fault}


def start(home: Home, form: TrackForm) -> Json:
    if form.variant not in (None, *conflict_tasks(), VIGILANCE):
        raise failure("home.gone")
    name = checked_name(form.name)
    request = TrackRequest(
        participant=name,
        variant=form.variant,
        # Other colour words would start a person's baseline anew.
        language=None if daily.past_sessions(Store(daily_folder()), name) else form.language,
        tag=form.tags,
        trials=SHORT_TRIALS if form.short else None,
        experiment=form.experiment,
        end_experiment=form.end_experiment,
        window=home.folder.settings().window(),
    )
    home.jobs.forget("history")
    return home.jobs.start("track", "window", _take, request, about={"name": name})


def _take(line: JobLine, request: TrackRequest) -> Json:
    day = track(request, warn=line.warn)
    if day.history_fault:
        line.warn(day.history_fault)
    return {"ending": day.session.ending, "file": day.session.path.name}


def change_day(home: Home, form: DayForm) -> Json:
    from strooplab.app.diary.days import DayEditRequest, edit_day

    edit_day(DayEditRequest(file=form.file, tag=form.tags, left_out=form.left_out))
    home.jobs.forget("history")  # its page or table no longer holds
    return {}


def remove_table(home: Home, form: HistoryForm) -> Json:
    home.jobs.forget("history")
    detach(daily_folder(), form.name)
    return {}


def history(home: Home, form: HistoryForm) -> Json:
    sheet = home.drops.only_file(form.join) if form.join else None
    out = report_folders.new_report(home.folder, "days") if form.table else None
    tidy = partial(report_folders.unless_made, out) if out else None
    about = form.model_dump()
    return home.jobs.start("history", "work", _history, form, sheet, out, about=about, tidy=tidy)


def _history(line: JobLine, form: HistoryForm, sheet: Path | None, out: Path | None) -> Json:
    from strooplab.home.panels.diaries import written_history

    return written_history(line, form.name, sheet, form.date_order, out, page_edge(form.language))


ACTIONS: dict[str, PageAction] = {
    "overview": overview,
    "start": start,
    "change-day": change_day,
    "history": history,
    "remove-table": remove_table,
}
