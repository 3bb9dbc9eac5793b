import json
import shutil
import subprocess
import sys

import pytest

from strooplab.errors import StrooplabError
from strooplab.home import desktop

ODD = 'Klasse 7b\'s "100%" $HOME `x` \\ é'


def test_the_mac_shortcut_hands_on_an_odd_folder_unchanged(tmp_path):
    command = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", ODD]
    name, text = desktop.shortcut(command, "darwin")
    (tmp_path / name).write_text(text)
    done = subprocess.run([shutil.which("sh"), tmp_path / name], capture_output=True, check=True)
    assert json.loads(done.stdout) == [ODD]


def test_the_other_shortcuts_quote_by_their_systems_rules():
    _, batch = desktop.shortcut([r"C:\My Python\python.exe", "100% R&D", "D:\\"], "win32")
    assert batch.split("\r\n")[3] == r'"C:\My Python\python.exe" "100%% R&D" "D:\\" || pause'
    _, entry = desktop.shortcut(["/a b/python", '5% "$x"\n'], "linux")
    assert r'Exec="/a b/python" "5%% \\"\\$x\\"\n"' in entry.splitlines()


def test_only_our_own_shortcut_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(desktop, "user_desktop_path", lambda: tmp_path)
    monkeypatch.setenv("GIO_USE_VFS", "local")
    desktop.put_shortcut(tmp_path / "old")
    path = desktop.put_shortcut(tmp_path / "new")
    assert str(tmp_path / "new") in path.read_text()
    path.write_text("someone else's")
    with pytest.raises(StrooplabError, match="Another file"):
        desktop.put_shortcut(tmp_path)
    assert path.read_text() == "someone else's"
