"""Damage to our own documents fails, and honest rewording does not."""

import pytest

from tests.benchmarks.documents import LAYOUT_CHANGES, Copy, edits
from tests.support import PROJECT

KNOWN_MISS = pytest.mark.xfail(reason="beyond what these checks can see", strict=True)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return Copy(PROJECT, tmp_path_factory.mktemp("copy"))


@pytest.mark.parametrize(
    "edit",
    [pytest.param(edit, marks=[KNOWN_MISS] * edit.missed) for edit in edits()],
    ids=lambda edit: f"{edit.check_id} {edit.label} {edit.how} {edit.text[:40]}",
)
def test_an_edit_is_judged_as_labelled(copy, edit):
    assert copy.is_judged_rightly(edit)


@pytest.mark.parametrize("change", LAYOUT_CHANGES.values(), ids=LAYOUT_CHANGES)
def test_layout_changes_nothing(copy, change):
    texts = {role: change(text) for role, text in copy.originals.items()}
    assert texts != copy.originals
    assert copy.findings(texts) == {}
