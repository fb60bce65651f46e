"""minimise."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.numbers.evaluation import holds
from workbench.algebra.numbers.expansion import as_arithmetic
from workbench.algebra.numbers.rounding import Value
from workbench.bounds.givens import (
    describe,
    plain_range,
    read_value,
    require_defined,
    require_within,
)
from workbench.commands.json_values import json_value
from workbench.commands.solve import time_limit
from workbench.document.model import Document
from workbench.document.result import Result, Status
from workbench.document.usage import Option, command
from workbench.errors import InputError, did_you_mean
from workbench.inequalities.implication.facts import domain_facts
from workbench.inequalities.minimising.search import Question, minimum
from workbench.inequalities.minimising.wording import Answer, answer_blocks
from workbench.notation.clauses import Clauses, as_list
from workbench.notation.parser import parse_either, parse_formula
from workbench.notation.printing import to_text
from workbench.notation.symbols import (
    CONSTANTS,
    POSITIVE,
    REAL,
    Domain,
    domain_of,
    rename,
    stated_kinds,
    symbol_named,
    symbols,
)
from workbench.notation.tree import Formula, Term, conjuncts, substitute
from workbench.notation.values import assignments
from workbench.notation.words import shortened
from workbench.proof.certificates import write_certificate
from workbench.proof.holds import Given
from workbench.proof.writing import steps_json

MOST_UNKNOWNS = 6
_HEAD = re.compile(r"^\s*[A-Za-z]\([\w\s,]+\)\s*:?=(?!=)")  # the f(x) = before a term

Number = int | float | str | None


@dataclass(frozen=True, repr=False)
class MinimumResult(Result):
    answer: Answer

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.answer.proved else Status.UNDECIDED

    def to_json(self) -> dict[str, Any]:
        answer, proof = self.answer, self.answer.found.proof
        is_formula = bool(answer.question.free)
        exact = proof.conclusion.at if proof and answer.is_exact else ()
        fields = {
            "value": None if is_formula else _json(answer.value),
            "formula": None if answer.formula is None else to_text(answer.formula),
            "at": {name: _json(value) for name, value in answer.at.items()} or None,
            "at_formulas": {name: to_text(term) for name, term in exact} or None,
            "attained": proof.conclusion.attained if proof else None,
            "provided": [to_text(fact) for fact in answer.provided],
            "steps": steps_json(proof.steps()) if proof else [],
        }
        return fields | ({} if proof else {"undecided": True, "reason": answer.reason})

    def document(self) -> Document:
        return Document("Minimising", tuple(answer_blocks(self.answer)))

    def certificate(self) -> bytes:
        return write_certificate(self.answer.found.proof)


def _json(value: Value | Term | None) -> Number:
    return to_text(value) if isinstance(value, Term) else json_value(value)


@command(
    "TERM [NAME=VALUE]...",
    examples=[
        'minimise "ln(n)/eta + eta*T/8" --over eta',
        'minimise "1/d + sqrt(d*ln(m)/m)" --over d m=10000 --plot risk.png',
        'minimise "x^2 + 2*x" --where "x is real"',
    ],
    writes=("plot", "save"),
    over=Option("NAMES", "The unknowns to choose: eta,eps."),
)
def minimise(
    *words: str,
    over: str | Sequence[str] | None = None,
    where: Clauses = None,
    timeout: float | None = None,
    **values: object,
) -> MinimumResult:
    """Find the least value of a term, and prove that it is nowhere lower.

    >>> minimise("(1 - eps)*exp(-alpha) + eps*exp(alpha)", over="alpha", eps=0.2).value
    0.8

    If other symbols have no value, the answer is a formula in them. `where` narrows a range.
    """
    deadline = time_limit(timeout)
    with deadline.enforced():
        clauses = as_list(where)
        question = read_question(*assignments(words, values), over, clauses)
        return MinimumResult(Answer(question, minimum(question, deadline)))


def read_question(
    text: str, typed: Mapping[str, str], over: str | Sequence[str] | None, where: Iterable[str]
) -> Question:
    term = as_arithmetic(parse_either(_HEAD.sub("", text)))
    if not isinstance(term, Term):
        raise InputError(f"{shortened(text)} is a condition. Give the term to be minimised alone.")
    term, values = _with_values(term, typed)
    own = symbols(term)
    stated, texts = stated_kinds(where)
    kinds = {symbol_named(name, own): kind for name, kind in stated.items()}
    clauses = conjuncts(*(rename(as_arithmetic(parse_formula(each)), own) for each in texts))
    for name in (*values, *kinds, *(name for clause in clauses for name in symbols(clause))):
        if name not in own and not (name in values and any(name in symbols(c) for c in clauses)):
            raise _absent(name, term)
    own = tuple(dict.fromkeys((*own, *values)))
    domains = {name: _domain(name, clauses, kinds.get(name)) for name in own}
    for name, value in values.items():
        require_within(name, value, domains[name])
    require_defined(term, values)
    for clause in clauses:
        if set(symbols(clause)) <= values.keys() and not _is_true(clause, values):
            raise InputError(f"--where {to_text(clause)} is false at the values given.")
    bounds = [fact for name in own for fact in domain_facts(name, domains[name])]
    others = [c for c in clauses if not any(plain_range(c, name) for name in own)]
    given = Given((*bounds, *others), frozenset(name for name in own if domains[name].whole))
    return Question(term, _unknowns(term, values, over), given, values)


def _with_values(term: Term, typed: Mapping[str, str]) -> tuple[Term, dict[str, Term]]:
    """A value in terms of other symbols, such as H=3^n, becomes part of the term."""
    values = {name: read_value(name, value) for name, value in typed.items()}
    for name in [name for name, value in values.items() if symbols(value)]:
        if (symbol := symbol_named(name, symbols(term))) not in symbols(term):
            raise _absent(symbol, term)
        term = substitute(term, {symbol: values.pop(name)})
    named = {symbol_named(name, symbols(term)): value for name, value in values.items()}
    if len(named) < len(values):
        raise InputError("A symbol is given two values, under two of its names.")
    return term, named


def _domain(name: str, clauses: Sequence[Formula], kind: str | None) -> Domain:
    """A name with no usual meaning is positive, unless --where lets it be zero or negative."""
    asked = REAL
    for clause in clauses:
        asked = asked.within(plain_range(clause, name) or REAL)
    ends = (end for end in (asked.low, asked.high) if end is not None)
    usual = domain_of(name)
    is_lifted = kind in ("real", "integer") or (usual == POSITIVE and any(end <= 0 for end in ends))
    whole = Domain(whole=kind in ("whole", "integer"))
    domain = (asked if is_lifted else usual.within(asked)).within(whole)
    if domain.is_empty:
        why = f": it must {describe(usual)}" * (not asked.is_empty)
        raise InputError(f"--where leaves no value of {name}{why}.")
    return domain


def _unknowns(
    term: Term, values: Mapping[str, Term], over: str | Sequence[str] | None
) -> tuple[str, ...]:
    free = [name for name in symbols(term) if name not in values]
    if over is None and len(free) != 1:
        if not free:
            raise InputError("Nothing is left to choose. Leave out the value of an unknown.")
        raise InputError(f"{', '.join(free)} have no value. Name the unknowns with --over.")
    typed = re.split(r"[,;\s]+", over) if isinstance(over, str) else over or free
    unknowns = tuple(dict.fromkeys(symbol_named(name, symbols(term)) for name in typed if name))
    for name in unknowns:
        if name in values:
            raise InputError(f"{name} is both given and to be chosen. Leave out its value.")
        if name not in free:
            raise _absent(name, term)
    if not 0 < len(unknowns) <= MOST_UNKNOWNS:
        raise InputError(f"--over needs from 1 to {MOST_UNKNOWNS} names, such as eta,eps.")
    return unknowns


def _absent(name: str, term: Term) -> InputError:
    if name in CONSTANTS:
        return InputError(f"{name} is a constant here. Use another letter.")
    own = symbols(term)
    return InputError(
        f"{name} does not occur in {shortened(to_text(term))}, whose symbols are "
        f"{', '.join(own) or 'none'}.{did_you_mean(name, own)}"
    )


def _is_true(clause: Formula, values: Mapping[str, Term]) -> bool:
    try:
        return bool(holds(clause, values))
    except Undefined:
        return False
