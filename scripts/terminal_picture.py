"""Prints an SVG picture of a terminal in which a command has run, with its colours.

usage: python3 scripts/terminal_picture.py PROGRAM [ARGUMENT...]
"""
import html
import os
import pty
import re
import shlex
import subprocess
import sys

# In pixels. The font is the reader's own, so each line is stretched or squeezed to its width in characters.
CHARACTER_WIDTH = 7.8
LINE_HEIGHT = 18
MARGIN = 16
STYLE = re.compile(r"\x1b\[(\d+)m")
ATTRIBUTES = {"1": 'font-weight="bold" fill="#ffffff"', "2": 'fill="#9198a1"', "31": 'fill="#ff7b72"',
              "32": 'fill="#56d364"', "33": 'fill="#e3b341"', "35": 'fill="#d2a8ff"', "36": 'fill="#56d4dd"'}


def output_on_a_terminal(command: list[str]) -> str:
    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    chunks = []
    with subprocess.Popen(command, stdout=writer, stderr=subprocess.DEVNULL, env=environment) as process:
        os.close(writer)
        try:
            while chunk := os.read(reader, 4096):
                chunks.append(chunk)
        except OSError:  # This is how Linux says that the other end has closed.
            pass
    if process.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed")
    return b"".join(chunks).decode()


def width_of(line: str) -> float:
    return round(len(STYLE.sub("", line)) * CHARACTER_WIDTH, 1)


def text_element(line: str, number: int) -> str:
    parts = ["0", *STYLE.split(line)]
    spans = "".join(f"<tspan {ATTRIBUTES[style]}>{html.escape(text)}</tspan>" if style != "0" else html.escape(text)
                    for style, text in zip(parts[::2], parts[1::2]) if text)
    return (f'<text x="{MARGIN}" y="{MARGIN + LINE_HEIGHT * number - 5}" textLength="{width_of(line)}" '
            f'xml:space="preserve">{spans}</text>')


def picture_of(lines: list[str]) -> str:
    width = round(max(map(width_of, lines))) + 2 * MARGIN
    height = len(lines) * LINE_HEIGHT + 2 * MARGIN
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13" fill="#d1d7e0">',
        '<rect width="100%" height="100%" rx="8" fill="#151b23"/>',
        *(text_element(line, number) for number, line in enumerate(lines, 1) if line),
        "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    prompt = "$ " + shlex.join([os.path.basename(sys.argv[1]), *sys.argv[2:]])
    print(picture_of([prompt, *output_on_a_terminal(sys.argv[1:]).splitlines()]))
