"""Each number and claim of the methods and results is true of the trial files.

The files are read here with pandas alone. A sentence with a digit in it must have a check.
"""

# ruff: noqa: E501

import json
import re
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from strooplab.analysis.core.options import Options
from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.results.summary import summarise
from strooplab.app.study.sessions import session_named, set_aside
from strooplab.app.study.withdrawal import WithdrawRequest, withdraw
from strooplab.data.readers import ReadOptions, read
from support.report import apa_results, methods_of
from support.studies import simulate_in

TITLES = {"Stroop": "stroop", "Confusion": "confusion", "Meschugge Colour": "meschugge-colour"}
N, VISIT = r"(−?[\d,]*\.?\d+)", ["participant", "session"]
RANGE = r"([\d,]+(?: to [\d,]+)?)"
T_TEST = rf"95% CI \[{N}, {N}\], t\({N}\) = {N}, (?:Holm-corrected )?p [=<>] {N}"


def protocol_of(rng):
    kind = rng.choice(["one", "two", "items"])
    keys = {
        "practice": rng.choice([0, 6]),
        "block_size": rng.choice([16, 20, 48]),
        "deadline_ms": rng.choice([1500, 3000]),
        "counterbalance": rng.choice([[], ["keys"], ["order", "keys"]]),
        "sessions": rng.choice([1, 1, 2]),
        **({"seed": 7} if rng.random() < 0.3 else {}),
    }
    parts = '[[part]]\nvariant = "stroop"\n'
    if kind == "items":
        parts += 'items = "items.csv"\n[analysis]\nwithin = ["condition", "pc"]\n'
    else:
        keys["trials"] = rng.choice([36, 48])
        parts += rng.choice(["", "exposure_ms = 1000\n"])
    if kind == "two":
        parts += f'[[part]]\nvariant = "{rng.choice(["confusion", "meschugge-colour"])}"\n'
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()) + parts


