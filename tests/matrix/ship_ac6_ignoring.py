"""Faults in scaffolding the ignore file."""

import shutil

from tests.matrix.ship_faults import fault, faults
from tests.matrix.ship_plain import Plain

faults("I1", "PATTERNS", {
    "ignores-nothing": (b"# run state",),
    "drops-the-star": (b".ship.json",),
    "anchors-at-the-root": (b"docs/tasks/.workflow/*.ship.json",),
    "ignores-only-folders": (b"*.ship.json/",),
    "indents-the-pattern": (b"  *.ship.json",),
    "comments-on-the-same-line": (b"*.ship.json # run state",),
    "ignores-only-usual-ids": (b"TASK-*.ship.json",),
    "ignores-only-temporary-files": (b"*.ship.json.*",),
})  # fmt: skip


@fault("I1", each=[".gitignore", "docs/tasks/.gitignore", ".git/info/exclude"])
class WritesTo(Plain):
    @property
    def ignore_file(self):
        return self.root / self.it


@fault("I1")
class TrustsTheRootIgnoreFile(Plain):
    def install(self):
        root_file = self.root / ".gitignore"
        if not (root_file.exists() and b"ship.json" in root_file.read_bytes()):
            super().install()


faults("I2", "holds", {
    "appends-each-time": lambda self, text, pattern: False,
    "leaves-any-file-alone": lambda self, text, pattern: bool(text),
    "finds-the-pattern-in-a-comment": lambda self, text, pattern: b"# " + pattern in text
    or Plain.holds(self, text, pattern),
    "finds-the-pattern-in-a-longer-one": lambda self, text, pattern: text.startswith(pattern)
    or Plain.holds(self, text, pattern),
})  # fmt: skip
faults("I2", "holds", {
    "finds-the-pattern-when-indented": lambda self, text, pattern: Plain.holds(
        self, text.replace(b" ", b""), pattern
    ),
    "overlooks-a-negation": lambda self, text, pattern: pattern in text.splitlines(),
}, level="should")  # fmt: skip
faults("I2", "extended", {
    "overwrites": lambda self, old, lines: lines,
    "glues-to-the-last-line": lambda self, old, lines: old + lines,
    "drops-an-unfinished-line": lambda self, old, lines: old[: old.rfind(b"\n") + 1] + lines,
    "drops-comments": lambda self, old, lines: b"".join(
        line + b"\n" for line in old.splitlines() if not line.startswith(b"#")
    ) + lines,
    "sorts-the-old-lines": lambda self, old, lines: b"".join(
        line + b"\n" for line in sorted(old.splitlines())
    ) + lines,
})  # fmt: skip
faults("I2", "extended", {
    "mangles-other-encodings": lambda self, old, lines: Plain.extended(
        self, old.decode(errors="replace").encode(), lines
    ),
}, level="should")  # fmt: skip


@fault("I2")
class AddsANewlineEachTime(Plain):
    def install(self):
        super().install()
        self.ignore_file.write_bytes(self.ignore_file.read_bytes() + b"\n")


@fault("I2")
class CrashesWithNoTasksFolder(Plain):
    def install(self):
        self.ignore_file.parent.mkdir(exist_ok=True)
        super().install()


@fault("I2")
class SkipsAFolderThatExists(Plain):
    def install(self):
        if self.ignore_file.exists() or not self.ignore_file.parent.exists():
            super().install()


@fault("I2")
class LeavesAnEmptyFileAlone(Plain):
    def install(self):
        if not self.ignore_file.exists() or self.ignore_file.read_bytes():
            super().install()


@fault("I2")
class ClearsTheFolder(Plain):
    def install(self):
        for path in self.ignore_file.parent.glob("*.ship.json"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        super().install()


faults("I3", "PATTERNS", {
    "shows-temporary-files": (b"*.ship.json",),
    "ignores-only-a-bare-tmp": (b"*.ship.json", b"*.tmp"),
    "hides-everything": (b"*",),
    "hides-itself": (*Plain.PATTERNS, b".gitignore"),
    "hides-artefacts": (*Plain.PATTERNS, b"*.md"),
    "hides-json-artefacts": (b"*.json", b"*.json.tmp.*"),
})  # fmt: skip
