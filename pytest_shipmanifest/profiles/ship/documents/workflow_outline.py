"""The workflow document's fixed parts: its version, its chain and its Resume section."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.readers import frontmatter
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.contract import MANIFEST_VERSION, STEPS


def missing_version(target: Target) -> Findings:
    return loading.judged(target, "workflow", _missing_version)


def chain_faults(target: Target) -> Findings:
    return loading.judged(target, "workflow", _chain_faults)


def missing_section(target: Target) -> Findings:
    def judge(document: loading.Document) -> Iterator[Finding]:
        section = loading.Section.of(target)
        heading = section.heading(document)
        body = (each for each in document.prose.sentences if each.kind != "heading")
        if heading is None:
            message = f'there is no heading "{section.title}"'
            fix = f'add it, or give your own title as "{loading.SECTION_CHECK}" under [sentences]'
            yield Finding(message, document.path, 1, fix)
        elif not any(section.holds(sentence.headings) for sentence in body):
            fix = "state the staleness rule and the version rule in it"
            yield Finding("the section is empty", document.path, heading.line, fix)

    return loading.judged(target, "workflow", judge)


def _missing_version(document: loading.Document) -> Iterator[Finding]:
    parsed = workflow.parse(document.text)
    if not (parsed.version or "").strip():
        message = "the frontmatter gives no `workflow_version`"
        fix = "add `workflow_version: 1.0.0` between `---` lines at the top of the file"
        yield Finding(message, document.path, parsed.version_line or 1, fix)


def _chain_faults(document: loading.Document) -> Iterator[Finding]:
    chain = workflow.parse(document.text).chain
    if chain is None:
        return
    listed = Counter(step.index for step in chain)
    faults = {
        "lacks": [index for index in STEPS if index not in listed],
        "repeats": [index for index, times in listed.items() if times > 1],
        "goes on to": [index for index in listed if index > STEPS[-1]],
    }
    if found := [f"{verb} {_steps(indices)}" for verb, indices in faults.items() if indices]:
        odd = (step.line for step in chain if listed[step.index] > 1 or step.index > STEPS[-1])
        line = next(odd, None) or frontmatter.fields(document.text).lines["skill_chain"]
        message = f"the chain {' and '.join(found)}, so it is not {MANIFEST_VERSION}"
        fix = f"list each of the steps {STEPS[0]} to {STEPS[-1]} once; a step 0 is allowed"
        yield Finding(message, document.path, line, fix)


def _steps(indices: Iterable[int]) -> str:
    return "step " + ", ".join(map(str, indices))
