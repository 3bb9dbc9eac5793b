"""Build the manual as a site in build/manual/. It fails on a broken link or a stale reference.

The pages are plain Markdown that reads as well in the repository. docs/index.md sets their order.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import api_page
import references
from sphinx.cmd.build import build_main

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PATTERNS = ("CONTRIBUTING.md", "data/README.md", "docs/*.md", "rules/*.md")
PAGES = [path for pattern in PATTERNS for path in sorted(ROOT.glob(pattern))]
LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\((?!https?:|#)([^)#]+)(#[^)]*)?\)")
FORWARD = '<!doctype html><meta http-equiv="refresh" content="0; url=docs/index.html">\n'


def for_the_site(page: Path) -> str:
    """The page's text. A link to a file that is no page becomes plain text, if that file exists."""

    def checked(link: re.Match[str]) -> str:
        target = (page.parent / link[2]).resolve()
        if not target.exists():
            sys.exit(f"{page.relative_to(ROOT)} links to {link[2]}, which does not exist")
        return link[0] if target in PAGES else link[1]

    return LINK.sub(checked, page.read_text("utf-8"))


def sidebar(index: str) -> str:
    """A group for each heading of the index, with the pages that are first linked under it."""
    seen, groups = set(), []
    for section in re.split(r"^## ", index, flags=re.MULTILINE)[1:]:
        links = dict.fromkeys(link[2] for link in LINK.finditer(section))
        pages = "\n".join(link for link in links if link not in seen)
        seen.update(links)
        groups.append(
            f"```{{toctree}}\n:hidden:\n:caption: {section.splitlines()[0]}\n{pages}\n```"
        )
    return "\n\n".join(["", *groups])


def main() -> int:
    if api_page.PATH.read_text("utf-8") != api_page.text():
        sys.exit("docs/api.md is out of date. Run: python docs/site/api_page.py")
    if references.stale_pages():
        sys.exit("A reference table is out of date. Run: python docs/site/references.py")
    for_the_site(ROOT / "README.md")  # it is no page, but its links are checked too
    out = ROOT / "build" / "manual"
    shutil.rmtree(out, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        shutil.copytree(ROOT / "docs" / "pictures", source / "docs" / "pictures")
        for page in PAGES:
            copy, text = source / page.relative_to(ROOT), for_the_site(page)
            copy.parent.mkdir(exist_ok=True)
            copy.write_text(text + (sidebar(text) if page.stem == "index" else ""), "utf-8")
        folders = ["-c", HERE, "-d", Path(scratch, "trees"), source, out]
        if code := build_main(["--quiet", "--fail-on-warning", *map(str, folders)]):
            return code
    (out / "index.html").write_text(FORWARD, "utf-8")
    print(f"The manual: {out / 'index.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
