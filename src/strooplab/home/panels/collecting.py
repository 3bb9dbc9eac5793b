"""Dropped files may hold the results of a published page, which must first become trial files."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from strooplab.app.collect import CollectRequest, collect
from strooplab.app.track import ME
from strooplab.errors import StrooplabError
from strooplab.experiments.design import daily
from strooplab.home.messages import Json, PageFault, plain
from strooplab.home.own_folder import HomeFolder, dated_name
from strooplab.home.panels.analyze_form import AnalysisForm, Destination
from strooplab.home.panels.sources import TrialSource, has_trials, open_to_results
from strooplab.home.worker import JobLine
from strooplab.store.daily_folder import daily_folder
from strooplab.web.published.inbox import entries


def taken_in(
    line: JobLine, folder: HomeFolder, form: AnalysisForm, drop: TrialSource
) -> TrialSource | Json:
    """What is to be analysed, or else what the page is to ask or say instead."""
    os.chdir(drop.base)
    paths = drop.relative_paths()
    count, is_daily = _survey(paths)
    if not count:
        return drop
    if is_daily:
        if form.into is None:
            return {"whose": {"count": count, "people": daily.people(daily_folder()), "me": ME}}
        _collect(line, CollectRequest(paths=paths, participant=form.into.name))
        return {"in_diary": True}
    places = [*open_to_results(folder)]
    if form.into is None and places:
        return {"where": {"count": count, "places": [place.listing() for place in places]}}
    into = form.into or Destination()
    place = _place(folder, places, into)
    _collect(line, CollectRequest(paths=paths, out=place.paths[0], repeated=into.repeated))
    if not has_trials(place.paths[0]):
        raise PageFault("none_collected")
    # From here on, the page's questions and exports are about that folder.
    line.tell(about={**form.model_dump(), "source": place.key, "into": None})
    return place


def _survey(paths: Sequence[Path]) -> tuple[int, bool]:
    """How many results there are, damaged ones included, and whether they are daily tests."""
    codes, kinds = [entry.code for entry in entries(paths) if entry.code], set()
    for code in codes:
        with suppress(StrooplabError, ValueError, AttributeError):  # collecting names the fault
            kinds.add(bool(json.loads(code.unpacked()).get("diary")))
    if len(kinds) > 1:
        raise PageFault("daily_and_other")
    return len(codes), True in kinds


def _place(folder: HomeFolder, places: Sequence[TrialSource], into: Destination) -> TrialSource:
    if not into.key:
        name = dated_name(into.name)
        return TrialSource("collected", name, folder.collected, (folder.collected / name,))
    if found := next((place for place in places if place.key == into.key), None):
        return found
    raise PageFault("gone")


def _collect(line: JobLine, request: CollectRequest) -> None:
    done = collect(request, progress=line.progress)
    for warning in done.warnings:
        line.warn(warning)
    damaged = [*map(plain, done.damaged)]
    line.tell(collected={"count": len(done.sessions), "repeats": done.repeats, "damaged": damaged})
