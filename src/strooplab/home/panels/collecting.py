"""Collects the results of published pages among dropped files, into a folder or a diary."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from strooplab.app.collect import CollectRequest, collect
from strooplab.app.track import ME
from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design import daily
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, dated_name
from strooplab.home.panels.analyze_form import AnalysisForm, Destination
from strooplab.home.panels.sources import TrialSource, has_trials, open_to_results
from strooplab.home.worker import JobLine
from strooplab.store.diary.folder import daily_folder
from strooplab.store.sessions import Store
from strooplab.store.standing import about_own_tasks
from strooplab.web.published.inbox import content_of, entries
from strooplab.web.published.result import heading_of


def taken_in(
    line: JobLine, folder: HomeFolder, form: AnalysisForm, drop: TrialSource, report: str = ""
) -> TrialSource | Json:
    """Collect any results in the drop. Returns the source to analyse, or a reply for the page."""
    paths = drop.paths
    count, devices = _survey(paths, pages := folder.pages())
    if not count:
        return drop
    if devices:
        # A single name is no answer where the tests come from several phones.
        into = form.into or Destination()
        owners = into.owners or dict.fromkeys(
            devices if into.name and len(devices) == 1 else (), into.name
        )
        if owners.keys() != devices.keys():
            return {"whose": {"count": count, **_whose(devices)}}
        _collect(line, CollectRequest(paths=paths, owners=owners))
        return {"diaries": [*dict.fromkeys(name.strip() for name in owners.values())]}
    places = [*open_to_results(folder)]
    if form.into is None and places:
        return {"where": {"count": count, "places": [place.listing() for place in places]}}
    into = form.into or Destination()
    place = _place(folder, places, into)
    _collect(
        line, CollectRequest(paths=paths, page=pages, out=place.paths[0], repeated=into.repeated)
    )
    if not has_trials(place.paths[0]):
        with suppress(OSError):
            place.paths[0].rmdir()
        raise failure("home.none_collected")
    # From here on, the page's questions and exports are about that folder.
    line.tell(
        about={
            **form.model_dump(),
            "source": place.key,
            "into": None,
            "report": report,
            "folder": str(place.folder),
        }
    )
    return place


def _survey(
    paths: Sequence[Path], pages: Sequence[Path]
) -> tuple[int, dict[str, list[tuple[str, str]]]]:
    """How many results there are, damaged ones included, and each device's daily tests."""
    count = 0
    devices: dict[str, list[tuple[str, str]]] = {}  # each test's name on the device, and its file
    for entry in entries(paths):
        count += entry.code is not None
        with suppress(StrooplabError):  # collecting names the fault
            if entry.code and (heading := heading_of(content_of(entry.code, [*pages, *paths]))):
                devices.setdefault(heading.diary or "", []).append(
                    (heading.participant, entry.file)
                )
    if "" in devices and len(devices) > 1:
        raise failure("home.daily_and_other")
    return count, {} if "" in devices else devices


def _whose(devices: Mapping[str, Sequence[tuple[str, str]]]) -> Json:
    store = Store(daily_folder())
    owners = {
        s.record.handed_in.diary: s.participant for s in store.sessions() if s.record.handed_in
    }
    phones = [
        {
            "device": device,
            "count": len(tests),
            "name": tests[-1][0][:64],
            "file": tests[-1][1],
            "owner": owners.get(device),
        }
        for device, tests in devices.items()
    ]
    return {"phones": phones, "people": daily.people(store), "me": ME}


def _place(folder: HomeFolder, places: Sequence[TrialSource], into: Destination) -> TrialSource:
    if not into.key:
        name = dated_name(into.name)
        return TrialSource("collected", name, folder.collected, (folder.collected / name,))
    if found := next((place for place in places if place.key == into.key), None):
        return found
    raise failure("home.gone")


def _collect(line: JobLine, request: CollectRequest) -> None:
    done = collect(request, progress=line.progress)
    new = {each.path for each in done.sessions}
    stored = Store(request.out).sessions() if request.out and new else []
    for warning in (*done.warnings, *about_own_tasks(s for s in stored if s.path in new)):
        line.warn(warning)
    counts = {"count": len(done.sessions), "extended": len(done.extended), "repeats": done.repeats}
    line.tell(collected={**counts, "unfinished": done.unfinished, "damaged": done.damaged})
