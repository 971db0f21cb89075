"""Runs the commands that the pages show, each page in a folder of its own.

A block of "sh" has to succeed. In a block of "console" each command has to print what follows it, where
"..." stands for anything, and may fail only if that shows an error. A block that cannot run here follows a
comment "checked by SCRIPT".
"""

import re
import subprocess
import sys
from pathlib import Path

from pages import ROOT, all_pages, parse


def run(command, folder, *options):
    """Without a terminal, so that nothing prompts."""
    return subprocess.run(
        ["bash", *options, "-o", "pipefail", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def script_problems(text, folder):
    result = run(text, folder, "-eux")
    if result.returncode != 0:
        yield f"exit {result.returncode}:\n{result.stdout}"


def as_pattern(shown):
    return "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )


def session_problems(text, folder):
    before, *steps = re.split(r"(?m)^\$ (.*\n(?:> .*\n)*)", text)
    if before:
        yield "expected a command after $"
    status = 0
    for typed, shown in zip(steps[::2], steps[1::2], strict=True):
        result = run(f"(exit {status}); " + typed.replace("\n> ", "\n"), folder)
        status = result.returncode
        if (status != 0) != ("hetool: error:" in shown) or not re.fullmatch(as_pattern(shown), result.stdout):
            yield f"{typed}exits with {status}, and prints:\n{result.stdout}"


def delegation_problems(text, script):
    """The demo has each command word for word, and any other script at least its scripts and flags."""
    if not (ROOT / script).is_file():
        yield f"there is no {script}"
        return
    source = (ROOT / script).read_text()
    commands = re.sub(r" *#.*", "", text)
    if script == "scripts/demo.sh":
        needed = commands.replace("hetool ", "step ").splitlines()
    else:
        needed = re.findall(r"[\w-]+\.sh\b|(?<= )--[a-z-]+", commands)
    if not needed:
        yield f"nothing shows that {script} runs this"
    yield from (f"{script} does not run {words}" for words in needed if words not in source)


def page_problems(page):
    name = page.relative_to(ROOT)
    folder = Path("pages") / name
    folder.mkdir(parents=True)
    (folder / "examples").symlink_to(ROOT / "examples")
    script = None
    for node in parse(page).iter():
        place = f"{name}:{node.get('sourcepos', '').partition(':')[0]}"
        if node.tag == "code_block":
            language, problems = node.get("info", ""), []
            if script:
                print(f"{place}: left to {script}")
                problems = delegation_problems(node.text, script)
            elif language in ("sh", "console"):
                print(f"{place}: run")
                problems = (script_problems if language == "sh" else session_problems)(node.text, folder)
            elif language != "text" and re.search(r"(?m)^(\$ |hetool |scripts/)", node.text):
                problems = ["commands belong in a block of sh or console"]
            yield from (f"{place}: {problem}" for problem in problems)
        comment = node.tag == "html_block" and re.fullmatch(r"<!-- checked by (\S+) -->\n", node.text)
        script = comment[1] if comment else None


sys.exit("\n".join(problem for page in all_pages() for problem in page_problems(page)) or None)
