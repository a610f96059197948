"""The reference helpers for ship-manifest@1: the contract, and nothing more.

`contract`, `shape`, `workflow`, `manifest`, `resume` and `queue` are pure decisions. `store`,
`scaffold`, `backlog` and `task_files` read and write a repo's files. `run` joins the two.
"""
