"""A proof, or a counterexample, as a student reads it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.numbers.rounding import Rounding, value_of
from workbench.algebra.terms import depends, replaced
from workbench.deadline import Deadline
from workbench.document.model import Block, Equation, Heading, Paragraph, Steps, Text
from workbench.document.prose import listed, maths, say
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.implication.prover import Effort, follows
from workbench.inequalities.probing import Point, truth
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.logic import Algebra, Induction, Instance, Lemma
from workbench.notation.parser import parse_term
from workbench.notation.symbols import Domain
from workbench.notation.tree import (
    BigOperator,
    Comparison,
    Formula,
    Name,
    Node,
    Number,
    Operation,
    Quantifier,
    conjuncts,
    walk,
)
from workbench.proof.holds import Given

# What a premise is for, by the name of the field that holds it.
ROLES = {
    "at_point": "the claim at one point",
    "at_low": "the claim at one end",
    "at_high": "the claim at the other end",
    "below": "the derivative",
    "above": "the derivative",
    "fall": "the derivative",
    "bend": "the second derivative",
    "first": "the base case",
    "step": "the induction step",
}


def names_read(domains: Mapping[str, Domain], families: Mapping[str, Any]) -> Text:
    """Which values each name was taken to have."""
    groups: dict[Domain, list[Name]] = {}
    for name, domain in domains.items():
        groups.setdefault(domain, []).append(Name(name))
    clauses: list[Text] = []
    for domain, members in groups.items():
        kind = "whole number" if domain.whole else "real number"
        noun = f" are {kind}s" if len(members) > 1 else f" is a {kind}"
        clauses.append((listed(map(maths, members)), noun, _limits(domain)))
    clauses += [say("each {x} is a real number", x=Name(f"{stem}_i")) for stem in families]
    return ("Here ", listed(clauses, ", and "), ".") if clauses else ""


def _limits(domain: Domain) -> str:
    if domain.low is None:
        return ""
    low = f" above {domain.low}" if domain.low_open else f" from {domain.low} up"
    if domain.high is None:
        return low
    if domain.low_open != domain.high_open:
        return f"{low}, {'below' if domain.high_open else 'at most'} {domain.high}"
    return f" {'strictly ' * domain.low_open}between {domain.low} and {domain.high}"


def fact_text(fact: Formula) -> Text:
    if isinstance(fact, Quantifier) and fact.operator == "all":
        return fact_text(fact.body), say(" for each {i}", i=Name(fact.index))
    return maths(fact)


def counterexample_text(statement: Formula, point: Point) -> Text:
    values = listed(maths(Comparison("==", Name(name), value)) for name, value in point.items())
    opening = ("It fails at ", values) if point else "It fails"
    counts = {
        n: int(v.value) for n, v in point.items() if isinstance(v, Number) and v.value % 1 == 0
    }
    for claim in conjuncts(statement if is_numerical(statement) else expand(statement, counts)):
        if isinstance(claim, Comparison) and truth([claim], point, exactly=True) is False:
            with suppress(Undefined, Unsettled):
                sides = [value_of(s, point, Rounding.NEAREST) for s in (claim.left, claim.right)]
                digits = next(
                    (n for n in range(4, 16) if len({s.rounded(n) for s in sides}) > 1), 4
                )
                left, right = (parse_term(side.rounded(digits)) for side in sides)
                return opening, say(
                    ": the left side is {a} and the right side is {b}.", a=left, b=right
                )
    return opening, "."


def proof_blocks(proof: Premise, given: Given) -> Iterator[Block]:
    """The lemmas that it uses come first, each with its own proof."""
    main = _core(proof)
    main = main.rule.proof if isinstance(main.rule, Lemma) else main
    lemmas = [step for step in main.steps() if isinstance(step.rule, Lemma)]
    cited = {lemma: f"Lemma {number}" for number, lemma in enumerate(lemmas, 1)}
    for lemma, label in cited.items():
        yield Heading(f"{label}: {lemma.rule.title}", 2)  # type: ignore[attr-defined]
        yield Paragraph((lemma.conclusion.describe(), "."))
        yield _lines(lemma.rule.premises[0], lemma.conclusion.given, cited)
    yield Heading("Proof", 2)
    yield _lines(main, given, cited)


def _core(proof: Premise) -> Premise:
    """Past the steps that only carry a line over to other facts."""
    while isinstance(proof.rule, Instance | Algebra) and len(proof.rule.premises) == 1:
        [inner] = proof.rule.premises
        if inner.conclusion.formula != proof.conclusion.formula:
            break
        proof = inner
    return proof


def _lines(proof: Premise, given: Given, cited: Mapping[Premise, str]) -> Steps:
    labels: dict[Premise, str] = dict(cited)
    lines: list[Equation] = []
    letters: dict[Node, Node] = {}  # that stand for a mean, once a lemma has been used at it

    def write(step: Premise, supposed: tuple[Formula, ...], role: str = "") -> str:
        if (step := _core(step)) in labels:
            return labels[step]
        rule, (formula, own) = step.rule, (step.conclusion.formula, step.conclusion.given)
        roles = {each: ROLES[name] for name, each in vars(rule).items() if name in ROLES}
        inner = (*supposed, formula) if isinstance(rule, Induction) else supposed
        used = [*dict.fromkeys(write(each, inner, roles.get(each, "")) for each in rule.premises)]
        used += ["the induction hypothesis"] * any(fact in supposed for fact in own.facts)
        for name, value in rule.values if isinstance(rule, Instance) else ():
            is_mean = isinstance(value, Operation) and any(
                isinstance(x, BigOperator) for x in walk(value)
            )
            letters.update({value: Name(name)} if is_mean and not depends(formula, name) else {})
        news = _news(own, given, supposed)
        scope = [role] * bool(role) + [("where ", listed(map(fact_text, news)))] * bool(news)
        source = (", from ", listed(used)) if used else ""
        reason = listed(scope, ", "), ": " * bool(scope), rule.explain(step.conclusion), source
        is_last = step is _core(proof) or any(depends(formula, x.name) for x in letters.values())  # type: ignore[union-attr]
        lines.append(Equation(maths(formula if is_last else replaced(formula, letters)), reason))
        labels[step] = f"({len(lines)})"
        return labels[step]

    write(proof, ())
    return Steps(tuple(lines))


def _news(own: Given, given: Given, supposed: tuple[Formula, ...]) -> list[Formula]:
    """The facts of a line that say more than the statement's do, without those that repeat."""
    facts = [fact for fact in own.facts if fact not in (*given.facts, *supposed)]
    for fact in list(facts):
        others = given.adding(*(other for other in facts if other != fact), whole=own.whole)
        if follows(fact, others, Deadline(), effort=Effort.GLANCE):
            facts.remove(fact)
    return facts
