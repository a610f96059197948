"""The reference functions as protocol ops."""

OPS: dict[str, object] = {}
