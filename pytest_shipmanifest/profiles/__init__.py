"""The workflow contracts that the kit can judge.

Each is a package with `profile.PROFILE` and, for `shipmanifest serve`, `ops.OPS`.
"""

PACKAGES = {"ship": "ship", "arreio": "arreio", "dev-flow": "devflow"}
DEFAULT = "ship"
