"""|H|: the number of distinct functions in a class, kept apart from the number of descriptions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.algebra.numbers.constants import constant
from workbench.classes.domains import finite_values
from workbench.classes.families.base import Family
from workbench.classes.families.counts import Counting, Tally, counting
from workbench.classes.families.thresholds import MOST_COUNTED, ThresholdFunctions
from workbench.classes.finite_formula import Choices, FiniteFormula, choices, finite_view
from workbench.classes.kinds import FiniteClass, FormulaClass, HypothesisClass
from workbench.classes.table import TableClass, tabulate
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.notation.parser import parse_term
from workbench.notation.tree import (
    Call,
    Connective,
    Formula,
    Number,
    Operation,
    Term,
    names,
    substitute,
    walk,
)

# A family with no formula for its count has too many functions to list on more points than this.
MOST_LISTED_POINTS = 64
MOST_COMPARED = 500


@dataclass(frozen=True)
class Amount:
    """A number, the formula in the class's sizes that gave it (if any), and why."""

    formula: Term
    general: Term | None
    reason: str  # a `say` template

    @property
    def value(self) -> int | None:
        """None if it has thousands of digits."""
        return whole_value(self.formula)


@dataclass(frozen=True)
class Count:
    cls: HypothesisClass
    functions: Amount
    exact: bool  # otherwise `functions` is an upper bound
    descriptions: Amount | None = None
    rule: Counting | None = None  # for a catalogue family

    @property
    def formula(self) -> Term:
        return self.functions.formula

    @property
    def general(self) -> Term | None:
        """The formula in the sizes alone."""
        named = self.rule.definitions if self.rule else {}
        general = self.functions.general
        return general and substitute(general, {k: parse_term(v) for k, v in named.items()})

    @property
    def value(self) -> int | None:
        return self.functions.value

    @property
    def ln(self) -> float:
        """For display."""
        return logarithm(self.formula)


def count_class(cls: HypothesisClass, deadline: Deadline) -> Count:
    """Where the functions cannot be listed, or not in time, this is an upper bound."""
    view = finite_view(cls)
    if isinstance(view, Family):
        return _count_family(view, deadline)
    if isinstance(view, TableClass):
        rows = number(len(view.hypotheses), "The table has one row for each.")
        return _listed(Count(cls, rows, False, rows), view, deadline)
    if isinstance(view, FiniteFormula):
        return _listed(_by_choices(view.source, view.parameters.size), view, deadline)
    if isinstance(cls, FormulaClass):
        return _count_formula(cls, deadline)
    raise _uncountable(cls.name, "is infinite")


def number(value: int, reason: str) -> Amount:
    return Amount(Number(Fraction(value)), None, reason)


def whole_value(term: Term) -> int | None:
    try:
        value = constant(term)
    except InputError:
        return None
    return None if value is None else int(value)


def logarithm(term: Term) -> float:
    """Of a count, however large."""
    from workbench.algebra.numbers.evaluation import as_float

    return as_float(Call("ln", (term,)))


def definitions(rule: Counting) -> dict[str, Amount]:
    return {name: _amount(Tally(text, ""), rule.sizes) for name, text in rule.definitions.items()}


def _amount(tally: Tally, values: Mapping[str, int]) -> Amount:
    general = parse_term(tally.formula)
    formula = substitute(general, {name: Number(Fraction(v)) for name, v in values.items()})
    return Amount(formula, general if set(names(general)) & set(values) else None, tally.reason)


def count_by_formula(family: Family) -> Count:
    """What can be found without listing, which for some families is only an upper bound."""
    rule = counting(family)
    values = {**rule.sizes, **{name: a.value or 0 for name, a in definitions(rule).items()}}
    descriptions = _amount(rule.descriptions, values) if rule.descriptions else None
    best = rule.distinct or rule.bound or rule.descriptions
    assert best is not None
    return Count(family, _amount(best, values), bool(rule.distinct), descriptions, rule)


def _count_family(family: Family, deadline: Deadline) -> Count:
    count = count_by_formula(family)
    if isinstance(family, ThresholdFunctions):
        return _count_thresholds(count, family, deadline)
    if count.exact or family.domain_size > MOST_LISTED_POINTS:
        return count
    return _listed(count, family, deadline)


