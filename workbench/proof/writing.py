"""A proof as a student reads it. Every proof can be written so; a topic may do better."""

from collections.abc import Iterator, Sequence
from typing import Any

from workbench.document.model import Block, Bullets, Paragraph, Text, plain
from workbench.document.prose import listed
from workbench.proof.kernel import Proof

UNCHECKED = Paragraph(
    "This answer was worked out exactly, but it was too large or too delicate for the second, "
    "separate check that most answers get.",
    about_tool=True,
)


def numbered_lines(steps: Sequence[Proof[Any]]) -> Iterator[Block]:
    """Each step with its reason, and the earlier lines that it uses. Longer arguments follow."""
    numbers = {step: str(number) for number, step in enumerate(steps, start=1)}

    def line(step: Proof[Any]) -> Text:
        used = [numbers[premise] for premise in step.rule.premises if premise in numbers]
        source = (f" (from line{'s' * (len(used) > 1)} ", listed(used), ")") if used else ""
        return step.conclusion.line(), ": ", step.rule.explain(step.conclusion), source

    yield Bullets(tuple(map(line, steps)), numbered=True)
    for step in steps:
        yield from step.rule.show(step.conclusion)


def rests_on(proof: Proof[Any]) -> Block:
    """What must be trusted for the conclusion to hold."""
    rules = [step.rule for step in proof.steps()]
    bases = listed(dict.fromkeys(rule.basis.value for rule in rules if not rule.quotes))
    quoted = {rule.quotes: rule.citation for rule in rules if rule.quotes}
    sources = [f"{name} ({source})" if source else name for name, source in quoted.items()]
    checked = ("Checked by: ", bases, ". ") if bases else ""
    trusted = ("Quoted without proof: ", listed(sources), ".") if quoted else "Nothing is quoted."
    return Paragraph((checked, trusted), about_tool=True)


def _formula(fields: dict[str, Any]) -> str | None:
    """What a step shows to be true, or to be a kernel, in notation that can be read back."""
    return fields.get("statement") or fields.get("kernel")


def steps_json(steps: Sequence[Proof[Any]]) -> list[dict[str, Any]]:
    return [
        {
            "statement": plain(step.conclusion.line()),
            "formula": _formula(step.conclusion.to_json()),
            "reason": plain(step.rule.explain(step.conclusion)),
            "basis": step.rule.basis.value,
            "rule": step.rule.name,
        }
        for step in steps
    ]