class Files:
    """A random study with random mishaps and options, and what should come of it."""

    def __init__(self, folder, seed):
        rng = Random(seed)
        data = simulate_in(folder, protocol_of(rng), people=8, seed=seed)
        people = sorted({pd.read_csv(p)["participant"][0] for p in data.glob("*.csv")})
        gone, aside, stopped, dropped, named, careless = rng.sample(people, 6)

        def file_of(who):
            return sorted(data.glob(f"{who}_*.csv"))[-1]

        def happens():
            return rng.random() < 0.4 and seed % 6

        self.withdrawn = int(bool(happens()))
        if self.withdrawn:
            withdraw(WithdrawRequest(folder=data, participant=gone))
        if happens():
            path = file_of(stopped)
            path.write_text("".join(path.read_text().splitlines(keepends=True)[:-9]))
            self.note(path, finished=False)
        if happens():
            self.note(file_of(named), colour_check={"passed": False})
        if happens():
            for path in data.glob(f"{careless}_*.csv"):
                own = pd.read_csv(path, dtype=str)
                own.loc[::2, "correct"] = "0"
                own.to_csv(path, index=False)
        self.is_published = happens()
        for path in data.glob("*.csv") if self.is_published else ():
            self.note(path, handed_in={"id": path.stem})
        files = [pd.read_csv(p).assign(file=p.name) for p in sorted(data.glob("*.csv"))]
        self.records = {p.stem + ".csv": json.loads(p.read_text()) for p in data.glob("*.json")}
        self.all = rows = pd.concat(files, ignore_index=True)
        self.tests = rows = rows[rows["phase"] == "test"]
        drop = {"participant": [dropped]} if happens() else {}
        drop |= {"block": ["1"]} if happens() and rows["block"].max() > 2 else {}
        steps = {
            f"by dropping the data with {name} = '{values[0]}'": rows[name].astype(str).isin(values)
            for name, values in drop.items()
        }
        if happens():
            set_aside(session_named(data, file_of(aside).name), "fire alarm")
            steps["by the experimenter’s decision (“fire alarm”)"] = (
                rows["file"] == file_of(aside).name
            )
        self.options = Options(
            trim=rng.choice(["fixed", "sd", "mad"]),
            max_rt=rng.choice([None, 1400]),
            exclude=[named] if happens() else [],
            exclude_flagged=bool(happens()),
        )
        steps["by the analyst’s decision"] = rows["participant"].isin(self.options.exclude)
        self.losses = Counter()
        for why, goes in steps.items():
            rows = self.without(rows, goes[rows.index], why)
        for why, goes in self.flagged(rows) if self.options.exclude_flagged else ():
            rows = self.without(rows, goes[rows.index], f"on these grounds: {why}")
        self.rows = rows.assign(kept=self.kept(rows))
        self.counting = [self.records[name] for name in rows["file"].unique()]
        self.summary = summarise(read(data, ReadOptions(drop=drop)), self.options, resample=True)

    @staticmethod
    def note(path, **keys):
        path = path.with_suffix(".json")
        path.write_text(json.dumps(json.loads(path.read_text()) | keys))

    def without(self, rows, goes, why):
        rest = rows[~goes]
        self.losses[why, "trial"] = int(goes.sum())
        self.losses[why, "participant"] = (
            rows["participant"].nunique() - rest["participant"].nunique()
        )
        return rest

    def flagged(self, rows):
        timed = (rows["correct"] == 1) & rows["rt_ms"].notna()
        own = rows.assign(timed=timed, lost=timed & self.kept(rows).isna())
        people = own.groupby(["variant", "participant"])
        wrong = people["correct"].transform("mean") < 0.7
        cut = people["lost"].transform("sum") / people["timed"].transform("sum") > 0.2
        names = ("accuracy below 70%", "over 20% of RTs trimmed")
        yield from (
            (names[0], wrong & ~cut),
            ("; ".join(names), wrong & cut),
            (names[1], cut & ~wrong),
        )

    def kept(self, rows):
        rt = rows["rt_ms"].where(rows["correct"] == 1)
        rt = rt.where(rt.between(200, self.options.max_rt or 5000))
        cells = rt.groupby([rows[name] for name in ("variant", *VISIT, "condition")])
        if self.options.trim == "sd":
            return rt.mask((rt - cells.transform("mean")).abs() > 2.5 * cells.transform("std"))
        if self.options.trim == "mad":
            mad = cells.transform(lambda own: (own - own.median()).abs().median())
            return rt.mask((rt >= cells.transform("median") + 3 * 1.4826 * mad) & (mad > 0))
        return rt

    def scores(self, column, factors, variant="stroop"):
        """People × cells."""
        rows = self.rows[self.rows["variant"] == variant].assign(
            error=lambda t: 100 - 100 * t["correct"]
        )
        if column == "error":
            return rows.pivot_table(column, "participant", factors).dropna()
        rows = rows.assign(log=np.log(rows["kept"]))
        means = rows.groupby([*VISIT, *factors])[column].mean().reset_index()
        return means.pivot_table(column, "participant", factors)

    def effect(self, variant, baseline):
        return self.scores("kept", ["condition"], variant)[["incongruent", baseline]].dropna()

    def contrast(self, column, weights):
        """Of the planned design. `weights` has one for each level of the factors that it tells apart."""
        cells = self.scores(column, ["condition", "pc"]).loc[self.in_design()]
        names = cells.columns.names
        return cells @ [
            np.prod(
                [
                    weights[n].get(v, 0) if n in weights else 0.5
                    for n, v in zip(names, cell, strict=True)
                ]
            )
            for cell in cells
        ]

    def in_design(self):
        return self.scores("kept", ["condition", "pc"]).dropna().index


def says(texts, values):
    """Whether each text is its value, rounded to the digits that it has."""
    for text, value in zip(texts, values, strict=True):
        margin = 0.001 if text in (".001", ".999") else 0.5 * 10.0 ** -len(text.partition(".")[2])
        if not abs(float(text.replace("−", "-").replace(",", "")) - value) <= margin + 1e-6:
            return False
    return True


def spans(text, counts):
    return says(text.split(" to "), sorted({min(counts), max(counts)}))


def t_test(differences):
    test = stats.ttest_1samp(differences, 0)
    return [differences.mean(), *test.confidence_interval(), test.df, test.statistic, test.pvalue]


