"""Every link of the pages leads to a file and a heading, every path that they name exists, and every page
can be reached from the README."""

import re
import sys
from functools import cache

from pages import ROOT, all_pages, parse, plain_text

SOURCE_PATH = re.compile(
    r"(?:\.ci|cmake|completions|docs|examples|fuzz|man|scripts|src|tests|tools)/[\w./-]*"
)
tree = cache(parse)


def anchors(page):
    """As GitHub makes them."""
    titles = (plain_text(heading).lower() for heading in tree(page).iter("heading"))
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}


def links(page):
    for node in tree(page).iter():
        destination = node.get("destination")
        if destination is not None and "://" not in destination:
            path, _, anchor = destination.partition("#")
            yield destination, (page.parent / path).resolve() if path else page, anchor


def problems(page):
    for destination, target, anchor in links(page):
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {destination} leads nowhere"
    for code in tree(page).iter("code"):
        path = SOURCE_PATH.match(code.text)
        # NAME and * stand for many.
        if path and not re.search(r"NAME|\*", code.text) and not (ROOT / path[0]).exists():
            yield f"there is no {path[0]}"


def unreachable():
    left, reached = set(all_pages()), [ROOT / "README.md"]
    for page in reached:
        if page in left:
            left.remove(page)
            reached += (target for _, target, _ in links(page))
    return left


found = [f"{page.relative_to(ROOT)}: {problem}" for page in all_pages() for problem in problems(page)]
found += [f"{page.relative_to(ROOT)}: no link leads here" for page in unreachable()]
sys.exit("\n".join(found) or None)
