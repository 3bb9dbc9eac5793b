from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.presentation import sections
from strooplab.analysis.presentation.sentences import apa, methods
from strooplab.analysis.results import tables
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.analysis.results.summary import summarise
from support.trials import written


def people(*costs):
    return written(
        *[
            (condition, 1, 500 + 10 * n + extra, {"participant": n, "age": "ab"[n % 2]})
            for n, cost in enumerate(costs)
            for condition, extra in (("congruent", 0), ("incongruent", cost))
        ]
    )


def text_of(trials, **asked):
    summary = summarise(trials, asked=Asked(**asked))
    results = apa.results(summary, evidence_table(summary))[1:]  # the first is on the effect itself
    return " ".join(map(str, methods.tests(summary))), " ".join(map(str, results))


def test_only_what_was_asked_for_is_told():
    methods, results = text_of(people(50, 60, 70))
    assert "Cauchy" in methods
    assert [word for word in ("REML", "one-sided", "Wilcoxon") if word in methods] == []
    assert results == ""


def test_the_sentences_on_equivalence_and_ranks():
    methods, results = text_of(people(50, 60, 70), equivalence=100, ranks=True)
    assert "within ±100 ms" in methods and "Wilcoxon" in methods and "Mann" not in methods
    assert results == (
        "Of 1 difference tested for equivalence within ±100 ms, 1 was within the margin. "
        "The Stroop effect in the Stroop task was within the margin, 60.0 ms, 90% CI [43.1, 76.9], "
        "equivalence p = .010. The Stroop effect in the Stroop task had a median of 60.0 ms, "
        "and was above zero in 3 "
        "of 3 participants, sign test p = .250, Wilcoxon V = 6, p = .250."
    )


def test_two_groups_have_the_mann_whitney_test():
    design = AnalysisDesign.of("condition", "age")
    methods, results = text_of(people(10, 60, 20, 70, 30, 80), design=design, ranks=True)
    assert "Mann-Whitney" in methods
    assert "Mann-Whitney U = " in results


def test_one_person_is_told_why_there_is_no_test():
    summary = summarise(people(50), asked=Asked(hierarchical=True, equivalence=20, ranks=True))
    report = sections.report(summary, {name: tables.table(summary, name) for name in tables.TABLES})
    gists = {section.name: str(section.gist) for section in report.body}
    assert gists["true-effects"].startswith("No true effects in stroop")
    assert gists["equivalence"] == "A test of equivalence takes two participants."
    assert [each.key for each in methods.tests(summary)] == ["paper.tests.alone"]
