"""The canonical digest: SHA-256 of compact JSON with sorted keys, as JavaScript writes it."""

import hashlib
import json
import sys
from collections.abc import Mapping
from decimal import Decimal
from typing import Any


def digest(value: object) -> str:
    # JavaScript escapes a lone surrogate, which UTF-8 cannot hold.
    return hashlib.sha256(canonical(value).encode(errors="backslashreplace")).hexdigest()


def digest_without(fields: Mapping[str, Any], own_key: str) -> str:
    """The digest of a mapping that keeps its own digest under `own_key`."""
    return digest({key: value for key, value in fields.items() if key != own_key})


def canonical(value: object) -> str:
    match value:
        case str() | bool() | None:
            return json.dumps(value, ensure_ascii=False)
        case dict():
            # JavaScript sorts by UTF-16 code unit, and Python by code point.
            keys = sorted(value, key=lambda key: key.encode("utf-16-be", errors="surrogatepass"))
            return "{" + ",".join(f"{canonical(k)}:{canonical(value[k])}" for k in keys) + "}"
        case list():
            return "[" + ",".join(map(canonical, value)) + "]"
        case int() | float():
            return _number(value)
    raise TypeError(f"JSON cannot hold {value!r}")


def _number(value: float) -> str:
    """Every number is a double, and takes an exponent only below 1e-6 or from 1e21."""
    if not abs(value) <= sys.float_info.max:
        return "null"
    if value == 0:
        return "0"
    shortest = Decimal(repr(float(value))).normalize()
    return format(shortest, "f" if 1e-6 <= abs(value) < 1e21 else "e")
