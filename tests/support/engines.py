"""Any page in Chromium, Firefox or WebKit, in a real window on a private screen.

Only loading a page and running a script go through an engine's own protocol. Keys and clicks come
from the X server and pixels from its memory, so they are the same for all three.

A test takes the fixture `engine`, and so runs once in each. Such tests have the mark `engines`,
which keeps them out of a plain `pytest`. `.ci/browsers` installs the engines and runs them.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from Xlib import X

from support.classroom import until
from support.screen import private_screen

SCREEN = (1100, 950)
_WATCH = """
  window.thrown = [];
  addEventListener("error", (event) => thrown.push(event.message));
  addEventListener("unhandledrejection", (event) => thrown.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => thrown.push(event.violatedDirective));
  addEventListener("pointermove", (event) => (window.pointer = [event.clientX, event.clientY]));
"""


class Engine:
    """One browser with one tab. Places are in CSS pixels from the page's top left corner."""

    def __init__(self, name, screen, send, version):
        self.name, self.screen, self._send, self.version = name, screen, send, version
        self._bars = None  # the width and height that the window has beyond its page

    def open(self, url, width=900, height=600):
        """Load the page in a window that gives it exactly this size."""
        self._send("Navigate", {"url": "about:blank"})
        self.resize(width, height)
        self._send("Navigate", {"url": url})
        self.run(_WATCH)
        self._find_corner()

    def run(self, script, *args):
        """The result of a function's body, which may use `await` and `arguments`."""
        body = f"return (async function () {{ {script} }})(...arguments)"
        return self._send("ExecuteScript", {"script": body, "args": args})

    def errors(self):
        """What the page has thrown, or its security policy has refused, since `open`."""
        return self.run("return window.thrown")

    def resize(self, width, height):
        """The screen has no window manager, so this does its work, and gives the focus too."""
        windows = self.screen.server.screen().root.query_tree
        shown = until(lambda: [w for w in windows().children if _is_browser(w)])[-1]

        def fits():
            outer, inner = shown.get_geometry(), self.run("return [innerWidth, innerHeight]")
            # The page's size lags behind the window's, so the bars are measured only once.
            self._bars = self._bars or (outer.width - inner[0], outer.height - inner[1])
            shown.configure(x=0, y=0, width=width + self._bars[0], height=height + self._bars[1])
            shown.set_input_focus(X.RevertToParent, X.CurrentTime)
            self.screen.server.sync()
            return inner == [width, height]

        until(fits, 30)
        self.size = (width, height)

    def _find_corner(self):
        x, y = self.size[0] // 2, self.size[1] // 2 + self._bars[1]

        def seen():
            for beside in (1, 0):
                self.screen.server.screen().root.warp_pointer(x + beside, y)
                self.screen.server.sync()
            return self.run("await new Promise(requestAnimationFrame); return window.pointer")

        until(seen, 30)
        page_x, page_y = seen()
        self._corner = (x - round(page_x), y - round(page_y))

    def click(self, x, y):
        """Returns when the button went down."""
        sent = time.perf_counter()
        self.screen.click(self._corner[0] + x, self._corner[1] + y)
        return sent

    def key(self, name):
        """Press and release the key with this X name. Returns when it went down."""
        sent = self.screen.key(name, True)
        self.screen.key(name, False)
        return sent

    def image(self):
        left, top = self._corner
        return self.screen.image().crop((left, top, left + self.size[0], top + self.size[1]))


def _is_browser(window):
    shown = window.get_attributes()
    is_large = window.get_geometry().width > 200
    return shown.map_state == X.IsViewable and not shown.override_redirect and is_large


def _program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not installed. .ci/browsers installs it.")


@contextmanager
def _running(words, env):
    """A program in a process group of its own, so that its children end with it."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(words, env=env, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def _connected(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=90)


@contextmanager
def _webdriver(program, env, capabilities):
    """Gives a function that sends a command, and the browser's version."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False)

    def post(path, body):
        reply = client.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    with _running([_program(program), f"--port={port}"], env), client:
        until(lambda: _connected(port)).close()
        began = post("/session", {"capabilities": {"alwaysMatch": capabilities}})
        paths = {"Navigate": "url", "ExecuteScript": "execute/sync"}
        yield (
            lambda command, body: post(f"/session/{began['sessionId']}/{paths[command]}", body),
            began["capabilities"]["browserVersion"],
        )


def _chromium(env, proxy_port):
    # No switch stops Chromium from asking the kernel for its route to a public IPv6 address.
    args = [
        f"--proxy-server=127.0.0.1:{proxy_port}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *("--disable-component-update", "--disable-quic", "--disable-gpu"),
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    options = {
        "binary": _program("chromium"),
        "args": args,
        "excludeSwitches": ["enable-automation"],
    }
    return _webdriver("chromedriver", env, {"goog:chromeOptions": options})


def _webkit(env, proxy_port):
    # Given WebDriver's proxy capability, WebKitGTK 2.50 sometimes crashes as it starts.
    address = f"http://127.0.0.1:{proxy_port}"
    proxy = {"http_proxy": address, "https_proxy": address, "no_proxy": "127.0.0.1"}
    return _webdriver("WebKitWebDriver", env | proxy, {})


@contextmanager
def _firefox(env, proxy_port):
    """Debian has no geckodriver, but Firefox takes the same commands itself, through Marionette."""
    profile = Path(env["HOME"])
    settings = {
        "marionette.port": 0,
        "network.proxy.type": 1,
        **{f"network.proxy.{kind}": "127.0.0.1" for kind in ("http", "ssl")},
        **{f"network.proxy.{kind}_port": proxy_port for kind in ("http", "ssl")},
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    (profile / "user.js").write_text("".join(lines))
    with _running([_program("firefox-esr"), "--marionette", "--profile", profile], env):
        told = profile / "MarionetteActivePort"
        port = int(until(lambda: told.exists() and told.read_text()))
        with until(lambda: _connected(port)) as link, link.makefile("rb") as replies:

            def receive():
                length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                return json.loads(replies.read(int(length)))

            def send(command, body):
                packet = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
                link.sendall(b"%d:%s" % (len(packet), packet))
                _, _, error, result = receive()
                assert error is None, error
                return result.get("value", result)

            receive()  # its greeting
            yield send, send("NewSession", {})["capabilities"]["browserVersion"]


ENGINES = {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}


@contextmanager
def open_engine(name):
    with ExitStack() as stack:
        screen = stack.enter_context(private_screen(*SCREEN))
        home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # Whatever is not for loopback goes to a proxy at this port, where nothing listens.
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        env = {"PATH": os.environ["PATH"], "DISPLAY": screen.name, "HOME": home, "TMPDIR": home}
        env |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
        started = ENGINES[name](env, dead_end.getsockname()[1])
        yield Engine(name, screen, *stack.enter_context(started))


@pytest.fixture(
    scope="module", params=[pytest.param(n, marks=pytest.mark.engines) for n in ENGINES]
)
def engine(request):
    with open_engine(request.param) as opened:
        print(f"\n{opened.name} {opened.version}")
        yield opened
