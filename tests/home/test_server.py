"""The start page's guards, on the real server."""

import http.client
import subprocess
from urllib.parse import urlsplit

import psutil
import pytest

from strooplab.home import drops
from strooplab.home.server import MOST_FORM_BYTES
from support.command import STROOPLAB
from support.home import environment, start_page


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with start_page(tmp_path_factory.mktemp("home")) as served:
        yield served


def status(home, path, method="GET", **headers):
    """Sends the path as it stands, where httpx would tidy it."""
    url = urlsplit(home.url)
    connection = http.client.HTTPConnection(url.netloc)
    connection.request(method, path.replace("SECRET", url.path.strip("/")), headers=headers)
    try:
        return connection.getresponse().status
    finally:
        connection.close()


def test_it_listens_on_loopback_alone(home):
    sockets = psutil.Process(home.process.pid).net_connections()
    assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]


def test_nothing_is_served_without_the_secret(home):
    assert status(home, "/SECRET/") == status(home, "/SECRET/home.js") == 200
    assert {status(home, p) for p in ("/", "/home.js", "/jobs", "/SECRETx/", "/x/SECRET/")} == {403}
    assert status(home, "/general/quit", "POST") == 403


def test_other_host_names_and_origins_are_refused(home):
    port = urlsplit(home.url).port
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert status(home, "/SECRET/jobs", **own) == 200
    assert status(home, "/SECRET/jobs", Host=f"other.test:{port}") == 403
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert status(home, "/SECRET/general/quit", "POST", Origin=origin) == 403
    assert home.http.get("").headers["referrer-policy"] == "no-referrer"


def test_only_reports_are_served_and_they_can_run_no_script(home):
    report = home.folder / "reports" / "one"
    report.mkdir(parents=True)
    for path in (report / "report.html", report / ".holds", home.folder / "private.csv"):
        path.write_text("text")
    (report / "link.csv").symlink_to(home.folder / "private.csv")
    policy = home.http.get("reports/one/report.html").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'") and "script" not in policy
    names = ("../private.csv", "%2e%2e/private.csv", "one/.holds", "one/link.csv", "one")
    for name in (*names, str(home.folder / "private.csv").replace(" ", "%20")):
        assert status(home, f"/SECRET/reports/{name}") == 404


@pytest.mark.parametrize(
    ("action", "form"),
    [
        ("study/details", {"study": "../outside.toml"}),
        ("study/run", {"study": "lab-stroop", "resume": "../outside.csv"}),
        ("analyse/start", {"source": "folder:.."}),
        ("teach/start", {"tasks": [{"name": "../outside.toml"}], "language": "en"}),
        ("teach/go-on", {"name": ".."}),
        ("track/start", {"variant": "../outside.toml"}),
        ("play/start", {"variant": "../outside.toml", "language": "en"}),
    ],
)
def test_a_form_can_name_only_what_the_page_offers(home, action, form):
    (home.folder.parent / "outside.toml").write_text('[[part]]\nvariant = "stroop"')
    assert home.ask(action, **form)["fault"]["detail"]["key"] == "home.gone"
    assert home.http.get("jobs").json() == {}


def test_dropped_files_stay_in_their_drop_and_keep_apart(home):
    key = home.drop({"a/b.csv": "1", "CON.csv": "2", 'x:"y".csv': "3"})
    home.http.put(f"drops/{key}", params={"name": "a/b.csv"}, content="4")
    for name in ("../up.csv", "/top.csv", "", "a//b", "n" * 300):
        reply = home.http.put(f"drops/{key}", params={"name": name}, content="no")
        assert reply.json()["fault"]["detail"]["key"] == "home.file_name"
    (folder,) = home.folder.glob(f".home/*/dropped/{key}")
    found = {
        p.relative_to(folder / "files").as_posix(): p.read_text() for p in folder.rglob("*.csv")
    }
    assert found == {"a/b.csv": "1", "_CON.csv": "2", "x__y_.csv": "3", "2/a/b.csv": "4"}


def test_what_is_past_a_limit_is_refused_before_it_is_sent(home):
    key, form_size = home.drop({}), {"Content-Length": str(MOST_FORM_BYTES + 1)}
    file_size = {"Content-Length": str(drops.MOST_BYTES + 1)}
    assert status(home, f"/SECRET/drops/{key}?name=big.csv", "PUT", **file_size) == 422
    assert status(home, "/SECRET/general/remember", "POST", **form_size) == 413
    assert home.http.post("general/remember", json={"screen": "two"}).status_code == 400
    for _ in range(drops.MOST_DROPS):
        home.drop({})
    assert (
        home.ask("analyse/start", source=f"drop:{key}")["fault"]["detail"]["key"]
        == "home.drop_gone"
    )


def test_a_second_start_finds_the_first(home):
    command = [*STROOPLAB, "home", "--out", home.folder, "--no-browser"]
    second = subprocess.run(command, env=environment(home.folder.parent), capture_output=True)
    assert (second.returncode, second.stdout.decode().split()[:2]) == (0, ["Home:", home.url])