def left_out(files, amount, why):
    if "withdrawal" in why:
        return amount == f"{files.withdrawn} participant"
    said = {
        unit: int(n.replace(",", ""))
        for n, unit in re.findall(r"([\d,]+) (trial|participant)", amount)
    }
    files.losses[why, "trial"] -= said["trial"]
    files.losses[why, "participant"] -= 0 if " of " in amount else said.get("participant", 0)
    return True


def recorded(files, count, titles, mix):
    for variant in (TITLES[title] for title in re.split(", | and ", titles)):
        counting = files.rows.loc[files.rows["variant"] == variant, "file"]
        own = files.tests[(files.tests["variant"] == variant) & files.tests["file"].isin(counting)]
        said = {name: share for share, name in re.findall(r"(\d+)% (\w+)", mix)}
        shares = 100 * own["condition"].value_counts(normalize=True)
        if not (
            spans(count, own.groupby("file").size()) and says(map(said.get, shares.index), shares)
        ):
            return False
    return True


def blocks(files, trials, count="1", size=None, last=None):
    whole = files.tests[[files.records[name]["finished"] for name in files.tests["file"]]]
    due = [int(size or trials)] * int(count or 1) + ([int(last)] if last else [])
    sizes = whole.groupby(["file", "variant"])["block"].agg(
        lambda own: own.value_counts().sort_index().tolist()
    )
    return sum(due) == int(trials) and due in sizes.tolist()


def spread(files, kinds, each, what):
    rows = files.rows.sort_values(["session", "onset_ms"])
    first = {
        r["participant"]: r
        for r in sorted(files.counting, key=lambda r: r["session"], reverse=True)
    }
    cycle = 12 if "confusion" in set(files.all["variant"]) else 4
    own = [
        tuple(r["order"]) if what == "order" else r["key_mapping"] % cycle for r in first.values()
    ]
    return (
        len(first) == rows["participant"].nunique()
        and int(kinds) == len({*own})
        and spans(each, Counter(own).values())
    )


def effect(files, title, verdict, *said):
    first, first_sd, baseline, second, second_sd, *test, dz = said
    files.last = TITLES[title], baseline
    sides = files.effect(*files.last)
    due = t_test(own := sides["incongruent"] - sides[baseline])
    way = "did not differ" if due[-1] >= 0.05 else "were slower" if due[0] > 0 else "were faster"
    figures = [*sides.mean(), *sides.std(), *due, own.mean() / own.std()]
    return verdict.startswith(way) and says(
        [first, second, first_sd, second_sd, *test, dz], figures
    )


def error_cost(files, *said):
    variant, baseline = files.last
    sides = files.scores("error", ["condition"], variant)[["incongruent", baseline]]
    return says(said, [*sides.mean(), *t_test(sides["incongruent"] - sides[baseline])])


def pair(files, scale, verdict, first, second, *test):
    def own(title):
        sides = files.effect(TITLES[title], "neutral")
        ms = sides["incongruent"] - sides["neutral"]
        return ms if scale == "ms" else 100 * ms / sides["neutral"]

    due = t_test((own(first) - own(second)).dropna())
    way = "did not" if due[-1] >= 0.05 else "was larger" if due[0] > 0 else "was smaller"
    return verdict.startswith(way) and says(test, due)


DIFFERENCES = {"condition": {"incongruent": 1, "congruent": -1}, "pc": {"high": 1, "low": -1}}


def term(files, measure, main, negated, df1, df2, ratio, p):
    files.column = {"RT": "kept", "log RT": "log", "error rate": "error"}[measure]
    files.weights = {main: DIFFERENCES[main]} if main else DIFFERENCES
    *_, df, t, due = t_test(files.contrast(files.column, files.weights))
    return bool(negated) == (due >= 0.05) and says([df1, df2, ratio, p], [1, df, t**2, due])


def means(files, text):
    for cell, mean, sd in re.findall(rf"([^;]+) \(M = {N}(?:%| ms)(?:, SD = {N})?\)", text):
        levels = {
            name: {v: 1}
            for name, own in DIFFERENCES.items()
            for v in own
            if re.search(rf"\b{v}", cell)
        }
        own = files.contrast(files.column, levels)
        assert levels.keys() == files.weights.keys() and says([mean], [own.mean()])
        assert not sd or says([sd], [own.std()])
    return True


