import re
import shutil
from xml.etree import ElementTree

import docx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from strooplab.analysis import StrooplabError
from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.presentation import figures, folder, plots
from strooplab.analysis.presentation.writing import write_report
from strooplab.analysis.results.summary import summarise
from strooplab.experiments.design.study import load_study, stored
from strooplab.text.numbers import bayes
from support.browser import LAPTOP, PHONE, open_chromium
from support.report import apa_results, finding_of, methods_of, procedure_of
from support.trials import GAMES, frame_of, played, study, written

MARKUP = '=<b id="x">$\\x$ 日本</b>'
FIGURES = set(folder.FIGURES) - {"planned"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two games, two sessions each, with awkward names and one badly timed session."""
    games = {MARKUP: GAMES["confusion-pro"], "meschugge": GAMES["meschugge-1988"]}
    trials = frame_of(played(5, 72, games) + played(5, 72, games, seed=1, session="2026-03-02"))
    trials.loc[(trials["participant"] == "p2") & (trials["session"] == "2026-03-02"), "flags"] = (
        "no-vblank"
    )
    out = tmp_path_factory.mktemp("report")
    asked = Asked(
        AnalysisDesign.of("condition,session"), hierarchical=True, equivalence=20, robustness=True
    )
    write_report(summarise(trials.replace({"participant": {"p1": MARKUP}}), asked=asked), out)
    return out


@pytest.fixture(scope="module")
def browser():
    with open_chromium() as chromium:
        yield chromium


def opened(browser, report, device):
    page = browser.new_page(**device)
    page.goto((report / "report.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return page


def test_the_page_in_a_browser(browser, report):
    page = browser.new_page(**LAPTOP)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((report / "report.html").as_uri())
    assert len(requests) == 1
    assert MARKUP in page.inner_text("h1")
    assert page.locator("#x").count() == 0
    assert page.inner_text("header").startswith("Simulated data")
    assert not re.search(r"\b(nan|None|inf)\b|<NA>|<i>", page.text_content("main"))
    assert "RT is response time" in page.inner_text("header")
    assert "A trial is congruent if" in page.inner_text("header")
    assert page.locator("figure:visible").count() == 1
    assert "From here on, the figures are of all trials pooled" in page.inner_text("main")
    assert page.locator("table:visible").count() == 0
    assert "Timing is doubtful in 1 session" in page.inner_text("#sessions > summary")
    page.click("#sessions > summary")
    assert "no vertical blank" in page.inner_text("#sessions td.bad")
    assert "An early or unsure one was stamped over 3 ms before" in page.inner_text("#sessions")


def test_the_further_statistics_are_on_the_page(browser, report):
    page = opened(browser, report, LAPTOP)
    for section, table in (("effects", "effects"), ("compared", "comparisons")):
        first = pd.read_csv(report / f"{table}.csv")["bf10"][0]
        assert bayes(first) in page.locator(f"#{section} [data-title=BF₁₀]").all_inner_texts()
    assert page.locator("#analysis-1 [data-title=BF₁₀]").count()
    true_sd = pd.read_csv(report / "true_effects.csv")["true_sd_ms"][0]
    assert page.inner_text("#true-effects [data-title='True SD']") == f"{true_sd:.2f}"
    assert "shrunken" in page.locator("#true-effects svg:visible").text_content()
    tests = len(pd.read_csv(report / "evidence.csv"))
    for section in ("equivalence", "ranks"):
        assert page.locator(f"#{section} tbody tr").count() == tests
    assert {"M", "p"} <= set(page.locator("#paper i").all_inner_texts())
    for said in ("REML", "Cauchy", "two one-sided", "true SD", "90% CI"):
        assert said in page.inner_text("#paper")


@pytest.mark.parametrize("device", [PHONE, {"viewport": {"width": 700, "height": 900}}, LAPTOP])
def test_labels_can_be_read_and_no_column_is_hidden(browser, report, device):
    page = opened(browser, report, device)
    assert page.locator("figure svg:visible").count() == len(FIGURES)
    scale = "Math.hypot(t.getScreenCTM().a, t.getScreenCTM().b)"
    size = f"t => parseFloat(getComputedStyle(t).fontSize) * {scale}"
    assert min(page.locator("svg:visible text").evaluate_all(f"all => all.map({size})")) >= 10
    hidden = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
    assert page.locator(".scroll").evaluate_all(hidden) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_every_table_and_figure_says_that_it_is_simulated(report):
    tables = list(report.glob("*.csv"))
    assert len(tables) >= 17
    for path in tables:
        assert pd.read_csv(path)["simulated"].all(), path.name
    for name in FIGURES:
        drawing = ElementTree.parse(folder.figure_path(report, name, "svg")).getroot()
        assert "SIMULATED DATA" in "".join(drawing.itertext())
        assert folder.figure_path(report, name, "pdf").read_bytes().startswith(b"%PDF")


def test_a_new_report_leaves_nothing_of_the_old_and_all_else(report, tmp_path):
    out = shutil.copytree(report, tmp_path / "out")
    (out / "mine.csv").write_text("mine")
    write_report(summarise(played(1, 2, phase="practice")), out)
    left = {path.name for path in out.rglob("*") if path.is_file()}
    assert left == {"report.html", "trial_status.csv", "flow.csv", "mine.csv"}
    assert "There is nothing to score" in (out / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "name", ["report.html", "conditions.csv", "figures/effects.pdf", "paper.docx"]
)
def test_a_users_file_is_never_replaced(name, tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(StrooplabError, match="strooplab did not write"):
        write_report(summarise(study(2, 5)), tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_the_word_file_has_the_text_the_tables_and_the_figures(report):
    paper = docx.Document(report / "paper.docx")
    text = " ".join(each.text for each in paper.paragraphs)
    assert text.startswith("Methods Simulated data")
    assert MARKUP in text
    assert "F" in {run.text for each in paper.paragraphs for run in each.runs if run.italic}
    assert len(paper.inline_shapes) == text.count("Figure ") == 4
    ms = pd.read_csv(report / "effects.csv")["ms"][0]
    assert any(f"{ms:.1f}" == c.text for t in paper.tables for r in t.rows for c in r.cells)


def test_a_word_file_that_someone_has_edited_is_not_replaced(report, tmp_path):
    paper = docx.Document(report / "paper.docx")
    paper.core_properties.last_modified_by = "the author"
    paper.save(tmp_path / "paper.docx")
    with pytest.raises(StrooplabError, match=r"paper\.docx"):
        folder.check(tmp_path)


def test_figures_share_their_axes_and_have_their_n_and_the_users_labels():
    summary = summarise(pd.concat([study(4, variant="a"), study(6, variant="b")]))
    with figures.styled(labels={"a": "First task", "mean_rt": "Latency"}):
        figure = plots.conditions(summary, {"conditions": summary.conditions})
    first, second = figure.axes
    assert [own.get_title("left") for own in figure.axes] == ["First task (N = 4)", "b (N = 6)"]
    assert (first.get_ylim(), figure.get_supylabel()) == (second.get_ylim(), "Latency")
    cells = summary.person_cells.query("variant == 'a'")
    scores = cells.pivot(index="participant", columns="level", values="mean_rt_ms")
    own = scores.sub(scores.mean(axis=1), axis=0).iloc[:, 0]
    width = 2 * stats.t.ppf(0.975, 3) * own.sem() * (3 / 2) ** 0.5
    assert np.ptp(first.lines[0].get_ydata()) == pytest.approx(width)
    with pytest.raises(StrooplabError, match="has the name 'c'"):
        plots.check_labels(summary, ["a", "c"])


def people(*costs):
    return written(
        *[
            (condition, 1, 500 + 10 * n + extra, {"participant": n})
            for n, cost in enumerate(costs)
            for condition, extra in (("congruent", 0), ("incongruent", cost))
        ]
    )


@pytest.mark.parametrize(
    ("trials", "sentence"),
    [
        (
            people(50, 60, 70),
            "Answers were 60 ms slower with a conflicting stimulus than with a matching one.",
        ),
        (people(-50, -60, -70), "60 ms faster"),
        (
            people(-50, 10, 70),
            "than with a matching one, which could be chance.",
        ),
        (written(*[("simple", 1, 250)] * 300, ("simple", 0, 250)), " 99% of answers were right"),
        (written(("simple", 1, 250), variant="simple-rt"), "100% of answers were right, in 250 ms"),
    ],
)
def test_the_finding_claims_what_the_data_show(trials, sentence):
    assert sentence in finding_of(summarise(trials)).sentence


def test_the_finding_for_several_variants():
    trials = pd.concat([study(effect=100, variant="a"), study(effect=-40, variant="b", seed=1)])
    found = finding_of(summarise(trials))
    assert re.fullmatch(
        r"A conflicting stimulus cost \d+ ms in a, and saved \d+ ms in b\.", found.sentence
    )
    assert found.detail == (
        "The slowing is clear in "
        "a, but not in the rest. The saving is clear in b. The interference is compared between "
        "a and b. In ms, the effect is clearly larger in “a” (p < .001). In proportion to baseline "
        "time, the effect is clearly larger in “a” (p < .001)."
    )


def test_the_apa_sentence():
    assert apa_results(summarise(people(50, 60, 70))) == [
        "In the Stroop task, responses were slower on incongruent trials (M = 570.0 ms, SD = 20.0) "
        "than on "
        "congruent trials (M = 510.0 ms, SD = 10.0), a difference of 60.0 ms, 95% CI [35.2, 84.8], "
        "t(2) = 10.39, p = .009, dz = 6.00, BF10 = 6.70. The error rate was 0.0% on incongruent "
        "trials and 0.0% on congruent trials, a difference of 0.0 percentage points."
    ]


def test_the_methods_count_what_was_removed():
    trials = study(4, 10, sessions=2).assign(correct=1)
    trials.loc[:5, "rt_ms"] = 100
    sample, analysis = methods_of(summarise(trials))
    assert "had 2 sessions. As recorded, a session had 30 test trials of the Stroop task" in sample
    assert "from 200 to 5,000 ms. That removed 6 RTs (2.5%)" in analysis


def test_the_procedure_comes_from_the_protocols():
    def sidecar(**overrides):
        return stored(load_study("stroop", overrides))

    text = procedure_of([sidecar(language="de", deadline_ms=1500), sidecar(deadline_ms=1500)])
    assert "applied to 1 of 2 sessions. Words and instructions were in German." in text
    assert "followed 12 practice trials with feedback. " in text
    assert "400–600 ms. The deadline for an answer was 1,500 ms." in text
    assert "The keys were D, F, J and K. A legend showed the keys’ colours as patches." in text
    assert procedure_of([{"protocol": {"part": [7], "language": []}, "display": "big"}, {}]) == ""


@pytest.mark.parametrize(
    ("variant", "settings", "keys", "source", "said", "unsaid"),
    [
        (
            "meschugge-1988",
            {},
            {},
            "window",
            [
                "D, F, J and K. There was one key for each place in the hand",
                "The call was made with the space bar",
                "500 ms after",
            ],
            ["legend", "forbidden"],
        ),
        (
            "meschugge-word",
            {"hand": "full", "nogo": False},
            {},
            "window",
            [
                "a hand of 12 cards",
                "The right card named the command’s ink",
                "clicked or tapped",
                "forbidden",
            ],
            ["keys were", "die", "Contra”", "no card"],
        ),
        (
            "meschugge-junior",
            {},
            {},
            "browser",
            ["word and ink swapped", "tapped, clicked or given with the keys D"],
            ["die", "Contra”"],
        ),
        (
            "meschugge-1988",
            {},
            {"voice": {}},
            "window",
            ["The keys were D", "could also be made aloud"],
            ["were spoken"],
        ),
        (
            "confusion-pro",
            {},
            {"legend": "words"},
            "window",
            ["three dice", "With a circle", "colours in words"],
            ["patches"],
        ),
        (
            "confusion",
            {},
            {"voice": {"card_and_call": True}},
            "window",
            ["were spoken", "The action wow took a key", "timed by the key"],
            ["circle", "keys were"],
        ),
        (
            "stroop-reverse",
            {},
            {"voice": {}},
            "window",
            ["the colour it named", "were spoken"],
            ["wow", "keys"],
        ),
        ("simple-rt", {}, {}, "window", ["turned into a disc", "The key was J."], ["legend"]),
    ],
)
def test_the_procedure_is_true_of_each_game(variant, settings, keys, source, said, unsaid):
    text = procedure_of([{**stored(load_study(variant, keys, settings)), "source": source}])
    assert [part for part in said if part not in text] == []
    assert [part for part in unsaid if part in text] == []
