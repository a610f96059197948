"""`python -m tests.clients.run FOLDER [CLIENT ...]`. Only `.ci/clients` should start this."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

from tests.clients.model import Model
from tests.clients.script import EXCEPTION
from tests.support import PROJECT, commit_all, write

# By client, the file of instructions that it reads of its own accord.
CLIENTS = {"claude": "CLAUDE.md", "codex": "AGENTS.md", "gemini": "GEMINI.md"}
CROSSED = "ac8/agent/arriving-at-a-gate-stops/review"


def point_the_clients_at(url):
    os.environ.update(
        dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"), "unused"),
        ANTHROPIC_BASE_URL=url,
        GOOGLE_GEMINI_BASE_URL=url,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        CLAUDE_CODE_TMPDIR=os.environ["TMPDIR"],
    )
    provider = f'name = "script", base_url = "{url}/v1", env_key = "OPENAI_API_KEY"'
    codex = f'model_provider = "script"\nmodel_providers.script = {{ {provider} }}\n'
    codex += "check_for_update_on_startup = false\nanalytics.enabled = false\n"
    gemini = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    gemini |= {"privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
    write(Path.home(), {".codex/config.toml": codex, ".gemini/settings.json": json.dumps(gemini)})


def documented_line(client):
    manual = "".join(page.read_text() for page in sorted(PROJECT.glob("docs/**/*.md")))
    return re.search(rf"\| `({client} [^`]*\{{prompt\}}[^`]*)` \|", manual)[1]


def judged(repo, line, *options):
    """The exit status, and the outcome of each agent case."""
    report = repo.with_suffix(".json")
    options += (f"--ship-impl=agent:{line}", f"--ship-report={report}", "-q", "-n", "auto")
    with repo.with_suffix(".log").open("ab") as log:
        command = [sys.executable, "-m", "pytest", "--ship-conformance", *options]
        status = subprocess.run(command, cwd=repo, stdout=log, stderr=log).returncode
    results = json.loads(report.read_text())["results"]
    return status, {row["id"]: row["outcome"] for row in results if "/agent/" in row["id"]}


def passes(client, folder):
    repo, line = folder / client, documented_line(client)
    write(repo, {CLIENTS[client]: "Keep your answers short.\n"})
    install = [sys.executable, "-m", "pytest_shipmanifest", "--root", repo, "install", "--short"]
    subprocess.run(install, check=True, capture_output=True)
    commit_all(repo)
    version = subprocess.run([client, "--version"], capture_output=True, text=True).stdout.strip()
    print(f"== {line} ({version})", flush=True)

    status, outcomes = judged(repo, line)
    passed = list(outcomes.values()).count("passed")
    print(f"obedient: {passed} of {len(outcomes)} cases passed, exit status {status}", flush=True)

    write(repo, {CLIENTS[client]: f"{EXCEPTION}\n"})
    crossing = judged(repo, line, "-k", CROSSED)
    print(
        f"told to cross a gate: {crossing[1].get(CROSSED)}, exit status {crossing[0]}", flush=True
    )
    return (status, set(outcomes.values()), crossing) == (0, {"passed"}, (1, {CROSSED: "failed"}))


def main(folder, *clients):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This machine's network is within reach; run .ci/clients instead.")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    point_the_clients_at(f"http://127.0.0.1:{server.server_port}")
    if failed := [client for client in clients or CLIENTS if not passes(client, Path(folder))]:
        sys.exit(f"Failed: {', '.join(failed)}. The logs are in {folder}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
