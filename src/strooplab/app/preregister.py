"""Write a protocol's preregistration, as Markdown or as a page."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.analysis.power.planning import PowerQuestion
from strooplab.analysis.presentation import markdown, page
from strooplab.analysis.presentation.model import Paragraph, Report
from strooplab.app.audit.design_checks import design_checks
from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import check_choice
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.power import StudyPowerRequest, power_of_study
from strooplab.app.study.preregistration import answers, title
from strooplab.errors import failure
from strooplab.experiments.design.study import stored
from strooplab.stimuli.language import languages
from strooplab.store.drafts import replacing
from strooplab.store.settings.fingerprint import fingerprint
from strooplab.text.messages import Message, message
from strooplab.text.wording import TERMINAL, Edge

_MARKDOWN, _HTML = (".md", ".markdown"), (".html", ".htm")
_SEAL = b"<!-- as written: "


@dataclass(frozen=True, kw_only=True)
class PreregisterRequest:
    study: StudyChoice
    out: Path
    also: Path | None = None  # a second file, for the other format
    plant: Sequence[str] = ()  # the effects to expect, as for `power`
    edge: Edge = TERMINAL

    def __post_init__(self) -> None:
        check_choice("language", self.edge.language, languages())
        if self.out.suffix.lower() not in (*_MARKDOWN, *_HTML):
            raise failure("preregistration.ending", path=self.out)


@dataclass(frozen=True)
class Preregistered:
    path: Path
    summary: Message  # the fingerprint, and how much is left to fill in
    warnings: tuple[Message, ...]


def preregister(
    request: PreregisterRequest, *, progress: ShowProgress = no_progress
) -> Preregistered:
    if request.out.exists() and not _is_untouched(request.out):
        raise failure("preregistration.edited", path=request.out)
    study, power = request.study.load(), None
    if request.plant:
        planned = study.protocol.analysis
        question = PowerQuestion(participants=planned.participants if planned else None)
        asked = StudyPowerRequest(study=request.study, plant=request.plant, question=question)
        power = power_of_study(asked, progress=progress)
    checks, mark = design_checks(study), fingerprint(stored(study))
    blocks = list(answers(study, checks, power, mark))
    for path in filter(None, (request.out, request.also)):
        if path.suffix.lower() in _HTML:
            report = Report(title(study), [], blocks)
            text = page.render("report.html", edge=request.edge, report=report, figures={})
        else:
            text = markdown.rendered(blocks, request.edge)
        with replacing(path) as draft:
            draft.write_bytes(_sealed(f"{text}\n".encode()))
    gaps = sum(isinstance(block, Paragraph) and block.style == "warning" for block in blocks)
    failed = () if checks.passed else (message("preregistration.audit.failed"),)
    summary = message("preregistration.summary", fingerprint=mark, n=gaps)
    return Preregistered(request.out, summary, (*study.warnings, *failed))


def _sealed(content: bytes) -> bytes:
    """With a comment that tells whether the researcher has since written in the file."""
    return content + _SEAL + hashlib.sha256(content).hexdigest()[:8].encode() + b" -->\n"


def _is_untouched(path: Path) -> bool:
    content = path.read_bytes()
    return content in (b"", _sealed(content.rpartition(_SEAL)[0]))
