"""A correct implementation that shares no code with the reference.

Each decision is a small method, so that a fault or an allowed variation overrides just one.
"""

from tests.matrix.ship_plain_queue import Installing, Selecting
from tests.matrix.ship_plain_runs import Resuming

EVERY_OP = ("validate", "save", "start", "record", "resume", "select", "finish", "install")


class Plain(Resuming, Selecting, Installing):
    @classmethod
    def ops(cls, offered=EVERY_OP):
        return {op: lambda request, op=op: cls(op, request).answer() for op in offered}

    def answer(self):
        return getattr(self, self.op)()