def follow_up(files, level, *test):
    weights = files.weights | ({"pc": {level: 1}} if level else {})
    count = 5 if level else 6  # the p of a family has Holm's correction
    return says(test[:count], t_test(files.contrast(files.column, weights))[:count])


def design_cell(files, share, level, congruent, incongruent):
    own = files.tests[[files.records[name]["finished"] for name in files.tests["file"]]]
    mix = 100 * own.loc[own["pc"] == level, "condition"].value_counts(normalize=True)
    return says(
        [share, congruent, incongruent],
        [100 * (own["pc"] == level).mean(), mix["congruent"], mix["incongruent"]],
    )


def split_half(files, r, low, high):
    """Against other random splits, so it can only be near."""
    variant, baseline = files.last
    rows, rng = (
        files.rows[files.rows["variant"] == variant].dropna(subset="kept"),
        np.random.default_rng(0),
    )
    person, cell = (
        rows.groupby(keys).ngroup().to_numpy() for keys in (["participant"], [*VISIT, "condition"])
    )
    rs = []
    for _ in range(60):
        half = pd.Series(rng.random(len(rows))).groupby(cell).rank().to_numpy() % 2
        own = rows["kept"].groupby([half, rows["condition"].to_numpy(), person]).mean()
        rs.append(
            (own[0, "incongruent"] - own[0, baseline]).corr(
                own[1, "incongruent"] - own[1, baseline]
            )
        )
    said, *ends = (float(text.replace("−", "-")) for text in (r, low, high))
    return ends[0] <= said <= ends[1] and abs(said / (2 - abs(said)) - np.mean(rs)) < 0.2


def retest(files, people, r):
    variant, baseline = files.last
    own = files.rows[files.rows["variant"] == variant].pivot_table("kept", VISIT, "condition")
    scores = (own["incongruent"] - own[baseline]).dropna().groupby("participant").agg(list)
    x = np.array([each for each in scores if len(each) == 2])
    rows, columns, error = (
        2 * x.mean(1).var(ddof=1),
        len(x) * x.mean(0).var(ddof=1),
        np.diff(x).var(ddof=1) / 2,
    )
    return says(
        [people, r], [len(x), (rows - error) / (rows + error + 2 * (columns - error) / len(x))]
    )


def of_protocols(files, key):
    return [part[key] for record in files.counting for part in record["protocol"]["part"]]


def practice(files):
    return files.all[files.all["phase"] == "practice"]


def sizes(rows):
    return [rows["participant"].nunique(), len(rows[VISIT].drop_duplicates()), len(rows)]


def lost_rts(files):
    return (files.rows["correct"] == 1) & files.rows["kept"].isna()


