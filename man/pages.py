"""The pages of the manual, and their Markdown as cmark-gfm reads it."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Page:
    name: str
    section: str
    source: Path
    summary: str


def man_pages() -> list[Page]:
    pages = []
    for line in (ROOT / "man/pages.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            file, source, summary = line.split(maxsplit=2)
            name, section = file.split(".")
            pages.append(Page(name, section, ROOT / source, summary))
    return pages


def all_pages() -> list[Path]:
    return [ROOT / name for name in ("README.md", "CONTRIBUTING.md", "SECURITY.md")] + sorted(
        ROOT.glob("docs/**/*.md")
    )


def parse(path: Path, cmark: str = "cmark-gfm") -> Element:
    """The tags are those of CommonMark's XML, without their namespace."""
    command = [cmark, "--extension", "table", "--sourcepos", "--to", "xml", str(path)]
    document = ElementTree.fromstring(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for node in document.iter():
        node.tag = node.tag.rpartition("}")[2]
    return document


def plain_text(node: Element) -> str:
    if node.tag in ("text", "code"):
        return node.text or ""
    return " " if node.tag == "softbreak" else "".join(map(plain_text, node))
