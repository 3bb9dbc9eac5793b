"""What the report says of a summary, as a Python program's user reads it."""

from strooplab.analysis.presentation.sentences import apa, caveats, finding, methods
from strooplab.analysis.presentation.sentences.allotment import Taken
from strooplab.analysis.presentation.sentences.procedure import procedure
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.store.record import SessionRecord


def warnings_of(summary):
    return list(map(str, caveats.warnings(summary)))


def methods_of(summary):
    return list(map(str, methods.methods(summary)))


def procedure_of(contents):
    """For sessions with these records."""
    return " ".join(map(str, procedure(Taken(SessionRecord.of(each)) for each in contents)))


def apa_results(summary):
    return list(map(str, apa.results(summary, evidence_table(summary))))


def finding_of(summary):
    found = finding.finding(summary)
    return finding.Finding(str(found.sentence), str(found.detail))
