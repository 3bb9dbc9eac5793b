"""The rules for the source tree's shape that import-linter cannot hold."""

import ast
from collections import Counter, defaultdict

from support.command import ROOT

SOURCE, TESTS = ROOT / "src" / "strooplab", ROOT / "tests"
MODULES = sorted(SOURCE.rglob("*.py"))
MOST_MODULES = 20
NOT_MIRRORS = {"frozen", "support", "platforms", "playthroughs", "__pycache__"}


def test_no_folder_has_too_many_modules():
    sizes = Counter(path.parent for path in MODULES if path.stem not in ("__init__", "__main__"))
    assert sizes
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in MODULES:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(SOURCE).as_posix())
    assert homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_each_folder_of_tests_mirrors_a_package():
    # Folders are found by their files, since Git leaves one behind if it holds only a cache.
    folders = {path.parent.relative_to(TESTS) for path in TESTS.rglob("*") if path.is_file()}
    mirrors = {folder for folder in folders if NOT_MIRRORS.isdisjoint(folder.parts)}
    assert mirrors
    assert {folder for folder in mirrors if not (SOURCE / folder / "__init__.py").exists()} == set()


def test_no_text_is_multiplied_by_a_truth_value():
    products = [
        (f"{path.name}:{node.lineno}", node.right)
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        if isinstance(node.left, ast.JoinedStr | ast.List) or ast.unparse(node.left)[0] in "'\""
    ]
    assert products
    assert [
        place
        for place, times in products
        if isinstance(times, ast.Compare) or ast.unparse(times).startswith(("bool(", "not "))
    ] == []