def _listed(bound: Count, cls: FiniteClass, deadline: Deadline) -> Count:
    try:
        table = tabulate(cls, deadline)
    except TimeUp:
        return bound
    if table is None:
        return bound
    reason = (
        f"The hypotheses were listed by their labels on all {len(table.points):,} points, "
        "and those that agree everywhere were counted once."
    )
    return replace(bound, functions=number(len(table.rows), reason), exact=True)


def _count_thresholds(bound: Count, family: ThresholdFunctions, deadline: Deadline) -> Count:
    if family.n > MOST_COUNTED:
        return bound
    reason = (
        "By Muroga's bound, whole weights of size at most $(n + 1)^((n + 1)/2) / 2^n$, here "
        f"{family.largest_weight}, give every threshold function. These were listed, and those "
        "that agree everywhere were counted once."
    )
    try:
        return replace(
            bound, functions=number(family.count_by_symmetry(deadline), reason), exact=True
        )
    except TimeUp:
        return bound


def _by_choices(cls: FormulaClass, size: int) -> Count:
    descriptions = number(size, "There is one for each allowed choice of the parameters.")
    return Count(cls, descriptions, False, descriptions)


def _count_formula(cls: FormulaClass, deadline: Deadline) -> Count:
    if parameters := choices(cls, cls.parameters, cls.parameter_domain):
        bound = _by_choices(cls, parameters.size)
        try:
            distinct = _distinct_by_solver(cls, parameters, deadline)
        except TimeUp:
            distinct = None
        reason = "The solver found a point where two differ, or showed that there is none."
        return replace(bound, functions=number(distinct, reason), exact=True) if distinct else bound
    if combinations := _combinations(cls, cls.parameters):
        reason = "There is at most one for each combination of the parameters' values."
        descriptions = Amount(combinations, None, reason)
        return Count(cls, descriptions, False, descriptions)
    if points := _combinations(cls, cls.inputs):
        labellings = Operation("^", Number(Fraction(2)), points)
        return Count(cls, Amount(labellings, None, "Each point takes one of two labels."), False)
    free = next(name for name in cls.parameters if finite_values(cls, name) is None)
    raise _uncountable(cls.name, f"has a parameter, {free}, that --where does not limit to a list")


def _combinations(cls: FormulaClass, symbols: tuple[str, ...]) -> Term | None:
    domains = [finite_values(cls, name) for name in symbols]
    total = math.prod(len(domain or ()) for domain in domains)
    return Number(Fraction(total)) if total else None


def _uncountable(name: str, why: str) -> InputError:
    return InputError(
        f"{name} {why}, so its hypotheses cannot be counted. Measure it by its VC dimension: "
        "use `workbench vc`, or a bound in d such as vc-blumer."
    )


def _distinct_by_solver(cls: FormulaClass, parameters: Choices, deadline: Deadline) -> int | None:
    """Hypotheses over real inputs. Only two that agree on every probe so far need a query."""
    from workbench.algebra.numbers.evaluation import is_true
    from workbench.solver.answers import Answer
    from workbench.solver.queries import satisfy

    has_waves = any(isinstance(n, Call) and n.function in ("sin", "cos") for n in walk(cls.formula))
    if parameters.size > (1 if has_waves else MOST_COMPARED):
        return None
    probes: list[Mapping[str, Term]] = []
    known: dict[tuple[bool, ...], Formula] = {}
    for i in range(parameters.size):
        deadline.check()
        new = substitute(cls.formula, {name: Number(v) for name, v in parameters[i].items()})
        labels = tuple(is_true(new, probe) for probe in probes)
        if labels in known:
            differ = Connective("xor", (new, known[labels]))
            reply = satisfy([differ, *cls.input_domain], deadline.within(5))
            if reply.answer is Answer.UNSAT:
                continue
            probe = dict.fromkeys(cls.inputs, Number(Fraction(0))) | dict(reply.model)
            confirmed = all(is_true(part, probe) for part in (differ, *cls.input_domain))
            if reply.answer is not Answer.SAT or not confirmed:
                return None
            probes.append(probe)
            known = {(*key, is_true(old, probe)): old for key, old in known.items()}
            labels = (*labels, is_true(new, probe))
        known[labels] = new
    return len(known)
