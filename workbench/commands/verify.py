"""Check saved certificates again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.capacity.measure.wording import grounds, grounds_table
from workbench.capacity.migrations import migrated
from workbench.capacity.statements import AboutClass
from workbench.classes.kinds import HypothesisClass
from workbench.classes.table import TableClass
from workbench.classes.wording import class_blocks
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Document, Heading, Paragraph, Strong, plain
from workbench.document.prose import plural
from workbench.document.result import Result, Status, all_true
from workbench.document.usage import command
from workbench.errors import InputError, TimeUp
from workbench.files import MEGABYTE, read_text, write_files
from workbench.progress import announce
from workbench.proof.certificates import read_json, replay
from workbench.proof.kernel import Proof, Rejected
from workbench.proof.writing import numbered_lines, rests_on

DEFAULT_SECONDS = 300
MAX_BYTES = 64 * MEGABYTE


@dataclass(frozen=True)
class Check:
    """`valid` is None if the time ran out first."""

    path: Path
    valid: bool | None
    proof: Proof[Any] | None = None
    reason: str = ""


@dataclass(frozen=True, repr=False)
class VerifyResult(Result):
    checks: tuple[Check, ...]

    @property
    def valid(self) -> bool | None:
        """False if any is rejected. Otherwise None if any was not checked in the time."""
        return all_true(check.valid for check in self.checks)

    @property
    def status(self) -> Status:
        return Status.of(self.valid)

    def export_queries(self, folder: str | Path) -> list[Path]:
        """Write each solver query as SMT-LIB. Any solver should answer `unsat` to all of them."""
        queries = (
            (check, query.text)
            for check in self.checks
            for step in (check.proof.steps() if check.proof else ())
            for query in getattr(step.conclusion, "queries", ())
        )
        files = {
            Path(folder, f"{n}-{check.path.stem}.smt2"): query.encode()
            for n, (check, query) in enumerate(queries, 1)
        }
        write_files(files)
        return list(files)

    def to_json(self) -> dict[str, Any]:
        def row(check: Check) -> dict[str, Any]:
            proved = check.proof.conclusion.to_json() if check.proof else {}
            reasons = grounds(check.proof) if check.proof else ()
            return {
                "path": str(check.path),
                "valid": check.valid,
                **({"lower": None, "upper": None} | proved),
                "reason": check.reason or None,
                "grounds": [
                    {"basis": basis.value, "statement": plain(why)} for basis, why in reasons
                ],
            }

        return {"valid": self.valid, "certificates": list(map(row, self.checks))}

    def document(self) -> Document:
        blocks = [block for check in self.checks for block in _blocks(check)]
        if len(self.checks) > 1:
            passed = sum(check.valid is True for check in self.checks)
            blocks.append(
                Callout(
                    f"{passed} of {len(self.checks)} certificates are valid.",
                    "result" if self.valid else "caution",
                )
            )
        return Document("Certificates", tuple(blocks))


def _blocks(check: Check) -> tuple[Block, ...]:
    heading, proved = Heading(str(check.path)), check.proof
    if proved is None:
        return heading, Callout(
            (Strong("Undecided" if check.valid is None else "Rejected"), f". {check.reason}"),
            "caution",
        )
    known = proved.conclusion
    verdict = Paragraph((Strong("Valid"), ": ", known.describe(), "."))
    if isinstance(known, AboutClass):
        return heading, *_definition_blocks(known.cls), verdict, grounds_table(proved)
    return heading, verdict, *numbered_lines(proved.steps()), rests_on(proved)


def _definition_blocks(cls: HypothesisClass) -> tuple[Block, ...]:
    if not isinstance(cls, TableClass):
        return class_blocks(cls)
    size = len(cls.hypotheses), cls.domain_size
    text = (
        f"The class is the table written in this file: {plural(size[0], 'row')} of labels for "
        f"{plural(size[1], 'point')}. What the file calls it was not checked."
    )
    return (Paragraph(text),)


def certificate_files(*paths: str | Path) -> list[Path]:
    """A folder stands for the .json files in it."""
    files = []
    for path in (Path(str(path).strip()) for path in paths):
        found = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no certificates (.json files).")
        files += found
    if not files:
        raise InputError("Give a certificate, or a folder of them.")
    return files


@command(
    "PATH...",
    examples=[
        "verify disc.json",
        "verify proofs --smtlib .",
    ],
    writes=("smtlib",),
)
def verify(*paths: str | Path, timeout: float | None = None) -> VerifyResult:
    """Check saved certificates, or folders of them, again and without search.

    >>> vc("interval").save_certificate("interval.json")
    >>> verify("interval.json").valid
    True
    """
    deadline = Deadline(DEFAULT_SECONDS if timeout is None else timeout)
    files, checks = certificate_files(*paths), []
    for done, path in enumerate(files):
        announce(path.name, done, len(files))
        try:
            with deadline.enforced():
                data = read_json(read_text(path, limit=MAX_BYTES), str(path))
                proof = replay(migrated(data, str(path)), str(path), deadline)
            checks.append(Check(path, True, proof))
        except Rejected as fault:
            checks.append(Check(path, False, reason=str(fault)))
        except TimeUp:
            checks.append(Check(path, None, reason="It could not be checked in the time."))
    return VerifyResult(tuple(checks))
