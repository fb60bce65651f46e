"""From a bound and some values, as typed, to a question that is known to make sense."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from workbench.algebra.intervals.enclosures import binomial_trials
from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.expansion import as_arithmetic
from workbench.algebra.signs import Context
from workbench.algebra.terms import ZERO
from workbench.bounds import catalogue
from workbench.bounds.catalogue import Entry
from workbench.bounds.givens import (
    BadValue,
    describe,
    narrowed_by,
    plain_range,
    read_value,
    require_defined,
    require_within,
)
from workbench.bounds.naming import (
    GROWTH,
    TRAIN_ERROR,
    VC_DIMENSION,
    by_symbol,
    read_bound,
    roles_of,
    size_letters,
    with_dimension_apart,
)
from workbench.errors import InputError, did_you_mean
from workbench.inequalities.implication.facts import domain_facts
from workbench.inequalities.rearranging.moves import without_ones
from workbench.notation.clauses import Clauses, as_list
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import (
    FROM_ZERO,
    POSITIVE,
    REAL,
    UNIT,
    Domain,
    Role,
    domain_of,
    rename,
    stated_kinds,
    symbol_named,
    symbols,
)
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Formula,
    Name,
    Term,
    conjuncts,
    substitute,
    walk,
)
from workbench.notation.values import as_text
from workbench.notation.words import canonical_name, is_letter, shortened

NOTHING_LEFT = "Nothing is left to solve for. Leave out the value of the symbol you want."


@dataclass(frozen=True)
class Problem:
    statement: Comparison  # with the `definitions` already put in
    values: Mapping[str, Term]  # constants
    unknown: str | None
    domains: Mapping[str, Domain]
    conditions: tuple[Formula, ...] = ()  # the range in which the bound is a theorem
    where: tuple[Formula, ...] = ()
    entry: Entry | None = None
    train_error: Term | None = None
    definitions: Mapping[str, Term] = field(default_factory=dict)
    growth: Term | None = None  # in m
    notes: tuple[str, ...] = ()  # where values came from, if not from the user
    roles: Mapping[str, Role] = field(default_factory=dict)

    def letter(self, role: Role) -> str | None:
        return next((name for name, own in self.roles.items() if own is role), None)

    def is_probability(self, name: str) -> bool:
        """Whether it is an error or a chance of failure, and so says nothing from 1 upwards."""
        is_chance = self.roles.get(name) in (Role.ACCURACY, Role.CONFIDENCE)
        return is_chance and own_domain(name, self.entry) == UNIT

    @cached_property
    def context(self) -> Context:
        domains = {n: narrowed_by(domain, n, self.conditions) for n, domain in self.domains.items()}
        return Context(domains, self.values, self.conditions + self.where)

    @property
    def free(self) -> tuple[str, ...]:
        return tuple(name for name in symbols(self.statement) if name not in self.values)

    @property
    def name(self) -> str:
        return self.entry.name if self.entry else to_text(self.statement)

    def at(self, name: str, value: Term) -> "Problem":
        """The same with one value set or changed, which is checked as a typed one is."""
        require_within(name, value, self.domains[name])
        return _checked(replace(self, values={**self.values, name: value}))


class OutOfRange(InputError):
    """The values are sound, but the bound is not a theorem there."""

    def __init__(self, problem: Problem, condition: Formula, consequence: str) -> None:
        super().__init__(f"{problem.name} is valid only when {to_text(condition)}, {consequence}.")
        self.problem = problem


def read_problem(
    subject: str,
    values: Mapping[str, object],
    *,
    unknown: str | None = None,
    where: Clauses = None,
    open_ended: bool = False,
    size: Collection[str] | None = None,
) -> Problem:
    """Unless `open_ended`, it must be clear which symbol is wanted.

    `size` is what `size_letters` gives, if several bounds have to agree on it.
    """
    kinds, texts = stated_kinds(as_list(where))
    clauses = conjuncts(*(as_arithmetic(parse_formula(text.strip())) for text in texts))
    typed = {n: v if isinstance(v, Term) else as_text(v) for n, v in values.items()}
    terms = {canonical_name(name): read_value(name, value) for name, value in typed.items()}
    size = size or size_letters([subject], terms, unknown, clauses)
    entry, statement = read_bound(subject.strip(), tuple(size))
    if VC_DIMENSION in terms and VC_DIMENSION not in symbols(statement):
        entry, statement = with_dimension_apart(entry, statement)
    typed = by_symbol(typed, size)
    given = {name: rename(term, size) for name, term in by_symbol(terms, size).items()}
    unknown = None if unknown is None else symbol_named(unknown, size)
    where_ = tuple(rename(clause, size) for clause in clauses)
    roles = roles_of(entry, statement)
    problem = Problem(statement, {}, unknown, {}, (), where_, entry, roles=roles)
    if TRAIN_ERROR not in symbols(statement):
        problem = replace(problem, train_error=given.pop(TRAIN_ERROR, None))
    if GROWTH in given and GROWTH not in symbols(statement):
        problem = _with_growth(problem, given.pop(GROWTH))
    if entry:
        problem = _with_entry(problem, entry, given, open_ended)
    problem = _with_domains(_with_values(problem, given), by_symbol(kinds, size))
    for name, value in problem.values.items():
        try:
            require_within(name, value, problem.domains[name], typed.get(name))
        except InputError as error:
            if entry or problem.domains[name] != POSITIVE:
                raise
            raise BadValue(name, f'{error} Or add --where "{name} is real".') from None
    return _checked(_with_unknown(_with_limits(problem), open_ended))


def _with_growth(problem: Problem, growth: Term) -> Problem:
    if not (problem.entry and problem.entry.growth):
        takers = ", ".join(name for name, entry in catalogue.CATALOGUE.items() if entry.growth)
        raise InputError(f"{problem.name} takes no growth function. These do: {takers}.")
    size = parse_term(problem.entry.growth["at"])
    general = parse_formula(problem.entry.growth["statement"])
    statement = substitute(
        general, {"G": substitute(growth, {problem.letter(Role.SAMPLE_SIZE) or "": size})}
    )
    assert isinstance(statement, Comparison)
    entry = replace(problem.entry, dimension="")
    return replace(problem, statement=statement, growth=growth, entry=entry)


def _with_entry(
    problem: Problem, entry: Entry, given: Mapping[str, Term], open_ended: bool
) -> Problem:
    """A default fills the last gap before a number. In a formula, its symbol is kept."""
    named = {*given, problem.unknown}
    is_formula = not open_ended and problem.unknown and {*problem.free} - {*named, *entry.defaults}
    definitions = entry.definitions_besides({*named, *(entry.defaults if is_formula else ())})
    statement = problem.statement
    for name, term in definitions.items():
        statement = without_ones(substitute(statement, {name: term}))
    conditions = tuple(
        condition
        for condition in map(parse_formula, entry.valid)
        if problem.growth is None or problem.letter(Role.DIMENSION) not in symbols(condition)
    )
    return replace(problem, statement=statement, conditions=conditions, definitions=definitions)


def _with_values(problem: Problem, given: dict[str, Term]) -> Problem:
    """A value in terms of other symbols, such as H=3^n, becomes part of the statement."""
    known = {*symbols(problem.statement), *given, problem.unknown}
    defined = {name: term for name, term in given.items() if symbols(term)}
    while pending := [name for name in symbols(problem.statement) if name in defined]:
        name, term = pending[0], defined.pop(pending[0])
        for other in symbols(term):
            is_word = other not in known and not is_letter(other)
            if is_word or other == name or other in problem.definitions:
                message = f"{name}={shortened(to_text(term))} is not a number: what is {other}?"
                raise BadValue(name, message)
        problem = replace(
            problem,
            statement=substitute(problem.statement, {name: term}),
            conditions=tuple(substitute(clause, {name: term}) for clause in problem.conditions),
            where=tuple(substitute(clause, {name: term}) for clause in problem.where),
            definitions={**problem.definitions, name: term},
        )
    values = {name: term for name, term in given.items() if not symbols(term)}
    present = symbols(problem.statement)
    for name in (*values, *defined):
        if name not in present:
            raise InputError(_absent(name, problem))
    return replace(problem, values=values)


def _with_limits(problem: Problem) -> Problem:
    """A value such as delta=10/m must still be one that its symbol can take."""
    conditions, context = list(problem.conditions), problem.context.general
    for name, term in problem.definitions.items():
        for other, value in problem.definitions.items():
            term = substitute(term, {other: value})
        if symbols(term) and not (problem.entry and name in problem.entry.definitions):
            facts = domain_facts(name, own_domain(name, problem.entry))
            limits = (substitute(fact, {name: term}) for fact in facts)
            conditions += (c for c in limits if not _is_root_sign(c) and not context.proves(c))
    return replace(problem, conditions=tuple(conditions))


def _is_root_sign(limit: Formula) -> bool:
    """A root is never negative, so there is no need to ask for that."""
    match limit:
        case Comparison(">=", Call("sqrt"), right):
            return right == ZERO
    return False


def _absent(name: str, problem: Problem) -> str:
    present = symbols(problem.statement)
    glued = next((other for other in present if len(other) == 2 and name in other), None)
    hint = f" Letters that touch make one name: write {'*'.join(glued)}." if glued else ""
    return (
        f"{name} does not occur in {shortened(problem.name)}, whose symbols are "
        f"{listed(present) or 'none'}.{hint or did_you_mean(name, present)}"
    )


def listed(names: Iterable[str]) -> str:
    *others, last = [*names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def own_domain(name: str, entry: Entry | None) -> Domain:
    text = entry.domains.get(name) if entry else None
    if text is None or text == "real":
        role = entry and entry.role(name)
        return REAL if text else role.domain if role else domain_of(name)
    clauses = conjuncts(parse_formula(text.removeprefix("whole ")))
    return narrowed_by(Domain(whole=text.startswith("whole ")), name, clauses)


def _binomial_parameters(statement: Comparison) -> Iterator[tuple[Term, Domain]]:
    """What stands for a count or a chance in a binomial probability, whatever its name."""
    chance = Domain(Fraction(0), Fraction(1))
    for part in walk(statement):
        match part:
            case Call("binomcdf", (k, n, p)):
                yield from ((k, FROM_ZERO), (n, FROM_ZERO), (p, chance))
            case BigOperator("sum", body, i) if trials := binomial_trials(body, Name(i)):
                yield from zip(trials, (FROM_ZERO, chance), strict=True)


def _with_domains(problem: Problem, kinds: Mapping[str, str]) -> Problem:
    domains = {name: own_domain(name, problem.entry) for name in symbols(problem.statement)}
    for term, implied in _binomial_parameters(problem.statement):
        if isinstance(term, Name) and domains.get(term.name) == POSITIVE:
            domains[term.name] = implied
    for name, kind in kinds.items():
        if name not in domains:
            raise InputError(f"--where: {_absent(name, problem)}")
        if problem.entry:
            raise InputError(f"{problem.name} has its own range of {name}. Type the inequality.")
        usual = domains[name] if kind == "whole" else REAL
        domains[name] = usual.within(Domain(whole=kind != "real"))
    for clause in problem.where:
        require_defined(clause, {})
        for name in symbols(clause):
            if name not in domains:
                raise InputError(f"--where: {_absent(name, problem)}")
            before = domains[name]
            if name not in problem.values:
                domains[name] = before.within(plain_range(clause, name) or REAL)
            if domains[name].is_empty:
                raise InputError(
                    f"--where {to_text(clause)} leaves no value: {name} must {describe(before)}."
                )
    return replace(problem, domains=domains)


def _with_unknown(problem: Problem, open_ended: bool) -> Problem:
    free, unknown = problem.free, problem.unknown
    if unknown in problem.values:
        raise InputError(f"{unknown} is both given and asked for. Leave out its value.")
    if unknown is not None and unknown not in free:
        raise InputError(_absent(unknown, problem))
    if unknown is None and len(free) == 1:
        return replace(problem, unknown=free[0])
    if unknown is not None or open_ended:
        return problem
    if not free:
        raise InputError(NOTHING_LEFT)
    raise InputError(
        f"{listed(free)} have no value. Give all but one of them, or choose one with --for."
    )


def _checked(problem: Problem) -> Problem:
    values = problem.values
    for name, term in problem.definitions.items():
        if set(symbols(term)) <= set(values):
            require_within(name, substitute(term, values), own_domain(name, problem.entry))
    for clause in (*problem.conditions, *problem.where):
        if set(symbols(clause)) <= set(values) and not _is_true(clause, values):
            here = ", ".join(f"{n}={shortened(to_text(values[n]))}" for n in symbols(clause))
            if clause in problem.where:
                raise InputError(f"--where {to_text(clause)} is false at {here or 'any value'}.")
            raise OutOfRange(problem, clause, f"so it says nothing at {here}")
    require_defined(problem.statement, values)
    if problem.train_error is not None:
        _require_gap(problem, problem.train_error)
    return problem


def _is_true(clause: Formula, values: Mapping[str, Term]) -> bool:
    try:
        return bool(numbers.holds(clause, values))
    except (Undefined, Unsettled):
        return False


def _require_gap(problem: Problem, train_error: Term) -> None:
    if symbols(train_error):
        shown = shortened(to_text(train_error))
        raise BadValue(TRAIN_ERROR, f"{TRAIN_ERROR}={shown} is not a number.")
    require_within(TRAIN_ERROR, train_error, Domain(Fraction(0), Fraction(1)))
    entry = problem.entry
    is_consistent = entry and entry.limits_error and numbers.sign(train_error) == 0
    if entry and not entry.limits_gap and not is_consistent:
        raise InputError(
            f"{TRAIN_ERROR} is added to a gap, but {entry.name} limits the {entry.measures}. "
            "Use a bound on the gap, such as hoeffding or vc-uniform."
        )
    if problem.letter(Role.ACCURACY) not in symbols(problem.statement):
        raise InputError(f"{TRAIN_ERROR} is added to the gap, eps, which does not occur here.")
