import sys

from pytest_shipmanifest.cli import main

sys.exit(main())
