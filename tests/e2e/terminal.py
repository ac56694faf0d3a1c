"""Runs a program on a terminal of its own, and returns what it showed there."""
import os
import pty
import select
import subprocess
from contextlib import suppress

PATIENCE_SECONDS = 120  # A shell that is left with an open quote would wait for ever.


def run_on_terminal(command, environment, keys=""):
    """The keys are typed once the program has printed `ready`."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True,
                          env={"TERM": "xterm", **environment}) as process:
        os.close(theirs)
        output = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while select.select([ours], [], [], PATIENCE_SECONDS)[0] and (piece := os.read(ours, 65536)):
                output += piece
                if keys and b"ready" in output:
                    keys = keys[os.write(ours, keys.encode()):]
            process.kill()  # It has fallen silent without ending.
    os.close(ours)
    return output.decode().replace("\r\n", "\n")


def on_terminal(tfreach, *words, **environment):
    return run_on_terminal([tfreach.binary, "--db", tfreach.db, *words], environment)
