"""The plain implementation's own reading of a workflow's chain."""

REVIEW, FINAL = "review_approval", "final_acceptance"
DEFAULT_GATES = {19: REVIEW, 20: REVIEW, 30: FINAL, 31: FINAL}


class Chain:
    def __init__(self, listed):
        self.entries = {int(entry["step"]): entry for entry in listed or () if int(entry["step"])}
        self.last = len(self.entries) or 31
        self.steps = range(1, self.last + 1)
        named = {step: entry["gate"] for step, entry in self.entries.items() if "gate" in entry}
        self.gate_at = named or DEFAULT_GATES
        self.review, self.final = (
            [step for step, name in self.gate_at.items() if name == gate]
            for gate in (REVIEW, FINAL)
        )
        self.first_gate = min(self.gate_at)
        self.work = [step for step in self.steps if step not in self.gate_at]
        self.conditional = [step for step in self.work if "condition" in self.entries.get(step, ())]

    def gate_of(self, step):
        """Every step of the gate at this step."""
        return self.review if step in self.review else self.final

    def like(self, default_step):
        """The gate step that does here what this one does in the default chain, if any."""
        gate = self.review if DEFAULT_GATES[default_step] == REVIEW else self.final
        return gate[0 if default_step in (19, 30) else -1] if gate else None
