"""Real git for a fake repo, started when it is first needed."""

import os
import sys

from pytest_shipmanifest.vcs import GitMissing, sealed_environment


class SealedGit:
    def __init__(self, root: str) -> None:
        self._root = root

    def run(self, *arguments: str) -> str:
        if "pyfakefs" in sys.modules and type(os).__module__.startswith("pyfakefs"):
            raise RuntimeError(
                "git is a real program and cannot see pyfakefs's files; "
                "drop the `fs` fixture from a test that calls git"
            )
        from unittest.mock import patch

        # GitPython can add to a child's environment, but cannot take from it.
        with patch.dict(os.environ, sealed_environment(), clear=True):
            try:
                import git
            except ImportError:
                raise GitMissing from None
            command = git.Git(self._root)
            if not os.path.exists(os.path.join(self._root, ".git")):
                command.init("--quiet")
            return str(command.execute(["git", *arguments]))
