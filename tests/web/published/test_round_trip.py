"""A page's tables, its result and `collect` together give the rows that the window would write."""

import json
from random import Random

import pytest

from strooplab.analysis.results.class_headlines import class_headlines
from strooplab.analysis.results.headlines import headlines_of_files
from strooplab.analysis.results.summary import summarise
from strooplab.data.readers import read
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.recording import resume
from strooplab.experiments.session.rows import Identity
from strooplab.stimuli.headline_result import HeadlineWords
from strooplab.store.row import BROWSER
from strooplab.web.common.bundling import bundled
from strooplab.web.common.finished_trials import TimedAnswer, answered_row
from strooplab.web.published.codes import find_codes
from strooplab.web.published.deals import deal_all
from strooplab.web.published.result import scored
from strooplab.web.published.site import PAGE, PageSettings, study_json
from support.classroom import DEVICE
from support.marks import only_first
from support.published import collected

WHO = Identity("Robot", "2031-05-17T08:30:00.000+02:00", BROWSER)
FURTHER = (
    *("confusion-action", "meschugge-junior", "pvt", "daily", "demo"),
    *("before-after", "bilingual", "emotional", "list-wide", "soa"),
)


def module(name):
    return f'(() => {{ {bundled(PAGE / f"{name}.js")}; return modules["page/{name}"]; }})()'


OUTCOME = f"""(text) => {{
  const [study, session] = JSON.parse(text);
  const course = new ({module("course")}.Course)(study, null, session.deal, session.records);
  return {module("result")}.outcomeOf(study, {{ ...session, page: study.id }}, course);
}}"""


def played(plan, skill, rng):
    """The records of someone who is right this often, and the rows that Python makes of them."""
    records, rows = [], []
    while block := plan.next_block([row.correct for row in rows]):
        game, context = (
            block.task.game,
            task_context(base_context(plan.study.protocol), plan, block.task),
        )
        for trial in block.trials:
            anything = ["", *game.offered(trial.stimulus)]
            right = game.expected(trial.stimulus) or [""]
            answer = rng.choice(sorted(right) if rng.random() < skill else anything)
            rt_ms = rng.randrange(150, 1500) + 0.125 if answer else None
            onset_ms = 2000.5 * len(rows)
            timed = TimedAnswer(
                answer=answer,
                rt_ms=rt_ms,
                call_ms=rt_ms if game.takes_calls and rng.random() < 0.1 else None,
                input="touch" if answer else "",
                flags=rng.choice([()] * 9 + [("focus-lost",), ("page-hidden", "resumed")]),
                planned_onset_ms=onset_ms - 1.5,
                onset_ms=onset_ms,
                duration_ms=(rt_ms or 3000) + 12.5,
                apart_ms=abs(trial.stimulus.soa_ms) or None,
                dropped_frames=rng.randrange(2),
            )
            records.append(timed.model_dump())
            rows.append(answered_row(WHO, block.task, trial, context.shown(trial.stimulus), timed))
    return records, rows


@pytest.mark.parametrize("target", only_first(["meschugge-1988", *FURTHER]))
def test_each_kind_of_study(devices, tmp_path, target, monkeypatch):
    monkeypatch.setattr("strooplab.web.published.deals.FEWEST_DEALS", 2)
    deals, rng, page = deal_all(load_study(target), 1), Random(target), devices.laptop()
    study = study_json(deals, PageSettings())
    for number, skill in ((1, 0.9), (len(deals.deals), 0.55)):
        records, rows = played(deals.deals[number - 1].plan, skill, rng)
        session = {
            "participant": WHO.participant,
            "number": number,
            "deal": number - 1,
            "id": f"{number:08}",
            "fromAddress": [],
            "records": records,
            "facts": {"session": WHO.session, "device": DEVICE},
        }
        outcome = page.evaluate(OUTCOME, json.dumps([study, session]))
        assert outcome["finished"]
        assert scored(next(find_codes(outcome["code"])).unpacked()).rows == rows

        (own,) = collected(tmp_path / str(number), outcome["code"]).sessions
        language = base_context(deals.study.protocol).language
        due = headlines_of_files([own.path])
        if target == "emotional":  # it has no usual effect, and shows what a class would
            (people,) = class_headlines(summarise(read(own.path))).pupils.values()
            due = {"stroop": people[WHO.participant]}
        words = {name: HeadlineWords(each, language) for name, each in due.items()}
        assert {headline["variant"]: headline["words"] for headline in outcome["cards"]} == {
            name: {k: getattr(w, k) for k in ("name", "meaning", "figure", "interval", "details")}
            for name, w in words.items()
        }
        # The JSON file's seed, number and group give these very trials again.
        again = resume(own.path)
        again.file.close()
        assert again.correct == [row.correct for row in rows]
