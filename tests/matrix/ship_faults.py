"""How a fault of the ship profile is declared: as a change to the plain implementation."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tests.matrix.ship_plain import Plain

# By ruling: the criteria whose cases may catch its faults, and the ops that those faults offer.
# They offer no more, as the suite must catch them in an implementation that has no others.
RULINGS = {
    "M1 M2 M3": ("ac1", "validate"),
    "M4 M5": ("ac1 ac3", "resume"),
    "W1 W2 W3 W4": ("ac2", "record"),
    "R1 R2 R4 R5 R6 R7 R10": ("ac3", "resume"),
    "R3": ("ac4", "resume"),
    "R8": ("ac3", "resume record"),
    "R9": ("ac3 ac4", "resume"),
    "Q1 Q2 Q3 Q4 Q5": ("ac5", "select"),
    "I1 I2 I3": ("ac6", "install"),
    "T1 T2": ("ac7", "finish"),
    "G1 G2 G3": ("ac8", "resume"),
}
RULINGS = {ruling: row for group, row in RULINGS.items() for ruling in group.split()}
SHOULDS = frozenset(("M5", "W4", "R5", "R9", "R10", "Q4", "Q5", "I3"))
# Faults under a `must` ruling that the contract's own words allow, by the start of their names.
ALLOWED_BY_THE_CONTRACT = re.compile(
    r"M1/takes-(upper-case|a-bare-date)|M3/.*rejects"
    r"|R2/(.*/(routed_back_count|(steps\.)?(skill|verdict))$|overlooks-(a-negative-count|index-32))"
    r"|R2/(folds-the-case|checks-only-entries/(that-are-not-pending|up-to-a-failure))"
    r"|R3/(takes-a-pin-that-is/same-(when-padded|but-(v|build|case))$|halts-but/(stamps|invalid))"
    r"|Q1/sorts-(ids-(naturally|without)|short-ids)"
    r"|Q2/misprints/(priority-None|created-undefined|timestamp-as-date|zone-spelt|p0-as-must)"
    r"|I2/(appends-each|overwrites$|drops-|sorts-the-old|adds-a-newline)"
    r"|T1/also-deletes/its-artefacts|G2/never-counts-a-skip-of"
)


class Fault(NamedTuple):
    name: str
    kind: str  # what its variants have in common
    ruling: str
    level: str
    criteria: tuple[str, ...]
    offered: tuple[str, ...]
    implementation: type[Plain]
    needs: Callable  # of a chain: whether the fault can show in it at all


FAULTS: dict[str, Fault] = {}


def fault(
    ruling, *, each=(None,), ops=None, criteria=None, level=None, needs=lambda chain, it: True
):
    """Declares the decorated subclass of `Plain` a fault: one for `each` value, as `self.it`.

    `ops` may name that value as `{it}`. `level` marks a `should` corner of a `must` ruling.
    `needs` says of a `Chain` and that value whether the fault changes any answer on that shape.
    """
    usual_criteria, usual_ops = RULINGS[ruling]

    def declare(faulty):
        words = re.sub(r"(?<=.)(?=[A-Z])", "-", faulty.__name__).lower()
        for label, it in each.items() if isinstance(each, dict) else zip(each, each, strict=True):
            name = f"{ruling}/{words}" + ("" if label is None else f"/{label}")
            assert name not in FAULTS, name
            is_a_should = ruling in SHOULDS or ALLOWED_BY_THE_CONTRACT.match(name)
            FAULTS[name] = Fault(
                name,
                f"{ruling}/{words}",
                ruling,
                level or ("should" if is_a_should else "must"),
                tuple((criteria or usual_criteria).split()),
                tuple((ops or usual_ops).format(it=it).split()),
                type(faulty.__name__, (faulty,), {"it": staticmethod(it)}),
                lambda chain, it=it: needs(chain, it),
            )
        return faulty

    return declare


def has_step(chain, step):
    return step in chain.steps


def has_review(chain, it):
    return chain.review


def has_conditional(chain, it):
    return chain.conditional


def can_have_status(chain, status):
    return status != "skipped-conditional" or chain.conditional


def faults(ruling, attribute, replacements, **options):
    """Declares a fault for each named replacement of one attribute of `Plain`."""
    assert hasattr(Plain, attribute), attribute
    for name, replacement in replacements.items():
        fault(ruling, **options)(type(name, (Plain,), {attribute: replacement}))
