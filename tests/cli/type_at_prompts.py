"""Usage: type_at_prompts.py STATUS ANSWER[,ANSWER...] COMMAND...

Fails unless the command asks for each answer, shows none, exits so, and leaves the echo on.
"""

import fcntl
import os
import select
import signal
import subprocess
import sys
import termios

status, answers, *command = sys.argv[1:]
keyboard, terminal = os.openpty()
signal.signal(signal.SIGINT, signal.default_int_handler)
process = subprocess.Popen(
    command,
    stdin=subprocess.DEVNULL,
    start_new_session=True,
    preexec_fn=lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0),
)


def shown_within(seconds):
    return os.read(keyboard, 4096) if select.select([keyboard], [], [], seconds)[0] else b""


screen = b""
for asked, answer in enumerate(answers.split(",")):
    while screen.count(b": ") <= asked:
        assert process.poll() is None, f"no prompt after {screen}"
        screen += shown_within(0.1)
    os.write(keyboard, os.fsencode(answer) + (b"" if answer.endswith("\x03") else b"\n"))
assert process.wait() == int(status), f"exit {process.returncode}"
screen += shown_within(0)
assert not any(os.fsencode(answer[:5]) in screen for answer in answers.split(",")), screen
assert termios.tcgetattr(terminal)[3] & termios.ECHO, "the echo stays off"
