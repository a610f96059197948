"""The harness against implementations that are broken on purpose."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import Crashed
from pytest_shipmanifest.harness.crashes import BadReply, Died, Hung
from pytest_shipmanifest.harness.subject import GivenUp, NotStarted, Subject
from pytest_shipmanifest.profiles import PACKAGES
from pytest_shipmanifest.profiles.launches import launches
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.readers import packaged
from tests.support import run, run_suite, write

# Each request names what the program should do with it.
PROGRAM = """
    import json, os, subprocess, sys, time

    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "hello":
            print(json.dumps({"protocol": 1, "name": "obedient", "ops": ["validate", "select"]}))
        else:
            exec(request.get("manifest") or "print(json.dumps({'valid': True, 'task_id': None}))")
        sys.stdout.flush()
"""
HEALTHY = {"manifest": None}
POSIX_ONLY = pytest.mark.skipif(os.name != "posix", reason="it needs signals and `ps`")


def python(code):
    return "command:" + shlex.join([Path(sys.executable).as_posix(), "-S", "-c", code])


def printing(line):
    return python(f"import os; os.write(1, bytes.fromhex('{line.encode().hex()}0a'))")


@pytest.fixture
def start(tmp_path):
    started = []

    def start(spec=None, **limits):
        write(tmp_path, {"program.py": PROGRAM})
        (launch,) = launches([spec or f"command:{sys.executable} -S program.py"])
        started.append(
            Subject(launch, tmp_path, settings.load(str(tmp_path))._replace(**limits), PROTOCOL)
        )
        started[-1].greet()
        return started[-1]

    yield start
    for subject in started:
        subject.stop()


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sys.exit(3)", "exited with status 3"),
        pytest.param("os.kill(os.getpid(), 9)", "killed by signal 9", marks=POSIX_ONLY),
        (
            "subprocess.Popen([sys.executable, '-Sc', 'import time; time.sleep(60)']); os._exit(1)",
            "exited with status 1",
        ),
        ("while True: sys.stdout.write('x' * 9999)", "more than 1 MiB"),
        ("while True: print('y')", "not a JSON object"),
        ("print('[]')", "not a JSON object"),
        ("os.write(1, b'\\xff\\n')", "not a JSON object"),
        ("print('[' * 100000)", "not a JSON object"),
        ("print('{}')", "valid: is missing"),
        ("""print('{"valid": "yes"}')""", "must be of type boolean"),
        ("""print('{"valid": true, "unsupported_fields": "x"}')""", "unsupported_fields: must be"),
        ("""print('{"refused": true}')""", "refused: must be"),
        ("""os.write(1, b'{"valid": true}\\n' * 2)""", "more than one line"),
    ],
)
def test_misbehaviour_costs_one_request(start, code, message):
    subject = start()
    with pytest.raises(Died if "exit" in code or "kill" in code else BadReply, match=message):
        subject.ask("validate", {"manifest": code})
    assert subject.ask("validate", HEALTHY)["valid"] is True


@pytest.mark.parametrize("package", PACKAGES.values())
def test_a_reply_may_leave_out_any_field_that_may_be_null(package):
    for name, rule in packaged.schema(f"{package}-protocol")["$defs"].items():
        required = rule.get("required", []) if name.endswith(".reply") else []
        refused = {
            fault.path[0] for fault in PROTOCOL.faults(name, dict.fromkeys(required)) if required
        }
        assert refused == set(required), name


def test_a_flood_of_standard_error_is_cut_to_its_end(start):
    subject = start()
    with pytest.raises(Crashed):
        subject.ask("validate", {"manifest": "sys.stderr.write('e' * 10**7); sys.exit('the end')"})
    text = subject.take_stderr()
    assert text.endswith("the end")
    assert len(text) <= 2000


def test_an_op_that_always_hangs_is_given_up_on_and_the_others_are_not(start):
    subject = start(timeout=0.3)
    for _ in range(3):
        with pytest.raises(Hung, match=r"no answer within 0\.3 s"):
            subject.ask("validate", {"manifest": "time.sleep(60)"})
    with pytest.raises(GivenUp):
        subject.ask("validate", HEALTHY)
    assert subject.ask("select", {})["task_id"] is None


def test_one_hang_does_not_hurry_the_other_ops(start):
    subject = start(timeout=1.5)
    with pytest.raises(Crashed):
        subject.ask("validate", {"manifest": "time.sleep(60)"})
    subject.ask("validate", HEALTHY)
    with pytest.raises(Crashed, match=r"within 1\.5 s"):
        subject.ask("select", {"manifest": "time.sleep(60)"})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("command:no-such-program", "cannot run no-such-program"),
        (python("import os; os.write(2, b'why'); os._exit(7)"), "status 7 without answering: why"),
        (printing("hello"), "not a JSON object"),
        (printing('{"protocol": 2, "name": "x", "ops": []}'), "protocol: must be 1"),
        (printing('{"refused": "no"}'), "answered `hello` with"),
        (printing('{"protocol": 1, "name": "x", "ops": ["Select"]}'), "nearest is 'select'"),
        (
            python(r"import sys; sys.exit('Error: why\n1\n2\n3')"),
            "answering: Error: why[.] A `command:`",
        ),
        ("python:missing.py:Helpers", "there is no Python file"),
        ("python:json:Helpers", "no attribute 'Helpers'"),
        ("python:json:JSONDecoder", "no method named after an op"),
    ],
)
def test_not_starting_is_one_clear_error(start, spec, message):
    with pytest.raises(NotStarted, match=message):
        start(spec)


def test_silence_at_the_start_is_an_error(start):
    with pytest.raises(NotStarted, match="no answer"):
        start(python("import time; time.sleep(60)"), startup_timeout=0.2)


def test_a_run_ends_on_one_that_does_not_start_and_offers_a_way_on(installed):
    ran = run_suite(installed, f"--ship-impl={python('1 / 0')}", "--ship-update-baseline")
    assert (ran.status, ran.err.count("does not start")) == (4, 1)
    assert "--ship-impl=none" in ran.err
    assert not (installed / "shipmanifest-baseline.txt").exists()


def test_a_python_object_may_print_exit_refuse_and_decline(start, tmp_path):
    helpers = """
        import sys
        from pytest_shipmanifest import Refused, Unsupported

        print("loading")

        class Helpers:
            def validate(self, manifest):
                print("thinking", sys.stdin.read())
                exec(manifest)
                return {"valid": True}
    """
    write(tmp_path, {"helpers.py": helpers, "yaml.py": "raise SystemExit"})
    subject = start("python:helpers.py:Helpers")
    replies = [
        subject.ask("validate", {"manifest": code})
        for code in ("raise Refused('no')", "raise Unsupported('yours')", "sys.exit(2)", "")
    ]
    assert replies[:2] == [{"refused": "no"}, {"unsupported": "yours"}]
    assert replies[2]["crashed"].startswith("SystemExit: 2")
    assert replies[3] == {"valid": True}


def test_a_crash_is_no_refusal_and_costs_only_its_cases(installed):
    helpers = """
        import os
        from pytest_shipmanifest.profiles.ship.ops import OPS

        class Helpers:
            def resume(self, **request):
                reply = OPS["resume"](request)
                return os._exit(1) if "cannot be trusted" in reply["line"] else reply
    """
    write(installed, {"helpers.py": helpers})
    selection = "ac3/torn-manifest or ac3/touched-artefact"
    ran = run_suite(installed, "--ship-impl=python:helpers.py:Helpers", "-k", selection)
    outcomes = {(row["id"].split("/")[1], row["outcome"]) for row in ran.report["results"]}
    assert outcomes == {
        ("torn-manifest-is-not-trusted", "crashed"),
        ("touched-artefact-is-intact", "passed"),
    }
    assert (ran.status, ran.report["verdict"]) == (1, "nonconformant")


@POSIX_ONLY
def test_no_child_outlives_a_run_that_is_killed(installed):
    helpers = """
        import os, pathlib, subprocess, time

        class Helpers:
            def validate(self, manifest):
                grandchild = subprocess.Popen(["sleep", "100"])
                pathlib.Path("../pids").write_text(f"{os.getpid()} {grandchild.pid}")
                time.sleep(100)
    """
    write(installed, {"helpers.py": helpers})
    words = ["check", "--ship-impl=python:helpers.py:Helpers"]
    suite = subprocess.Popen([sys.executable, "-m", "pytest_shipmanifest", *words], cwd=installed)
    pids = Path(installed.parent, "pids")
    assert wait_until(lambda: pids.exists() and pids.read_text())
    assert all(map(is_alive, pids.read_text().split()))
    os.kill(suite.pid, signal.SIGKILL)
    suite.wait()
    assert wait_until(lambda: not any(map(is_alive, pids.read_text().split())))


def test_serve_answers_bad_requests_and_goes_on(tmp_path):
    requests = [
        "nonsense",
        '{"op": "dance"}',
        '{"op": "resume"}',
        "",
        '{"op": "hello", "protocol": 1}',
    ]
    serve = [sys.executable, "-m", "pytest_shipmanifest", "serve"]
    ran = run(serve, tmp_path, input="\n".join(requests))
    replies = [json.loads(line) for line in ran.out.splitlines()]
    assert [next(iter(reply)) for reply in replies] == [
        "refused",
        "unsupported",
        "refused",
        "protocol",
    ]
    assert {"resume", "select", "install"} <= set(replies[-1]["ops"])
