"""What is known of the symbols while a piece of working goes on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.signs import Context
from workbench.algebra.terms import call, depends
from workbench.bounds.givens import require_defined, require_within
from workbench.bounds.majority import typeable
from workbench.bounds.naming import roles_of
from workbench.bounds.problem import NOTHING_LEFT, Problem, listed, own_domain
from workbench.deadline import Deadline
from workbench.errors import InputError, did_you_mean
from workbench.inequalities.implication.facts import domain_facts
from workbench.inequalities.implication.meaning import assurances, needs
from workbench.inequalities.probing import Search
from workbench.notation.parser import MAX_DEPTH
from workbench.notation.printing import to_text
from workbench.notation.symbols import CONSTANTS, UNIT, Domain, Role, domain_of, symbols
from workbench.notation.tree import Comparison, Formula, N, Name, Node, Term, children, substitute
from workbench.notation.words import shortened

MOST_NODES = 2_000


@dataclass(frozen=True)
class Setting:
    start: Comparison
    domains: Mapping[str, Domain]  # of every symbol so far
    values: Mapping[str, Term]  # numbers, or terms in other symbols
    assumptions: tuple[Formula, ...]
    wanted: str | None  # the symbol to solve for, if one was named
    usual: str | None  # the one that the bound is usually solved for
    forwards: bool  # each line must follow from the last, where otherwise it must imply it
    roles: Mapping[str, Role]

    @staticmethod
    def of(problem: Problem, forwards: bool = False, opened: Collection[str] = ()) -> "Setting":
        """A symbol in `opened` stays a symbol, though the bound has a default for it."""
        entry = problem.entry
        start = typeable(entry.tree if entry and problem.growth is None else problem.statement)
        values = {**problem.definitions, **problem.values}
        values = {name: value for name, value in values.items() if name not in opened}
        names = (*symbols(start), *values, *problem.domains)
        domains = {name: problem.domains.get(name) or own_domain(name, entry) for name in names}
        forwards = forwards or (entry is not None and not entry.is_goal)
        assumptions = (*problem.conditions, *problem.where)
        usual, roles = entry.usual if entry else None, roles_of(entry, start)
        return Setting(start, domains, values, assumptions, problem.unknown, usual, forwards, roles)

    def ground(self, node: N) -> N:
        """With every value put in."""
        for _ in range(len(self.values) + 1):
            if not any(name in self.values for name in symbols(node)):
                return node
            _require_modest(node := substitute(node, self.values))
        raise InputError("The definitions go round in a circle.")

    @cached_property
    def free(self) -> tuple[str, ...]:
        return symbols(self.ground(self.start))

    @property
    def unknown(self) -> str | None:
        return self.free[0] if len(self.free) == 1 else self.wanted

    @property
    def focus(self) -> str | None:
        """The symbol that the working is most likely about."""
        return self.unknown or (self.usual if self.usual in self.free else None)

    @cached_property
    def context(self) -> Context:
        """For grounded lines. Values at which the first line has no meaning are left out."""
        clauses = (*self.assumptions, *assurances(self.ground(self.start), Context(self.domains)))
        facts = tuple(dict.fromkeys(f for f in map(self.ground, clauses) if symbols(f)))
        context = Context(self.domains, {}, facts)
        roles = [self.roles.get(name) for name in self.free]
        if roles in ([Role.ACCURACY], [Role.CONFIDENCE]) and self._is_vacuous(context):
            wider = replace(self.domains[self.free[0]], high=None, high_open=False)
            return replace(context, domains={**self.domains, self.free[0]: wider})
        return context

    @property
    def bases_assumed(self) -> list[Comparison]:
        """What is assumed of the first line's powers, beyond what any value of it needs."""
        start = self.ground(self.start)
        stated = Context(self.domains, {}, (*map(self.ground, self.assumptions), *needs(start)))
        extra = (c for c in assurances(start, Context(self.domains)) if c not in needs(start))
        return [condition for condition in extra if not stated.proves(condition)]

    def _is_vacuous(self, context: Context) -> bool:
        """Whether the answer is past 1. If so, all lines would look alike below 1."""
        if self.domains[self.free[0]].high != UNIT.high:
            return False
        start = [self.ground(self.start)]
        holds, fails = (Search(*sides, context, Deadline()) for sides in [(start, ()), ((), start)])
        return holds.run(1) is None or fails.run(1) is None

    @property
    def for_moves(self) -> Context:
        """For lines as they are written."""
        constants = {name: self.ground(value) for name, value in self.values.items()}
        constants = {name: value for name, value in constants.items() if not symbols(value)}
        facts = (*self.assumptions, *assurances(self.start, Context(self.domains)))
        return Context(self.domains, constants, facts)

    def solved_for(self, claims: Sequence[Comparison]) -> str | None:
        """The symbol that stands alone on one side of each claim, and is not on the other."""
        for name in [self.unknown] if self.unknown else self.free:
            sides = [(self.ground(claim.left), self.ground(claim.right)) for claim in claims]
            if all(
                Name(name) in pair and sum(depends(s, name) for s in pair) == 1 for pair in sides
            ):
                return name
        return None

    def require_known(self, node: Node, advice: str = " Define it first, with let.") -> None:
        for name in symbols(node):
            if name not in self.domains:
                raise InputError(
                    f"{shortened(name)} is not one of the symbols, {listed(self.domains)}."
                    + (did_you_mean(name, self.domains) or advice)
                )

    def let(self, name: str, value: Term) -> "Setting":
        """Give a symbol a value, or a new name to a term."""
        typed = shortened(f"{name} = {to_text(value)}")
        if name in CONSTANTS:
            raise InputError(f"{name} is a constant, so it takes no value. Use another letter.")
        if name in self.values:
            raise InputError(
                f"{name} already has the value {shortened(to_text(self.values[name]))}."
            )
        if name in symbols(grounded := self.ground(value)):
            raise InputError(
                f"{typed} defines {name} by itself. Use a new name for one of the two."
            )
        require_defined(grounded, {})
        new = {n: domain_of(n) for n in (*symbols(value), name) if n not in self.domains}
        setting = replace(
            self, domains={**self.domains, **new}, values={**self.values, name: value}
        )
        if name in self.domains and not symbols(grounded):
            require_within(name, grounded, self.domains[name])
        elif name in self.domains:
            setting = setting.assume(*self._limits(name, grounded))
        for clause in setting.assumptions:
            if not symbols(fact := setting.ground(clause)) and not numbers.holds(fact):
                raise InputError(f"{typed} breaks the condition {to_text(clause)}.")
        require_defined(setting.ground(self.start), {})
        if not setting.free:
            raise InputError(NOTHING_LEFT)
        return replace(setting, wanted=None) if name == self.wanted else setting

    def _limits(self, name: str, value: Term) -> list[Comparison]:
        """What keeps a term inside the domain of the symbol that it stands for."""
        domain, context = self.domains[name], Context(self.domains)
        limits = [substitute(fact, {name: value}) for fact in domain_facts(name, domain)]
        limits = [limit for limit in limits if not context.proves(limit)]
        is_count = domain.whole and self.roles.get(name) is not Role.CLASS_SIZE  # H may be a bound
        if is_count and not context.is_whole(value):
            limits.append(Comparison("==", value, call("floor", value)))
        return limits

    def assume(self, *conditions: Formula) -> "Setting":
        return replace(self, assumptions=(*self.assumptions, *conditions))


def _require_modest(node: Node) -> None:
    """Definitions that use one another can double a line's size at every turn."""
    level, count = [node], 0
    for _ in range(MAX_DEPTH):
        count += len(level)
        level = [child for part in level for child in children(part)]
        if not level:
            return
        if count > MOST_NODES:
            break
    raise InputError(
        f"With its definitions put in, the line passes the limit of {MOST_NODES:,} parts "
        f"or {MAX_DEPTH} levels."
    )
