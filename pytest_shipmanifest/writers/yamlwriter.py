"""Plain data as YAML that `yamltext`, and any other parser, reads back unchanged."""

import json
import re
from datetime import date

import yaml

_BARE = re.compile(r"\w([\w ./+-]|:\w)*(?<! )")
_NULL = re.compile(r"null|Null|NULL")
_BOOLEAN = re.compile(r"(?i)true|false|yes|no|on|off")
_NUMBER = re.compile(r"[-+]?[0-9._]+([eE][-+]?[0-9]+)?$")


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Also quotes text such as `1e3` and `089`, which are numbers in YAML 1.2 and not in 1.1."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", _NUMBER, list("-+.0123456789"))


def block(value: object) -> str:
    """A whole document."""
    plain = json.loads(json.dumps(value, default=str))  # no aliases, and no types of ours
    text: str = yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    return text


def line(value: object, *, typed: bool = True) -> str:
    """One value on one line, as people type it: a date has no quotes.

    Unless `typed`, the reader takes every scalar for text, so `010` needs no quotes either.
    """
    if isinstance(value, dict):
        pairs = (f"{line(k, typed=typed)}: {line(v, typed=typed)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(line(item, typed=typed) for item in value) + "]"
    text = value.isoformat() if isinstance(value, date) else value
    reserved = (_NULL, _BOOLEAN, _NUMBER) if typed else (_NULL,)
    if isinstance(text, str) and _BARE.fullmatch(text):
        return json.dumps(text) if any(each.fullmatch(text) for each in reserved) else text
    return json.dumps(text, default=str)
