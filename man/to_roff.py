"""Usage: to_roff.py CMARK_GFM VERSION PAGE OUTPUT

Writes one of the man pages in pages.txt from its Markdown. Wide tables become tagged paragraphs, and links
become references to other man pages.
"""

import os
import re
import sys
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from pages import ROOT, Page, man_pages, parse, plain_text

ESCAPES = {"\\": r"\e", '"': r"\(dq", "'": r"\(aq", "`": r"\(ga", "^": r"\(ha", "~": r"\(ti"}
# mandoc's limit for a line of the source, and the room on a terminal of 80 columns.
SOURCE_WIDTH = 76
TEXT_WIDTH = 70


def escape(text: str) -> str:
    return "".join(ESCAPES.get(c, c) if c.isascii() else f"\\[u{ord(c):04X}]" for c in text)


def literal(text: str) -> str:
    """What can be pasted into a shell."""
    return escape(text).replace("-", r"\-")


def not_a_request(line: str) -> str:
    return r"\&" + line if line.startswith(".") else line


def filled(text: str) -> Iterator[str]:
    return map(
        not_a_request, textwrap.wrap(text, SOURCE_WIDTH, break_long_words=False, break_on_hyphens=False)
    )


class Writer:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.by_source = {other.source: other for other in man_pages()}
        self.linked: set[Page] = set()

    def link(self, node: Element) -> str:
        destination = node.attrib["destination"]
        path = destination.partition("#")[0]
        if "://" in destination:
            return f"{self.inline(node)} <{literal(destination)}>"
        target = (self.page.source.parent / path).resolve() if path else self.page.source
        if target == self.page.source:
            return self.inline(node)
        text = plain_text(node).rstrip("/")
        if other := self.by_source.get(target):
            self.linked.add(other)
            reference = f"\\fB{literal(other.name)}\\fR({other.section})"
            names_it = text.endswith(".md") or (other.section == "1" and other.name == f"hetool-{text}")
        else:
            reference = f"\\fI{literal(str(target.relative_to(ROOT)))}\\fR"
            names_it = text.endswith(target.name)
        return reference if names_it else f"{self.inline(node)} (see {reference})"

    def inline(self, parent: Element, font: str = "R") -> str:
        text = ""
        for node in parent:
            if node.tag in ("text", "html_inline"):
                text += escape(node.text or "")
            elif node.tag == "code":
                text += f"\\fB{literal(node.text or '')}\\f{font}"
            elif node.tag in ("strong", "emph"):
                inner = "B" if node.tag == "strong" else "I"
                text += f"\\f{inner}{self.inline(node, inner)}\\f{font}"
            elif node.tag in ("link", "image"):
                text += self.link(node)
            elif node.tag in ("softbreak", "linebreak"):
                text += " "
            else:
                sys.exit(f"{self.page.source}:{node.get('sourcepos')}: a man page cannot show {node.tag}")
        return text

    def narrow_table(self, table: Element, widths: list[int]) -> Iterator[str]:
        yield from (".PP", ".nf")
        for row in table:
            font = "I" if row.tag == "table_header" else "R"
            cells = (
                self.inline(cell, font) + " " * (width - len(plain_text(cell)))
                for cell, width in zip(row, widths, strict=True)
            )
            if line := "".join(cells).rstrip():
                yield f"\\f{font}{line}\\fR"
        yield ".fi"

    def wide_table(self, table: Element) -> Iterator[str]:
        header, *rows = ([self.inline(cell) for cell in row] for row in table)
        # In two columns the heading is said once, unless it says nothing.
        if len(header) == 2:
            if header[1] not in ("", "Meaning"):
                yield from (".PP", *filled(f"\\fI{': '.join(filter(None, header))}\\fR"))
            header = ["", ""]
        for tag, *cells in rows:
            yield f'.IP "{tag}" 4'
            named = [
                f"\\fI{name}:\\fR {cell}" if name else cell
                for name, cell in zip(header[1:], cells, strict=True)
                if cell
            ]
            for position, cell in enumerate(named):
                if position > 0:
                    yield ".br"
                yield from filled(cell)

    def block(self, node: Element) -> Iterator[str]:
        if node.tag == "heading":
            title = plain_text(node)
            yield f'.SH "{escape(title.upper())}"' if node.get("level") == "2" else f'.SS "{escape(title)}"'
        elif node.tag == "paragraph":
            yield from (".PP", *filled(self.inline(node)))
        elif node.tag == "code_block":
            lines = [not_a_request(literal(line)) for line in (node.text or "").splitlines()]
            yield from (".PP", ".EX", *lines, ".EE")
        elif node.tag == "table":
            widths = [max(len(plain_text(cell)) for cell in column) + 2 for column in zip(*node, strict=True)]
            is_narrow = (
                sum(widths) - 2 <= TEXT_WIDTH
                and plain_text(node[0][0]) != "Flag"
                and node.find(".//link") is None
            )
            yield from self.narrow_table(node, widths) if is_narrow else self.wide_table(node)
        elif node.tag == "list":
            for number, (first, *rest) in enumerate(node, int(node.get("start", 1))):
                yield f".IP {number}. 4" if node.get("type") == "ordered" else r".IP \(bu 2"
                yield from filled(self.inline(first))
                for further in rest:
                    yield from (".RS", *self.block(further), ".RE")
        elif node.tag == "block_quote":
            yield from (".RS", *(line for inner in node for line in self.block(inner)), ".RE")
        elif node.tag != "html_block":
            sys.exit(f"{self.page.source}:{node.get('sourcepos')}: a man page cannot show {node.tag}")

    def document(self, document: Element, version: str) -> Iterator[str]:
        page = self.page
        date = time.strftime("%Y-%m-%d", time.gmtime(int(os.environ.get("SOURCE_DATE_EPOCH", time.time()))))
        yield f'.TH {page.name.upper()} {page.section} {date} "hetool {version}" "hetool manual"'
        yield from (".nh", ".ad l", ".SH NAME", *filled(f"{literal(page.name)} \\- {escape(page.summary)}"))
        _title, *blocks = document
        if blocks[0].tag != "heading":
            yield ".SH DESCRIPTION"
        for block in blocks:
            yield from self.block(block)
        others = [
            other
            for other in man_pages()
            if other != page and (other in self.linked or other.name == "hetool")
        ]
        yield '.SH "SEE ALSO"'
        others.sort(key=lambda other: (other.section, other.name))
        yield ",\n".join(f".BR {literal(other.name)} ({other.section})" for other in others)


def to_roff(page: Page, cmark: str, version: str) -> str:
    roff = "\n".join(Writer(page).document(parse(page.source, cmark), version)) + "\n"
    # A heading begins a paragraph by itself.
    return re.sub(r"(?m)^(\.S[HS] .*\n)\.PP\n", r"\1", roff)


def main() -> None:
    cmark, version, file, output = sys.argv[1:]
    page = next(page for page in man_pages() if f"{page.name}.{page.section}" == file)
    Path(output).write_text(to_roff(page, cmark, version), encoding="ascii")


if __name__ == "__main__":
    main()
