"""PsychoPy's own code for a Mac's display link, run against stand-ins for two versions of macOS."""

import ast
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from strooplab.lab.opening import spare_old_macos


def flips_wait_for_the_link(has_link, mend):
    if not (found := find_spec("psychopy")):
        pytest.skip("PsychoPy is not installed")
    source = Path(found.origin).parent / "visual" / "backends" / "pygletbackend.py"
    tree = ast.parse(source.read_bytes())
    tries = (node for node in ast.walk(tree) if isinstance(node, ast.Try))
    (linking,) = (code for node in tries if "displayLinkWithTarget" in (code := ast.unparse(node)))
    assert "hasattr(self, 'refreshEventHandlerMacOS')" in ast.unparse(tree)

    kit, window = MagicMock(), SimpleNamespace(winHandle=MagicMock())
    if not has_link:
        del kit.NSWindow.displayLinkWithTarget_selector_
        del kit.NSWindow.return_value.displayLinkWithTarget_selector_
    backend = SimpleNamespace(
        AppKit=kit, RefreshEventHandlerMacOS=MagicMock(), logging=MagicMock(), self=window
    )
    if mend:
        spare_old_macos(backend)
    exec(linking, vars(backend))
    return hasattr(window, "refreshEventHandlerMacOS")


def test_flips_wait_for_a_display_link_only_where_there_is_one():
    assert flips_wait_for_the_link(has_link=True, mend=True)
    assert not flips_wait_for_the_link(has_link=False, mend=True)
    # Once this fails, PsychoPy has been mended, and `spare_old_macos` can go.
    assert flips_wait_for_the_link(has_link=False, mend=False)
