"""Open the page on which unsure spoken answers are listened to and corrected."""

import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from starlette.types import ASGIApp

from strooplab.app.options.limits import check_port, check_some
from strooplab.errors import failure
from strooplab.text.messages import Text, listed, message
from strooplab.web.common.addresses import LOOPBACK, own_origin
from strooplab.web.common.serving import listen
from strooplab.web.review.server import review_app
from strooplab.web.review.trials import recorded_trials


@dataclass(frozen=True, kw_only=True)
class ReviewRequest:
    paths: Sequence[Path]
    port: int = 0  # any free one

    def __post_init__(self) -> None:
        check_some("paths", self.paths)
        check_port(self.port)


@dataclass(frozen=True)
class OpenReview:
    app: ASGIApp
    listener: socket.socket
    url: str  # it holds the secret
    recorded: int
    unsure: int
    warnings: tuple[Text, ...]


@contextmanager
def open_review(request: ReviewRequest) -> Iterator[OpenReview]:
    """Inside this, the caller serves `app` on `listener`. Each correction is saved at once."""
    trials, lost = recorded_trials(request.paths)
    unheard = message("voice.unheard", lost=lost)
    if not trials:
        where = listed(request.paths)
        advice = unheard if lost else message("voice.how_to_record")
        raise failure("voice.nothing_recorded", where=where, advice=advice)
    secret = secrets.token_urlsafe(16)
    with listen(LOOPBACK, [request.port]) as listener:
        yield OpenReview(
            app=review_app(trials, secret),
            listener=listener,
            url=f"{own_origin(listener)}/{secret}/",
            recorded=len(trials),
            unsure=sum(trial.unsure for trial in trials),
            warnings=(unheard,) if lost else (),
        )
