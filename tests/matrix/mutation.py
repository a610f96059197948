"""Makes mutants of the reference, and loads them beside the sound one that the cases lean on."""

import ast
import copy
import importlib
import json
import sys
from functools import lru_cache
from importlib.abc import Loader, MetaPathFinder
from importlib.util import spec_from_loader
from types import SimpleNamespace
from typing import NamedTuple

import parso
from cosmic_ray.operators.provider import OperatorProvider

from pytest_shipmanifest.readers import packaged, quick_schema
from tests.support import PROJECT

COPY = "reference_copy"
MODULES = (
    *("manifest", "resume", "queue", "run", "store", "scaffold", "backlog", "task_files"),
    *("workflow", "shape", "contract"),
)
# Of cosmic-ray's swaps of one operator for another, those that a person might make.
OPERATORS = (
    *("AddNot", "ReplaceTrueWithFalse", "ReplaceFalseWithTrue", "ReplaceAndWithOr"),
    *("ReplaceOrWithAnd", "ReplaceBreakWithContinue", "ReplaceContinueWithBreak"),
    *("ExceptionReplacer", "NumberReplacer", "ZeroIterationForLoop"),
    *(f"ReplaceUnaryOperator_Delete_{name}" for name in ("Not", "USub")),
    *(f"ReplaceBinaryOperator_{swap}" for swap in ("Add_Sub", "Sub_Add", "BitAnd_BitOr")),
    *(f"ReplaceComparisonOperator_{swap}" for swap in ("Eq_NotEq", "Eq_LtE", "Eq_GtE")),
    *(f"ReplaceComparisonOperator_{swap}" for swap in ("NotEq_Eq", "NotEq_Lt", "NotEq_Gt")),
    *(f"ReplaceComparisonOperator_{swap}" for swap in ("Lt_LtE", "Lt_Gt", "Gt_GtE", "Gt_Lt")),
    *(f"ReplaceComparisonOperator_{swap}" for swap in ("GtE_Gt", "GtE_Eq", "LtE_Lt")),
    *(f"ReplaceComparisonOperator_{swap}" for swap in ("Is_IsNot", "IsNot_Is")),
)


class Mutant(NamedTuple):
    module: str
    function: str  # empty for the module's own lines
    line: str  # as it was
    became: str
    source: str


def sources():
    package = PROJECT / "pytest_shipmanifest"
    paths = [*(package / "reference").glob("*.py"), package / "profiles/ship/ops.py"]
    return {path.stem: path.read_text() for path in paths}


def mutants():
    for module in MODULES:
        source = sources()[module]
        lines = source.splitlines()
        for number, mutated in (*_with_an_operator_swapped(source), *_less_a_statement(source)):
            function = _function_at(source, number)
            became = mutated.splitlines()[number - 1].strip()
            yield Mutant(module, function, lines[number - 1].strip(), became, mutated)
    schema = packaged.schema("ship-manifest")
    for path, became, mutated in _with_a_rule_changed(schema):
        yield Mutant("schema", "", ".".join(map(str, path)), became, json.dumps(mutated))


def sound_schema():
    """Loaded as a mutant is, it must survive, or the schema's mutants die of the loading."""
    return Mutant("schema", "", "", "", json.dumps(packaged.schema("ship-manifest")))


def load(mutant=None):
    """The ops of a fresh copy of the reference."""
    for name in [name for name in sys.modules if name.startswith(COPY)]:
        del sys.modules[name]
    finder = _Copier(sources() | ({mutant.module: mutant.source} if mutant else {}))
    sys.meta_path.insert(0, finder)
    try:
        ops = importlib.import_module(f"{COPY}.ops").OPS
    finally:
        sys.meta_path.remove(finder)
    if mutant and mutant.module == "schema":
        schema = json.loads(mutant.source)
        test = quick_schema._compile(schema, schema.get("$defs", {}))
        validator = SimpleNamespace(faults=lambda value, name: test(value) or [])
        sys.modules[f"{COPY}.manifest"].quick_schema = validator
    return ops


class _Copier(MetaPathFinder, Loader):
    def __init__(self, texts):
        self.texts = texts

    def find_spec(self, name, path, target=None):
        is_ours = name.startswith(COPY)
        return spec_from_loader(name, self, is_package=name == COPY) if is_ours else None

    def exec_module(self, module):
        name = module.__name__.partition(".")[2] or "__init__"
        exec(_compiled(name, self.texts[name]), vars(module))


@lru_cache(maxsize=32)
def _compiled(module, source):
    source = source.replace("pytest_shipmanifest.reference", COPY)
    return compile(source, f"{COPY}/{module}", "exec")


def _with_an_operator_swapped(source):
    operators = [OperatorProvider()[name]() for name in OPERATORS]
    for position, node in enumerate(_nodes(parso.parse(source))):
        for operator in operators:
            for index, (start, _) in enumerate(operator.mutation_positions(node)):
                tree = parso.parse(source)
                old = list(_nodes(tree))[position]
                siblings = old.parent.children
                place = next(n for n, sibling in enumerate(siblings) if sibling is old)
                siblings[place] = operator.mutate(old, index)
                yield start[0], tree.get_code()


def _nodes(node):
    yield node
    for child in getattr(node, "children", ()):
        yield from _nodes(child)


def _less_a_statement(source):
    """cosmic-ray has no operator for the commonest slip: a call or a refusal left out."""
    for node in ast.walk(ast.parse(source)):
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_call or isinstance(node, ast.Raise | ast.AugAssign):
            lines = source.splitlines()
            lines[node.lineno - 1 : node.end_lineno] = [" " * node.col_offset + "pass"]
            yield node.lineno, "\n".join(lines)


def _function_at(source, number):
    """The outermost function whose body has that line."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and node.lineno <= number <= node.end_lineno:
            return node.name
    return ""


def _with_a_rule_changed(schema, path=()):
    """Each keyword or listed value left out, and each bound moved by one."""
    part = _at(schema, path)
    for key in part if isinstance(part, dict) else range(len(part)):
        value = part[key]
        if key in ("$schema", "title", "description"):
            continue
        if isinstance(value, dict | list):
            yield from _with_a_rule_changed(schema, (*path, key))
            continue
        label = (*path, value if isinstance(key, int) else key)
        for change in (None, -1, 1) if type(value) is int else (None,):
            mutated = copy.deepcopy(schema)
            if change:
                _at(mutated, path)[key] += change
            else:
                del _at(mutated, path)[key]
            yield label, str(value + change) if change else "left out", mutated


def _at(data, path):
    return _at(data[path[0]], path[1:]) if path else data
