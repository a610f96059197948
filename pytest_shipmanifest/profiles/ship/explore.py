from pytest_shipmanifest.profiles.api import Exploration

EXPLORATION = Exploration((), lambda *a: {})
