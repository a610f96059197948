"""The arreio profile's criteria."""

CRITERIA = ()
