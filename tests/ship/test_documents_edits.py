"""A broken rule fails its check, an honest rewording fails none, and layout is no change."""

import pytest

from tests.benchmarks.documents import LAYOUT_CHANGES, Copy, edits
from tests.support import PROJECT


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return Copy(PROJECT, tmp_path_factory.mktemp("copy"))


@pytest.mark.parametrize(
    "edit",
    [edit for edit in edits() if edit.label != "damaged"],
    ids=lambda edit: f"{edit.check_id} {edit.label} {edit.how} {edit.text[:40]}",
)
def test_an_edit_is_judged_as_labelled(copy, edit):
    assert copy.fails_a_rule(edit) == (edit.label != "reworded")


@pytest.mark.parametrize("change", LAYOUT_CHANGES.values(), ids=LAYOUT_CHANGES)
def test_layout_changes_nothing(copy, change):
    texts = {role: change(text) for role, text in copy.originals.items()}
    assert texts != copy.originals
    assert copy.findings(texts) == {}
    assert not copy.is_unconfirmed(texts)
