"""`DevFlowProject`, as a downstream test uses it."""

import inspect
from pathlib import Path

import pytest

from pytest_shipmanifest.profiles.devflow.builders.project import DevFlowFile, DevFlowProject
from pytest_shipmanifest.profiles.devflow.reference import receipts


def test_it_works_under_pyfakefs(fs):
    project = DevFlowProject("/shop")
    profile, task = project.add_profile(), project.add_task()
    assert project.change_source("stack") == Path("/shop/sources/stack.md").absolute()
    assert list(receipts.profile_approval_faults(profile.read())) == []
    assert receipts.authorizes(task.read(), "build")
    task.set("shape.contract.objective", "Something else")
    assert not receipts.authorizes(task.read(), "build")


def test_resealing_a_contract_approves_it_anew(tmp_path):
    task = DevFlowProject(tmp_path).add_task()
    before = task.read()["contractDigest"]
    task.set("shape.contract.tasks.-1", "T9", reseal=True)
    assert task.read()["contractDigest"] != before
    assert receipts.authorizes(task.read(), "build")


def test_it_keeps_an_existing_ignore_file(tmp_path):
    (tmp_path / ".gitignore").write_text("dist/")
    DevFlowProject(tmp_path)
    DevFlowProject(tmp_path)
    lines = (tmp_path / ".gitignore").read_text().splitlines()
    assert (lines[0], len(lines)) == ("dist/", 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: DevFlowProject(p.root, layout="forgx"), "layout 'forgx'.*'forgix'"),
        (lambda p: p.add_profile(revision=0), "revision must"),
        (lambda p: p.add_profile(["stack"]), "decisions must"),
        (lambda p: p.add_profile({"a": "b"}), r"decisions\['a'\] must"),
        (lambda p: p.add_task("../x"), "task_id must"),
        (lambda p: p.add_task(status="executin"), "status 'executin'.*'executing'"),
        (lambda p: p.add_task(stopped_at="finished"), "stopped_at 'finished'"),
        (lambda p: p.add_task().set("planAproval.actor", "x"), "field .*'planApproval'"),
        (lambda p: p.add_task().remove("history.99"), "field .* no item 99"),
        (lambda p: p.add_task().set("status", {1}), "value must"),
        (lambda p: p.add_task().set("contractDigest", "x", reseal=True), "reseal would undo"),
        (lambda p: p.change_source("stack"), "key 'stack'"),
        (lambda p: p.write("../x", ""), "path must"),
    ],
)
def test_a_wrong_argument_is_named(tmp_path, call, message):
    with pytest.raises(ValueError, match=message):
        call(DevFlowProject(tmp_path))


@pytest.mark.parametrize("public", [DevFlowProject, DevFlowFile])
def test_every_public_method_has_a_docstring(public):
    methods = inspect.getmembers(public, inspect.isfunction)
    assert [name for name, method in methods if name[0] != "_" and not method.__doc__] == []
