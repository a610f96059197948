import sys

from pytest_shipmanifest.cli import program

sys.exit(program())
