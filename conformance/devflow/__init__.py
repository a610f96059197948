"""The dev-flow profile's criteria."""

CRITERIA = ()
