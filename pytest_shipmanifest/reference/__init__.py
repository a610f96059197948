"""The reference helpers for ship-manifest@1.

The rulings are pure decisions, in `contract`, `shape`, `workflow`, `manifest`, `resume`,
`withdrawal` and `queue`. `guards` holds what the command refuses beyond them. `problems` and
`anomalies` say what is wrong with a backlog and with a run. `run` joins the decisions to a repo,
through `loading`, `store`, `scaffold`, `backlog` and `task_files`.
"""