CHECKS = {
    rf"We tested {N} participants": lambda f, n: (
        int(n) == f.all["participant"].nunique() + f.withdrawn
    ),
    r"We left out (.*?) ((?:by|on|after) .*)": left_out,
    rf"(?:That left|The data are from) {N} participants, with {N} sessions and {N} test trials in all": (
        lambda f, *said: says(said, sizes(f.rows))
    ),
    r"No participant was excluded": lambda f: not f.withdrawn and len(f.rows) == len(f.tests),
    rf"A further {N} practice trials were not analysed": lambda f, n: says([n], [len(practice(f))]),
    rf"Each participant had {RANGE} sessions": lambda f, n: spans(
        n, f.rows.groupby("participant")["session"].nunique()
    ),
    rf"Of the sessions, {N} w\w+ not finished, .*": lambda f, n: (
        int(n) == sum(not r["finished"] for r in f.counting)
    ),
    rf"Of the analysed participants, {N} failed the colour check": lambda f, n: (
        int(n) == sum("colour_check" in r for r in f.counting)
    ),
    rf"As recorded, a session had {RANGE} test trials of (?:each of )?the (.*) tasks? \((.*)\)": recorded,
    r"The (?:trials were simulated by|analysis used) strooplab (.*)": lambda f, v: (
        v == f.counting[0]["versions"]["strooplab"]
    ),
    rf"The study had {N} parts: .*": lambda f, n: int(n) == f.all["variant"].nunique(),
    rf"The stimulus came {N} ms into a trial, and the gap between trials was (\d+)–(\d+) ms": (
        lambda f, ms, *gap: (
            [int(ms)] * 2 in of_protocols(f, "fixation_ms")
            and [*map(int, gap)] in of_protocols(f, "gap_ms")
        )
    ),
    rf"The stimulus stayed until the answer, but for at most {N} ms from its onset": lambda f, ms: (
        f.tests.query("variant == 'stroop'")["duration_ms"].max() <= int(ms) == 1000
    ),
    rf"The deadline for an answer was {N} ms": lambda f, ms: (
        says([ms], {*of_protocols(f, "deadline_ms")})
        and f.tests["rt_ms"].max() <= of_protocols(f, "deadline_ms")[0]
    ),
    rf"On no-go trials, the deadline was {N} ms": lambda f, ms: says(
        [ms], of_protocols(f, "nogo_ms")[-1:]
    ),
    rf"The test followed {N} practice trials with feedback": lambda f, n: (
        practice(f).groupby(["file", "variant", "block"]).size().eq(int(n)).all()
    ),
    rf"Practice was run up to {N} times, until {N}% of its answers were right": lambda f, n, share: (
        practice(f)["block"].max() <= int(n)
        and says([share], [100 * of_protocols(f, "practice_criterion")[0]])
    ),
    r"(?:The|A part’s) test had (\d+) trials in (?:one block|(\d+) blocks? of (\d+)(?: and a last one of (\d+))?)": blocks,
    r"By design, (\d+)% of the trials were of pc “(\w+)”, and these were (\d+)% congruent and (\d+)% incongruent": design_cell,
    r"The items of pc “(\w+)” were (.*)": lambda f, level, texts: (
        set(re.split(", | and ", texts)) == set(f.tests.loc[f.tests["pc"] == level, "shown"])
    ),
    r"The colours were (.*)": lambda f, names: (
        set(re.split(", | and ", names))
        in [set(own.dropna()) for _, own in f.tests.groupby("variant")["word"]]
    ),
    r"Trials were shuffled such that no answer was right more than three times in a row, .*": lambda f: (
        not any(
            own.ne(own.shift()).cumsum().value_counts().max() > 3
            for _, own in f.tests.query("variant == 'stroop'").groupby(["file", "block"])[
                "expected"
            ]
        )
    ),
    r"The (?:order of the parts|assignment of keys) was counterbalanced over participants": lambda f: (
        not f.is_published
    ),
    r"Each participant’s (?:order of the parts|assignment of keys) was drawn at random": lambda f: (
        f.is_published
    ),
    rf"The analysed participants had {N} (order|assignment).*, with {RANGE} of them .n each": (
        lambda f, kinds, what, each: spread(f, kinds, each, what)
    ),
    r"The random seed was fixed at (\d+) for all sessions, .*": lambda f, seed: (
        {r["seed"] for r in f.counting} == {int(seed)}
    ),
    rf"Errors and misses, {N} trials \({N}%\), gave no RT": lambda f, *said: says(
        said, [(wrong := f.rows["correct"] == 0).sum(), 100 * wrong.mean()]
    ),
    rf"Right answers without a timed response, {N} trials .*": lambda f, n: says(
        [n], [((f.rows["correct"] == 1) & f.rows["rt_ms"].isna()).sum()]
    ),
    rf"RTs of correct trials were kept (?:from|above) 200(?: ms)?(?: (?:to|and up to) {N} ms)?": lambda f, high: (
        (high or "").replace(",", "")
        == str(f.options.max_rt or (5000 if f.options.trim == "fixed" else ""))
    ),
    r"Of those, we removed any beyond 2.5 SD .*": lambda f: f.options.trim == "sd",
    r"Of those, we kept the ones below the median plus 3 × 1.4826 × MAD .*": lambda f: (
        f.options.trim == "mad"
    ),
    rf"That removed {N} RTs? \({N}%\), and left {N}": lambda f, *said: says(
        said,
        [
            n := (lost_rts(f) & f.rows["rt_ms"].notna()).sum(),
            100 * n / (n + f.rows["kept"].count()),
            f.rows["kept"].count(),
        ],
    ),
    r"Each participant’s .* went into a 2 \(condition\) × 2 \(pc\) repeated-measures ANOVA": lambda f: (
        "pc" in f.rows
    ),
    rf"It left out {N} participants? \(.*\)": lambda f, n: (
        int(n) == sizes(f.rows)[0] - len(f.in_design())
    ),
    rf"It rests on {N} participants and {N} test trials": lambda f, *said: says(
        said, sizes(f.rows[f.rows["participant"].isin(f.in_design())])[::2]
    ),
    rf"In the (.*) task, responses (.*) incongruent trials \(M = {N} ms, SD = {N}\) (?:than on|and) (\w+) trials "
    rf"\(M = {N} ms, SD = {N}\), a difference of {N} ms, {T_TEST}, dz = {N}, BF10 .*": effect,
    rf"The error rate was {N}% on incongruent trials and {N}% on \w+ trials, a difference of {N} percentage points, {T_TEST}": error_cost,
    rf"The split-half reliability of the RT difference was {N}, with 95% of the splits in \[{N}, {N}\]": split_half,
    rf"Its test-retest reliability in {N} participants was ICC = {N}, 95% CI .*": retest,
    rf"In (ms|proportion)[^,]*, the interference (.*?) (?:between|in) (Stroop) (?:and|than in) (.*), a difference of {N} [a-z ]+, {T_TEST}, BF10 .*": pair,
    rf"For (.*), the (?:main effect of (\w+)|condition × pc interaction) was (not )?significant, F\({N}, {N}\) = {N}, p [=<>] {N}, η.*": term,
    r"The mean (?:RTs|error rates) were: (.*)": means,
    rf"The (?:Stroop effect|change in|difference) ?.*?(?: with pc = (\w+))? was {N} (?:ms|percentage points of errors)[a-z ]*, {T_TEST}, BF10 .*": follow_up,
}
# Their digits are the names of methods, or their numbers are held against R and simulations.
ELSEWHERE = (
    *("Effects were tested by", "Bayes factors (BF10)", "Test-retest reliability is ICC"),
    *("Split-half reliability is the mean", "The reliability of participants’ scores"),
    "The effect of place in the session",
)
SEEDS = range(12)


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    return [Files(tmp_path_factory.mktemp("study"), seed) for seed in SEEDS]


