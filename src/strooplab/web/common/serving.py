"""Run an application on uvicorn. The socket is bound first, so its address can be shown at once."""

import errno
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from strooplab.errors import failure
from strooplab.text.messages import Option, message

MOST_CONNECTIONS = 4000  # a browser keeps up to six; more are refused with status 503
MOST_MESSAGE_BYTES = 16_384  # over a WebSocket


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """A socket that listens on the first free one of the ports. Port 0 takes any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        # Only with IPPROTO_TCP does asyncio turn off Nagle's algorithm, which costs 40 ms a reply.
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            if sys.platform != "win32":  # on Windows this would let two servers share the port
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if host == "::":
                listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
            listener.bind((host, port))
            listener.listen(2048)
        except (OSError, TypeError) as error:
            listener.close()
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise failure(
                    "browser.no_such_host",
                    message("browser.leave_out_host", option=Option("host")),
                    host=host,
                ) from None
        else:
            return listener
    raise failure(
        "browser.port_taken",
        message("browser.leave_out_port", option=Option("port")),
        port=ports[0],
    )


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl+C."""
    with listener, suppress(KeyboardInterrupt):
        _server(app).run([listener])


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[None]:
    """Serve from a thread. Requests that come before it is up wait in the socket's queue."""
    server = _server(app)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()


def _server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,  # a log would hold pupils' addresses and the secrets in URLs
        server_header=False,
        proxy_headers=False,
        lifespan="off",
        limit_concurrency=MOST_CONNECTIONS,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=2,
        ws_max_size=MOST_MESSAGE_BYTES,
    )
    return uvicorn.Server(config)


def allow_open_files(count: int) -> None:
    """Raise this process's limit as far as the system lets it. macOS starts with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
