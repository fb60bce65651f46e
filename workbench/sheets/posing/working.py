"""The check of an author's own solution, so that a wrong key stops the build.

Each formula is cut at its relation signs into links, such as `a <= b`. A link between numbers must
be true, to the digits shown. In a step of working, a link with letters must define a name, be
true for all values, or follow on from the condition before it, as in `check`. A side that cannot
be worked out, such as P(all miss), is passed over.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise

from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.numbers.evaluation import holds
from workbench.algebra.terms import call
from workbench.bounds.problem import read_problem
from workbench.errors import InputError, TimeUp
from workbench.inequalities.proving import deciding
from workbench.marking.working.decimals import nudged, numerals, ungrouped
from workbench.marking.working.judgement import Verdict
from workbench.marking.working.state import Working
from workbench.notation.from_latex import commands_for
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_text, to_unicode
from workbench.notation.symbols import domain_of, symbols
from workbench.notation.tree import (
    Comparison,
    Formula,
    Indexed,
    N,
    Name,
    Number,
    Random,
    Term,
    walk,
)
from workbench.notation.vectors import has_vectors
from workbench.notation.words import is_letter
from workbench.sheets import formulas, markup
from workbench.sheets.engines import Engines

_RELATIONS = {
    "<=": f"<=|≤|{commands_for('≤')}",
    ">=": f">=|≥|{commands_for('≥')}",
    "!=": f"!=|≠|{commands_for('≠')}",
    "==": f"==?|≈|{commands_for('≈')}",
    "<": f"<|{commands_for('<')}",
    ">": f">|{commands_for('>')}",
}
_TOKEN = re.compile("|".join([*(f"({sign})" for sign in _RELATIONS.values()), r"[][(){}]"]))
_BREAK = re.compile(r"(?:\\q?quad\s*)?(?:\\\\|\\(?:implies|iff|(?:Left)?[Rr]ightarrow)|[⇒⇔])")
_BESIDE = re.compile(r",?\s*\\q?quad")  # what follows is a remark, such as a range
_ALONE = re.compile(r"(?m)^[ \t]*\$([^$\n]+)\$[.,]?[ \t]*$")
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:aligned|split)\}|&|^\s*\\text\{[^{}]*\s\}")
_OPAQUE = re.compile(r"\\text|\\mathrm|\b(?:Pr?|E|Var)\s*(?:\\left|\\bigl?)?[(\[]|\\[lc]?dots")


@dataclass(frozen=True)
class Line:
    sides: tuple[str, ...]  # the first is empty if it carries on the line before
    relations: tuple[str, ...]

    @classmethod
    def of(cls, typed: str) -> "Line":
        sides, relations, depth, start = [], [], 0, 0
        for token in _TOKEN.finditer(typed):
            if token.lastindex is None:
                depth += 1 if token[0] in "([{" else -1
            elif depth == 0:
                sides.append(typed[start : token.start()].strip())
                relations.append(list(_RELATIONS)[token.lastindex - 1])
                start = token.end()
        return cls((*sides, typed[start:].strip().rstrip(".,;")), tuple(relations))


def displayed(solution: str, values: Mapping[str, str]) -> str:
    """A line that holds nothing but an equation or an inequality is displayed, however typed."""

    def wrapped(typed: str) -> str:
        if not Line.of(typed).relations or typed.lstrip().startswith(("- ", "* ", "|")):
            return typed
        first, *others = Line.of(ungrouped(formulas.exact(typed, values))).sides
        terms = list(map(_term, [first] * bool(first) + others))
        names = (name for term in terms if term for name in symbols(term))
        is_maths = all(terms) and all(is_letter(name) or name in values for name in names)
        return f"$${ungrouped(typed)}$$" if is_maths else typed

    def promoted(alone: re.Match[str]) -> str:
        return f"$${alone[1]}$$" if Line.of(alone[1]).relations else alone[0]

    return markup.outside_formulas(_ALONE.sub(promoted, solution), wrapped)


@dataclass
class Checker:
    values: dict[str, str]  # which gain each definition
    answer: Term | Formula | None
    where: Sequence[Formula]
    forwards: bool
    engines: Engines
    working: Working | None = None  # the conditions on an unknown, so far
    units: dict[Number, Fraction] = field(default_factory=dict)  # of numbers that may be rounded
    reached: list[Term | Formula] = field(default_factory=list)  # since the last display began
    has_working: bool = False

    def check(self, solution: str) -> None:
        last = ""
        for typed, is_displayed in markup.formulas_in(solution):
            text = ungrouped(formulas.exact(typed, self.values).replace("{,}", ""))
            self.units.update(_roundings(re.sub(rf"{formulas.VALUE}|\\val\{{.*?\}}", "", typed)))
            for part in _BREAK.split(text):
                main, *remarks = _BESIDE.split(re.sub(r"^\s*\\q?quad", "", part))
                line = Line.of(_LAYOUT.sub("", main))
                if line.relations and not line.sides[0]:
                    line = replace(line, sides=(last, *line.sides[1:]))
                elif is_displayed and any(map(_term, line.sides[1:])):
                    self.reached = []
                self.check_line(line, is_displayed or self.is_step(line))
                last = line.sides[-1]
                for remark in remarks:
                    self.check_line(Line.of(_LAYOUT.sub("", remark)), False)
        if self.has_working and self.answer and not self.is_answered:
            raise InputError(
                f"The answer is {_shown(self.answer)}, but the working in the solution does not "
                "reach it. Correct one of them, or end its last line with = {answer}."
            )

    def is_step(self, line: Line) -> bool:
        """Whether a formula in a sentence works on one unknown, and does not just give a range."""
        sides = [side for side in map(_term, line.sides) if side]
        unknowns = {name for side in sides for name in symbols(self.grounded(side))}
        if len(sides) < max(2, len(line.sides)) or len(unknowns) != 1:
            return False
        drawn = {name for side in sides for name in symbols(side)} - unknowns
        if "==" in line.relations[:1]:
            return self.working is not None and unknowns == set(self.working.setting.free)
        return len(drawn) > 1

    def check_line(self, line: Line, is_displayed: bool) -> None:
        terms = list(map(_term, line.sides))
        ways = {"ceil", "floor"}  # in which a whole answer may be rounded from a side
        for relation, (left, right) in zip(line.relations, pairwise(terms), strict=True):
            if left and right:
                self.check_link(Comparison(relation, left, right), is_displayed)  # type: ignore[arg-type]
            if isinstance(left, Name) and relation != "==":
                ways = {"ceil" if ">" in relation else "floor"}
            if right and (end := self.grounded(right)):
                self.has_working |= is_displayed
                self.reached += [end, *(call(way, end) for way in ways if not symbols(end))]
        self.reached += [self.grounded(each) for each in terms[:1] if each]

    def check_link(self, link: Comparison, is_displayed: bool) -> None:
        claim = self.grounded(link)
        self.reached.append(claim)
        if not symbols(claim):
            # In a sentence, "if m = 1" may suppose another value than the one drawn.
            if is_displayed or not isinstance(link.left, Name):
                self.has_working = True
                self.require(self.is_nearly_true(claim), link)
        elif not is_displayed:
            return
        elif self.defines(claim):
            self.values[to_text(claim.left)] = to_text(claim.right)
        elif not (is_true := self.is_always_true(claim)):
            self.require(self.follows(claim) if self.unknown(claim) else is_true, link)

    def grounded(self, node: N) -> N:
        return formulas.grounded(node, self.values)

    def defines(self, claim: Comparison) -> bool:
        if claim.relation != "==" or not isinstance(claim.left, Name):
            return False
        taken = (*symbols(claim.right), *(self.working.setting.free if self.working else ()))
        return claim.left.name not in (*taken, *self.parameters)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The letters that the answer is a formula in."""
        return symbols(self.key) if isinstance(self.key, Term) else ()

    @property
    def key(self) -> Term | Formula | None:
        """Of an answer such as m >= 1/eps, the right side."""
        match self.answer:
            case Comparison(_, Name(), term):
                return term
        return self.answer

    def unknown(self, claim: Comparison) -> str | None:
        others = [name for name in symbols(claim) if name not in self.parameters]
        is_identity = claim.relation == "==" and len(others) > 1
        return others[0] if others and not is_identity else None

    def is_nearly_true(self, claim: Comparison) -> bool | None:
        try:
            if (exactly := holds(claim)) is not False or claim.relation != "==":
                return exactly
            # A number that is a whole side may be rounded either way.
            sides = claim.left, claim.right
            steps = {
                n: u if n in sides else u / 2 for n, u in self.units.items() if n in walk(claim)
            }
            above = replace(nudged(claim, steps, 1, {}), relation=">")
            return holds(above) and holds(replace(nudged(claim, steps, -1, {}), relation="<"))
        except Undefined:
            return False

    def is_always_true(self, claim: Comparison) -> bool | None:
        domains = {n: domain_of(n) for node in (claim, *self.where) for n in symbols(node)}
        return self.engines.once(
            ("always", claim, *self.where),
            lambda: deciding.prove(claim, self.where, domains, self.engines.patient()).proved,
        )

    def follows(self, claim: Comparison) -> bool | None:
        """The first condition on an unknown is where the working starts."""
        deadline = self.engines.patient()
        if self.working is None or not set(symbols(claim)) <= set(self.working.setting.free):
            where = [to_text(fact) for fact in self.where if {*symbols(fact)} <= {*symbols(claim)}]
            problem = read_problem(
                to_text(claim), {}, unknown=self.unknown(claim), where=where, open_ended=True
            )
            self.working = Working.start(problem, self.forwards)
            return True
        with deadline.enforced():
            self.working = self.working.write(to_text(claim), deadline)
        verdict = self.working.lines[-1].verdict
        return None if verdict is Verdict.UNDECIDED else verdict is not Verdict.WRONG

    def require(self, is_true: bool | None, link: Comparison) -> None:
        if is_true is None:
            raise TimeUp(f"{to_unicode(link)} in the solution was neither proved nor refuted")
        if not is_true:
            sides = [self.grounded(side) for side in (link.left, link.right)]
            if any(map(symbols, sides)):
                raise InputError(
                    f"In the solution, {to_unicode(link)} is not always true, and does not follow "
                    "on from the line before. If it needs a condition, give that in where."
                )
            left, right = map(_shown, sides)
            raise InputError(
                f"In the solution, {to_unicode(link)} is false: its sides are {left} and {right}."
            )

    @property
    def is_answered(self) -> bool:
        if not isinstance(key := self.key, Term):
            return key in self.reached
        alike = (
            t for t in self.reached if isinstance(t, Term) and {*symbols(t)} == {*symbols(key)}
        )
        test = self.is_always_true if symbols(key) else self.is_nearly_true
        is_whole = not symbols(key) and holds(Comparison("==", key, call("floor", key)))
        return any(
            (holds if is_whole else test)(Comparison("==", key, term))
            for term in reversed(list(alike))
        )


def _term(side: str) -> Term | None:
    try:
        term = None if _OPAQUE.search(side) or not side else parse_term(side)
    except InputError:
        return None
    if term is None or has_vectors(term):
        return None
    return None if any(isinstance(part, Random | Indexed) for part in walk(term)) else term


def _roundings(typed: str) -> Iterator[tuple[Number, Fraction]]:
    """A decimal of one or two figures, such as 0.05, is taken as exact unless it ends a link."""
    for numeral in numerals(typed.replace("{,}", "")):
        text = f"{float(numeral.value):.{numeral.digits}g}"
        ends = re.search(rf"(=|≈|\\approx)\s*-?{re.escape(text)}0*\s*($|[^\d\s*/^\\(+-])", typed)
        is_rough = ends and ends[1] != "="
        if is_rough or numeral.is_decimal and numeral.digits >= (2 if ends else 3):
            yield Number(numeral.value), numeral.unit


def _shown(node: Term | Formula) -> str:
    return to_unicode(formulas.worked_out(node) if isinstance(node, Term) else node)
