"""Who may use the page: a browser on this computer, at the page's own address, with the secret."""

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from strooplab.home.messages import plain_reply
from strooplab.text.messages import message
from strooplab.web.common.addresses import LOOPBACK
from strooplab.web.common.guards import Rate, matches

# A dropped folder sends one request for each file, as fast as the disk takes them.
REQUESTS_PER_S, BURST = 500, 6000


def admitting(app: ASGIApp, secret: str, port: int) -> ASGIApp:
    """Another site can point its own name at this computer, or send a form here. Both fail."""
    hosts = {name if port == 80 else f"{name}:{port}" for name in (LOOPBACK, "localhost")}
    rate = Rate(REQUESTS_PER_S, BURST)

    def refusal(scope: Scope) -> PlainTextResponse | None:
        request = HTTPConnection(scope)
        headers = request.headers
        host = headers.get("host", "").lower()
        own = host in hosts and headers.get("origin", f"http://{host}") == f"http://{host}"
        if not (own and matches(scope["path"][1:].partition("/")[0], secret)):
            text = plain_reply(request, message("home.elsewhere"))
            return PlainTextResponse(text, 403, {"Connection": "close"})
        if not rate.allows():
            text = plain_reply(request, message("home.too_many"))
            return PlainTextResponse(text, 429, {"Retry-After": "1"})
        return None

    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await (refusal(scope) or app)(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    return admit
