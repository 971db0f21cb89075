"""Writes the man pages to the current folder. Each command's has just the flags of its help."""

import re
import subprocess
import sys
from pathlib import Path

from pages import man_pages
from to_roff import to_roff


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def flags_in(text):
    return set(re.findall(r"(?<![\w^-])--?[a-z][a-z0-9-]*", text))


def documented_flags(roff):
    """Those that head an entry, and those of the sentence about every command."""
    section = re.search(r'(?ms)^\.SH "FLAGS"\n(.*?)^\.SH', roff)[1]
    entries = re.findall(r"(?m)^\.IP .*", section)
    return flags_in(
        re.sub(r"\\f.", " ", " ".join([section.partition(".IP")[0], *entries])).replace("\\-", "-")
    )


def problems(command):
    name = "-".join(command)
    if name not in pages:
        yield f"there is no man page {name}"
        return
    offered = flags_in(output_of(*command, "--help").partition("\nExample:")[0])
    documented = documented_flags(pages[name])
    yield from (f"{name}: {flag} is missing from the man page" for flag in offered - documented)
    yield from (f"{name}: {flag} is missing from --help" for flag in documented - offered)


pages = {}
for page in man_pages():
    pages[page.name] = to_roff(page, "cmark-gfm", "0")
    Path(f"{page.name}.{page.section}").write_text(pages[page.name])
commands = [["hetool"], *(["hetool", name] for name in sys.argv[1:])]
sys.exit("\n".join(problem for command in commands for problem in problems(command)) or None)
