"""A page's modules as one script: a lone file cannot import, and a class's Wi-Fi is crowded."""

import re
from collections.abc import Sequence
from os.path import normpath
from pathlib import Path

from strooplab.web.common.files import STATIC

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) ([\w$]+))", re.MULTILINE)


def bundled(entry: Path, apart: Sequence[str] = ()) -> str:
    """The module and all that it imports as one script.

    Each module keeps a scope of its own. Only named imports and exported declarations are known,
    and any other form is a syntax error in the script. The shared modules named in `apart` are
    imported from /web/, as they stand.
    """
    modules = {
        STATIC / f"{name}.js": f'import * as _{name} from "/web/{name}.js";\n'
        f'modules["{STATIC.name}/{name}"] = _{name};\n'
        for name in apart
    }

    def add(path: Path) -> str:
        def imported(found: re.Match[str]) -> str:
            is_shared = "../web/" in found[2]
            folder = STATIC if is_shared else Path(normpath(path.parent / found[2])).parent
            return f"const {found[1]} = {add(folder / Path(found[2]).name)};\n"

        name = f'modules["{path.parent.name}/{path.stem}"]'
        if path not in modules:
            source = _IMPORT.sub(imported, path.read_text("utf-8"))
            exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
            body = _EXPORT.sub(r"\1", source)
            modules[path] = f"{name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return name

    add(entry)
    return '"use strict";\nconst modules = {};\n' + "".join(modules.values())
