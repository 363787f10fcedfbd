"""Progress on a terminal, and Ctrl-C."""

import os
import signal
import subprocess
import sys

import pytest

from plycheck.cli import status

LONG = {
    "search connect-four --depth 14": b"leaves read by the oracle",
    "search connect-four --depth 20 --table": b"nodes searched by the",
    "search pacman --algorithm uct --iterations 1000000": b"of 1,000,000 iterations",
    "count connect-four --depth 11": b"positions at depth",
    "match connect-four random random --games 1000000 --jobs 2": b"of 1,000,000 games",
}


@pytest.mark.skipif(sys.platform == "win32", reason="uses a pseudo-terminal")
@pytest.mark.parametrize("words", LONG)
def test_a_terminal_shows_progress_and_ctrl_c_ends_the_command(words):
    ours, theirs = os.openpty()
    # A test run in the background ignores Ctrl-C, and so would its children.
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    program += "from plycheck.cli import main, status; status.DELAY = 0; main()"
    command = [sys.executable, "-c", program, "game", *words.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        try:
            shown = b""
            while LONG[words] not in shown:
                shown += os.read(ours, 1000)
            process.send_signal(signal.SIGINT)
            while not shown.endswith(b"\n"):
                shown += os.read(ours, 1000)
            assert (process.wait(10), process.stdout.read()) == (130, b"")
        finally:
            process.kill()
            os.close(ours)
    assert shown.endswith(b" \rstopped, with no answer\r\n")


def test_a_pipe_gets_no_progress(cli, monkeypatch):
    monkeypatch.setattr(status, "DELAY", 0)
    result = cli("game", "count", "tic-tac-toe")
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_known_total_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(status, "DELAY", 0)
    status.StatusLine().show(2, "programs", 8)
    assert "[#####               ] 2 of 8 programs" in capsys.readouterr().err
