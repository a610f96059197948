"""Running commands to their end, reading and quoting command lines, and scratch folders."""

import os
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.harness.one_shot import MAX_OUTPUT_BYTES, run_to_end
from pytest_shipmanifest.harness.scratch import Scratch, remove
from pytest_shipmanifest.readers.command_line import words
from pytest_shipmanifest.writers.shell import shell_line
from tests.support import write

WINDOWS = sys.platform == "win32"
PYTHON = [sys.executable, "-S", "-c"]
ECHO_ARGUMENTS = "import sys; print(ascii(sys.argv[1:]))"
AWKWARD_WORDS = ["a b", "it's", 'say "a & b"', "%PATH%", "$HOME", "a|b^c", "C:\\my dir\\", ""]


@pytest.fixture
def run(tmp_path):
    def run(command, timeout=60, environment=os.environ, **options):
        log = tmp_path / "log"
        status = run_to_end(command, tmp_path, environment, timeout=timeout, output=log, **options)
        return status, log.read_bytes()

    return run


def test_input_goes_in_and_both_outputs_and_the_status_come_out(run):
    code = "import os, sys; os.write(1, b'%d' % len(sys.stdin.read())); os.write(2, b'!'); 1 / 0"
    status, output = run([*PYTHON, code], stdin=b"x" * 10**6)
    assert (status, output[:8]) == (1, b"1000000!")
    assert run([*PYTHON, code])[1].startswith(b"0!")


def test_input_that_nobody_reads_does_not_delay_the_time_limit(run):
    assert run([*PYTHON, "import time; time.sleep(100)"], 0.2, stdin=b"x" * 10**6) == (None, b"")


def test_a_flood_of_output_keeps_its_start_and_its_end(run):
    _, output = run([*PYTHON, "print('first', 'x' * 10**7, 'last', end='')"])
    assert (output[:5], output[-4:], output.count(b"left out")) == (b"first", b"last", 1)
    assert len(output) <= MAX_OUTPUT_BYTES


def test_a_missing_program_is_named(run):
    with pytest.raises(OSError, match="no executable file 'no-such-program' on PATH"):
        run(["no-such-program"])


@pytest.fixture
def daemon(tmp_path):
    """A command that starts a daemon, and a wait for the daemon's connection to us."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        held = f"s = socket.create_connection({server.getsockname()}); print(flush=True); s.recv(1)"
        script = f"""
            import subprocess, sys, time
            command = [sys.executable, "-S", "-c", {"import socket; " + held!r}]
            detach = sys.platform == "linux"
            subprocess.Popen(command, start_new_session=detach, stdout=-1).stdout.readline()
            time.sleep(float(sys.argv[1]))
        """
        write(tmp_path, {"parent.py": script})
        yield [sys.executable, "-S", "parent.py"], lambda: server.accept()[0]


def is_closed(connection):
    with connection:
        connection.settimeout(60)
        try:
            return connection.recv(1) == b""
        except ConnectionResetError:
            return True


def test_a_daemon_does_not_outlast_the_command(run, daemon):
    command, accept = daemon
    assert run([*command, "0"]) == (0, b"")
    assert is_closed(accept())


@pytest.mark.parametrize("how", [signal.SIGTERM] if WINDOWS else [signal.SIGKILL, signal.SIGINT])
def test_a_daemon_does_not_outlast_us(tmp_path, daemon, how):
    command, accept = daemon
    code = f"""
        import os, signal
        from pytest_shipmanifest.harness.one_shot import run_to_end
        signal.signal(signal.SIGINT, signal.default_int_handler)
        run_to_end({[*command, "100"]!r}, ".", os.environ, timeout=100, output="log")
    """
    write(tmp_path, {"us.py": code})
    with subprocess.Popen([sys.executable, "us.py"], cwd=tmp_path) as us:
        connection = accept()
        us.send_signal(how)
    assert is_closed(connection)


def test_a_script_is_found_on_the_path_or_from_the_folder_and_gets_its_words(run, tmp_path):
    python = shell_line([*PYTHON, ECHO_ARGUMENTS])
    shims = {"my bin/shim": f'#!/bin/sh\nexec {python} "$@"', "my bin/shim.cmd": f"@{python} %*"}
    write(tmp_path, shims)
    (tmp_path / "my bin/shim").chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path / "my bin")}
    given = [word for word in AWKWARD_WORDS if not (WINDOWS and "%" in word)]
    for name in ("shim", "my bin/shim"):
        status, output = run([name, *given], environment=environment)
        assert (status, output.decode().strip()) == (0, ascii(given))
    for garbled in ("%PATH%", "two\nlines") if WINDOWS else ():
        with pytest.raises(OSError, match="batch file"):
            run(["shim", garbled], environment=environment)


def test_a_printed_line_gives_the_shell_the_same_words():
    line = shell_line([*PYTHON, ECHO_ARGUMENTS, *AWKWARD_WORDS])
    assert subprocess.check_output(line, shell=True, text=True).strip() == ascii(AWKWARD_WORDS)


def test_on_windows_quotes_group_and_backslashes_stay(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    typed = r""""C:\Program Files\node.exe" tools\serve.mjs --in="a b" 'c d' #e"""
    assert words(typed) == [
        r"C:\Program Files\node.exe",
        r"tools\serve.mjs",
        "--in=a b",
        "c d",
        "#e",
    ]
    assert shell_line(["-k", "ac3/a-b", "--x=command:a b"]) == '-k ac3/a-b "--x=command:a b"'


@pytest.mark.parametrize("below", ["", "below"])
def test_a_scratch_parent_that_is_a_file_is_a_setup_error(tmp_path, below):
    write(tmp_path, {"file": ""})
    with pytest.raises(SetupError, match=r"cannot make scratch repos in .*--basetemp"):
        Scratch(str(tmp_path / "file" / below))


@pytest.mark.parametrize("has_evidence", [True, False])
def test_the_scratch_folder_is_kept_only_if_it_holds_evidence(tmp_path, has_evidence):
    scratch = Scratch(str(tmp_path))
    if has_evidence:
        write(scratch.next_folder(), {"evidence": ""})
    scratch.close()
    assert len(list(tmp_path.iterdir())) == has_evidence


def test_read_only_files_and_folders_are_removed(tmp_path):
    write(tmp_path, {"repo/objects/ab/cd": ""})
    for name in ("repo/objects/ab/cd", "repo/objects/ab"):
        Path(tmp_path, name).chmod(stat.S_IREAD)
    remove(str(tmp_path / "repo"))
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(WINDOWS, reason="making a link needs a privilege")
def test_removing_follows_no_link(tmp_path):
    write(tmp_path, {"precious/file": "", "repo/file": ""})
    for name in ("repo/link", "linked-repo"):
        Path(tmp_path, name).symlink_to(tmp_path / "precious")
    remove(str(tmp_path / "repo"))
    remove(str(tmp_path / "linked-repo"))
    assert (tmp_path / "precious/file").exists()
    assert not (tmp_path / "repo").exists()