def test_every_sentence_is_true_of_the_trial_files(studies):
    met, faults = Counter(), []
    for seed, files in zip(SEEDS, studies, strict=True):
        methods = [s for own in methods_of(files.summary) for s in sentences(own)]
        assert [s for s, n in Counter(methods).items() if n > 1] == [], seed
        assert not re.search("meschugge-|by default", " ".join(methods)), seed
        for sentence in [
            *methods,
            *(s for own in apa_results(files.summary) for s in sentences(own)),
        ]:
            form = next((form for form in CHECKS if re.fullmatch(form, sentence)), None)
            met[form] += 1
            if form and not CHECKS[form](files, *re.fullmatch(form, sentence).groups()):
                faults.append((seed, "false", sentence))
            if not form and re.search(r"\d", sentence) and not sentence.startswith(ELSEWHERE):
                faults.append((seed, "unchecked", sentence))
        faults += [(seed, "untold", loss) for loss, count in files.losses.items() if count]
    assert not faults, "\n".join(map(str, faults))
    assert sum(not met[form] for form in CHECKS) <= 4, [form for form in CHECKS if not met[form]]


def sentences(paragraph):
    return re.split(r"\. (?=[A-Z])", paragraph.removesuffix("."))


def test_in_each_stage_the_losses_add_up(studies):
    for files in studies:
        flow = pd.DataFrame(as_json(files.summary)["flow"])
        for _, stage in flow.groupby(["stage", "of"]):
            start, *losses, end = stage[["participants", "sessions", "trials"]].to_numpy()
            assert (start - sum(losses) == end).all(), stage
        assert flow["trials"][0] == len(files.all)
