"""A proof as a file: each step's rule and evidence, but no conclusion. See proofs/README.md."""

import json
from collections.abc import Mapping
from typing import Any

from workbench.deadline import Deadline
from workbench.errors import Failure, InputError, TimeUp
from workbench.proof.kernel import Proof, Rejected, require
from workbench.proof.records import converter
from workbench.proof.registry import all_rules

FORMAT = "workbench-certificate"
VERSION = 2


def write_certificate(proof: Proof[Any] | None) -> bytes:
    if proof is None:
        raise InputError("There is no certificate to save, since the answer has no checked proof.")
    steps = proof.steps()
    numbers = {step: number for number, step in enumerate(steps)}
    records = converter(numbers.__getitem__, steps.__getitem__)
    head = {"format": FORMAT, "version": VERSION, **proof.conclusion.to_json()}
    top = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    lines = ",\n  ".join(
        json.dumps({"rule": step.rule.name, "evidence": records.unstructure(step.rule)})
        for step in steps
    )
    return f'{{\n{top} "steps": [\n  {lines}\n ]\n}}\n'.encode()


def read_json(text: str, name: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise InputError(f"{name} is not a certificate: it is not a JSON object.")
    return data


def replay(data: Mapping[str, Any], name: str, deadline: Deadline) -> Proof[Any]:
    """Run every rule again.

    Raises InputError if this is no certificate at all, and Rejected if it is a faulty one.
    """
    if data.get("format") != FORMAT:
        raise InputError(f'{name} is not a certificate: it lacks "format": "{FORMAT}".')
    if (found := json.dumps(data.get("version"))[:20]) != str(VERSION):
        raise InputError(
            f"{name} has format version {found}; this release reads versions up to {VERSION}."
        )
    require(isinstance(data.get("steps"), list) and data["steps"], "It has no steps.")
    steps: dict[int, Proof[Any]] = {}
    records = converter(id, steps.__getitem__)
    for number, record in enumerate(data["steps"]):
        deadline.check()
        try:
            rule = records.structure(record["evidence"], all_rules()[record["rule"]])
        except InputError as error:
            raise Rejected(f"Step {number} cannot be read. {error}") from None
        except (Rejected, TimeUp, Failure, MemoryError):
            raise
        except Exception:
            raise Rejected(f"Step {number} is not a known rule with its evidence.") from None
        steps[number] = Proof(rule, deadline)
    proof = steps[len(steps) - 1]
    for key, proved in proof.conclusion.to_json().items():
        stated, proved = json.dumps(data.get(key, proved)), json.dumps(proved)
        require(stated == proved, f"It states {key} = {stated[:80]}, but proves {proved[:80]}.")
    return proof
