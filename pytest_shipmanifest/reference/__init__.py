"""The reference helpers for ship-manifest@1.

`contract`, `manifest`, `resume` and `queue` are pure decisions. `store`, `scaffold`, `backlog`
and `run` are the edge that reads and writes a repo.
"""
