"""The engine of the `shipmanifest` command: all that it adds to the reference.

`guarded_run` is a run as the command drives it. It asks `guards` what to refuse and `gates` what
a human must approve. `lookup` finds a run by its task's id.
"""
