"""The repo that a command works in."""

import os
from argparse import Namespace
from typing import TYPE_CHECKING

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.shape import BadChain
from pytest_shipmanifest.runs import gates

if TYPE_CHECKING:
    from pytest_shipmanifest.runs.lookup import Runs


def root_of(options: Namespace) -> str:
    root = settings.choose_root(options.root, os.getcwd())
    if options.root == "" or not os.path.isdir(root):
        raise Refused(f"--root {options.root}: there is no such folder")
    return root


def runs_of(options: Namespace) -> "Runs":
    from pytest_shipmanifest.runs.lookup import Runs

    root = root_of(options)
    found = settings.load(root)
    return Runs(root, documents_of(root, found).workflow, found.step_commands)


def documents_of(
    root: str, loaded: settings.Settings | None = None, *, needed: bool = True
) -> layout.Documents:
    """Where the documents are. Refuses a bad chain and, if `needed`, an installer not run."""
    found = layout.find(root, loaded or settings.load(root))
    path = found.documents.workflow
    try:
        gates.require_sound(workflow.parse(files.read_text(os.path.join(root, path))))
    except BadChain as error:
        raise Refused(error.at(path)) from None
    except files.Missing:
        if needed and (why := layout.awaited_installer(root, found)):
            raise Refused(why) from None
    except Unreadable:
        pass  # what that means depends on the run (R9)
    return found.documents
