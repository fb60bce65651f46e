"""Formulas about sizes, indexed names and big operators, as one query for the solver.

The query has no quantifiers. A sum or an `any` becomes an unknown, of which a few true things are
stated. So whatever satisfies the formulas satisfies the query, and `unsat` is a proof. `sat` may
only mean that too little was stated.

place  an index at which a quantifier is written out, or at which a sum is cut
side   +1 where only a formula's being true matters, -1 where only its being false does, else 0
"""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import reduce

from workbench.algebra.numbers.constants import constant
from workbench.capacity.sizes import facts
from workbench.capacity.sizes.places import crossings
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, at_least, equal, for_all
from workbench.capacity.sizes.values import Value, applied, times
from workbench.capacity.statements import Query
from workbench.deadline import Deadline
from workbench.notation import tree
from workbench.notation.tree import TWO, Binder, Call, Formula, Name, Operation, Term, substitute
from workbench.proof.kernel import require
from workbench.solver.answers import Answer, Reply, TooComplex
from workbench.solver.script import Script, every, no, some, stated
from workbench.solver.session import Session

LONGEST_WRITTEN_OUT = 64
HIGHEST_POWER = 8
MOST_FACTS = 20_000
ROUNDS = 2


class Logic:
    """Names and families are real, but for those in `whole`. Each `label` is 1 or -1."""

    def __init__(self, whole: Collection[str], label: str = "") -> None:
        self.script, self.facts = Script(), list[str]()
        self.script.has_integers = True
        self._whole, self._label = set(whole), label
        self._symbols: dict[tuple[str, int], str] = {}
        self._values: dict[Term, Value] = {}
        self._marked: list[Term] = []
        self._indices: dict[Term, None] = {}
        self._known: dict[str, list[tuple[Term, ...]]] = {}  # The arguments met, by function.
        # Facts that hold at every place: where to state them, how, and where that is done.
        self._general: list[tuple[Callable[[], list[Term]], Callable[[Term], str], set[Term]]] = []

    def unknown(self, is_whole: bool = True) -> Name:
        """A new name. No user can type one like it."""
        name = Name(f"#{len(self._symbols)}")
        if is_whole:
            self._whole.add(name.name)
        self.term(name)
        return name

    def some_member(self, ranges: Sequence[Range]) -> dict[str, Term]:
        """Indices that may be anywhere in the ranges."""
        chosen: dict[str, Term] = {}
        for each in ranges:
            index = self.unknown()
            self.assume(substitute(each.holds(index), chosen))
            chosen[each.index] = index
            self._marked.append(index)
        return chosen

    def assume(self, *formulas: Formula) -> None:
        self.facts += [self.formula(formula, 1) for formula in formulas]

    def solve(self, deadline: Deadline, wanted: Sequence[str] = ()) -> Reply:
        for _ in range(ROUNDS):
            for places, fact, done in self._general.copy():
                deadline.check()
                fresh = [place for place in dict.fromkeys(places()) if place not in done]
                done.update(fresh)
                self.facts += list(map(fact, fresh))
                if len(self.facts) > MOST_FACTS:
                    raise TooComplex
        symbols = {self.term(Name(name)).text: name for name in wanted}
        for text in self.facts:
            self.script.require(text)
        self.facts.clear()
        with Session(self.script, deadline) as session:
            reply = session.check(want=list(symbols))
        return Reply(reply.answer, {symbols[key]: value for key, value in reply.model.items()})

    def refutation(self, meaning: str, deadline: Deadline) -> Query:
        """The query, which shows that what was assumed is impossible. Or else raises Rejected."""
        is_refuted = self.solve(deadline).answer is Answer.UNSAT
        deadline.check()
        require(is_refuted, f"The solver cannot show this: {meaning[:1].lower()}{meaning[1:]}")
        return Query(meaning, self.script.text())

    def formula(self, formula: Formula, side: int) -> str:
        match formula:
            case tree.Comparison(relation, left, right):
                needs = [*facts.requirements(left), *facts.requirements(right)]
                if all(isinstance(s, Call) and s.function == "sqrt" for s in (left, right)):
                    left, right = (tree.children(root)[0] for root in (left, right))  # type: ignore[assignment]
                operator = {"==": "=", "!=": "distinct"}.get(relation, relation)
                test = applied(operator, self.term(left), self.term(right)).text
                return every([*(self.formula(need, side) for need in needs), test])
            case tree.Not(operand):
                return no(self.formula(operand, -side))
            case tree.Connective("xor", operands):
                parts = [self.formula(operand, 0) for operand in operands]
                return reduce("(xor {} {})".format, parts, "false")
            case tree.Connective(kind, operands):
                parts = [self.formula(operand, side) for operand in operands]
                return every(parts) if kind == "and" else some(*parts)
            case tree.Conditional(test, then, otherwise):
                branches = self.formula(then, side), self.formula(otherwise, side)
                return "(ite {} {} {})".format(self.formula(test, 0), *branches)
            case tree.InSet() | tree.InRange():
                return self.formula(tree.as_comparisons(formula), side)
        return self._quantifier(formula, side)

    def _quantifier(self, node: tree.Quantifier, side: int) -> str:
        is_all, span = node.operator == "all", Range.of(node)
        if (bodies := _written_out(node)) is not None:
            return self.formula(tree.joined("and" if is_all else "or", bodies), side)
        # An `any` is false where the `all` of its negation is true.
        body, side = (node.body, side) if is_all else (tree.Not(node.body), -side)
        always = self._symbol(f"#{len(self._symbols)}", (), "Bool")

        def at(place: Term, side: int) -> str:
            inside = self.formula(span.holds(place), 0)
            return some(no(inside), self.formula(substitute(body, {node.index: place}), side))

        if side <= 0:
            self.facts.append(some(always, no(at(self.unknown(), -1))))
        if side >= 0:
            near = [Operation("+", p, step) for p in crossings(node) for step in (ZERO, ONE)]
            self._everywhere(
                lambda: [node.low, *near, *self._marked, *self._indices],
                lambda place: some(no(always), at(place, 1)),
            )
        return stated(always, is_all)

    def _everywhere(self, places: Callable[[], list[Term]], fact: Callable[[Term], str]) -> None:
        self._general.append((places, fact, set()))

    def term(self, term: Term) -> Value:
        """Its value wherever it is defined."""
        if (value := self._values.get(term)) is None:
            value = self._values[term] = self._term(term)
        return value

    def _term(self, term: Term) -> Value:
        match term:
            case tree.Number(value):
                return Value.of(value)
            case Name(name):
                return self._member(name, ())
            case tree.Indexed(stem, indices):
                self._indices.update(dict.fromkeys(indices if stem != self._label else ()))
                return self._member(stem, indices)
            case tree.Negative(operand):
                return applied("-", self.term(operand))
            case tree.Piecewise(test, then, otherwise):
                return applied(f"ite {self.formula(test, 0)}", *map(self.term, (then, otherwise)))
            case Operation("/", left, tree.Number(divisor)) if divisor:
                return times(self.term(left), Value.of(1 / divisor))
            case Operation("/", left, right):
                return Value(f"(/ {self.term(left).real} {self.term(right).real})", 0)
            case Operation("^", base, exponent):
                return self._power(base, exponent)
            case Operation("*", left, right) if choice := self._choice(left) or self._choice(right):
                # Taking the product inside the choice keeps the query linear.
                other = right if self._choice(left) else left
                branches = (Operation("*", own, other) for own in (choice.then, choice.otherwise))
                return self.term(tree.Piecewise(choice.test, *branches))
            case Operation("*", left, right):
                return times(self.term(left), self.term(right))
            case Operation(operator, left, right):
                return applied(operator, self.term(left), self.term(right))
            case Call():
                return self._call(term)
            case tree.BigOperator():
                return self._big(term)
        raise TooComplex

    def _choice(self, term: Term) -> tree.Piecewise | None:
        if isinstance(term, tree.Indexed) and term.stem == self._label:
            return tree.Piecewise(equal(term, ONE), ONE, tree.Negative(ONE))
        return term if isinstance(term, tree.Piecewise) else None

    def _member(self, stem: str, indices: Sequence[Term]) -> Value:
        places = [Value(self.term(index).whole, 1) for index in indices]
        if stem == self._label:
            return Value(f"(ite {self._symbol(stem, places, 'Bool')} 1 (- 1))", 1)
        is_whole = stem in self._whole
        return Value(self._symbol(stem, places, "Int" if is_whole else "Real"), int(is_whole))

    def _symbol(self, name: str, arguments: Sequence[Value], sort: str) -> str:
        if (key := (name, len(arguments))) not in self._symbols:
            readable = name if name.isascii() and name.isalnum() else "v"
            self._symbols[key] = f"{readable}_{len(self._symbols)}"
            sorts = " ".join("Int" if each.denominator else "Real" for each in arguments)
            self.script.commands.append(f"(declare-fun {self._symbols[key]} ({sorts}) {sort})")
        texts = [self._symbols[key], *(each.text for each in arguments)]
        return f"({' '.join(texts)})" if arguments else texts[0]

    def _power(self, base: Term, exponent: Term) -> Value:
        power = constant(exponent)
        if power == 2 and isinstance(base, Call) and base.function == "sqrt":
            return self.term(base.arguments[0])
        if not tree.names(whole := Operation("^", base, exponent)) and (
            exact := facts.rational(whole)
        ):
            return Value.of(exact)
        if power is None or power not in range(HIGHEST_POWER + 1):
            return self._call(Call("power", (base, exponent)))
        return times(*[self.term(base)] * int(power))

    def _call(self, call: Call) -> Value:
        if not tree.names(call) and (exact := facts.rational(call)) is not None:
            return self.term(tree.Number(exact))
        match call.function, call.arguments:
            case "mod", (
                Call("floor", (Operation("/", top, Operation("^", two, place)),)),
                base,
            ) if two == base == TWO:
                return self._call(Call("bit", (top, place)))
            case "floor", (inner,):
                return self.term(inner).floor()
        if (meaning := facts.definition(call)) is not None:
            return self.term(meaning)
        if (known := facts.KNOWN.get(call.function)) is None:
            raise TooComplex
        arguments = [
            Value(self.term(each).whole, 1) if is_whole else Value(self.term(each).real, 0)
            for each, is_whole in zip(call.arguments, known.takes_whole, strict=True)
        ]
        sort = "Int" if known.is_whole else "Real"
        value = Value(self._symbol(f"#{call.function}", arguments, sort), int(known.is_whole))
        own = tuple(map(self._alias, call.arguments))
        if own not in (met := self._known.setdefault(call.function, [])):
            met.append(own)
            self.assume(*known.about(own, met[:-1]))
        return value

    def _alias(self, term: Term) -> Name:
        """A name for its value. A fact about the term itself would be false where it has none."""
        value = self.term(term)
        self._values[name := Name(f"#{value}")] = value
        return name

    def _big(self, node: tree.BigOperator) -> Value:
        if node.operator in ("sum", "prod") and (bodies := _written_out(node)) is not None:
            parts = list(map(self.term, bodies))
            zero = self.term(ZERO)
            return times(*parts) if node.operator == "prod" else applied("+", zero, zero, *parts)
        if node.operator in ("sup", "inf") and (bodies := _written_out(node)):
            return self.term(Call("max" if node.operator == "sup" else "min", tuple(bodies)))
        if node.index != "#":  # So that a sum is one unknown, whatever its index is called.
            return self.term(tree.with_index(node, "#"))
        match node:
            case tree.BigOperator("sum") if closed := facts.binomial_sum(node):
                return self.term(closed)
            case tree.BigOperator(
                "sum",
                Operation(
                    "*", tree.Piecewise() as digit, Operation("^", two, Operation("-", i, low))
                ),
            ) if (digit.then, digit.otherwise, two, i, low) == (
                ONE,
                ZERO,
                TWO,
                Name("#"),
                node.low,
            ):
                return self._in_binary(digit, node)
            case tree.BigOperator("sum"):
                return self._sum(node)
            case tree.BigOperator("sup" | "inf" as operator, body):
                best, span = self.unknown(False), [Range.of(node)]
                within = at_least(best, body) if operator == "sup" else at_least(body, best)
                reached = tree.Not(for_all(span, tree.Not(equal(best, body))))
                is_defined = tree.joined("and", facts.requirements(node))
                extreme = tree.joined("and", (for_all(span, within), reached))
                self.assume(tree.joined("or", (tree.Not(is_defined), extreme)))
                return self.term(best)
        raise TooComplex

    def _in_binary(self, digit: Term, node: tree.BigOperator) -> Value:
        """A number that is given by its binary digits has those digits."""
        code, length = self.unknown(), self._alias(Range.of(node).length)
        self.assume(*facts.stated("n < 0 or 0 <= c <= 2^n - 1", c=code, n=length))

        def has_digit(place: Term) -> str:
            wanted = substitute(digit, {"#": Operation("+", node.low, place)})
            found = Call("bit", (code, place))
            (fact,) = facts.stated(
                "p < 0 or p >= n or a == b", p=place, n=length, a=found, b=wanted
            )
            return self.formula(fact, 1)

        self._everywhere(lambda: [place for _, place in self._known.get("bit", [])], has_digit)
        return self.term(code)

    def _sum(self, node: tree.BigOperator) -> Value:
        """Cut at a few places. A stretch between cuts sums to its length times a middling term."""
        cuts = list(dict.fromkeys([node.low, *crossings(node), *self._marked]))
        texts = [self.term(cut).whole for cut in cuts]
        low, end = texts[0], f"(+ {self.term(node.high).whole} 1)"

        def term_at(place: Term) -> Value:
            return self.term(substitute(node.body, {"#": place}))

        parts = [self.term(ZERO)]
        for n, (cut, text) in enumerate(zip(cuts, texts, strict=True)):
            following = self.term(self.unknown()).text  # The next cut, or the end.
            later = [f"(and (> {other} {text}) (= {following} {other}))" for other in texts]
            self.facts += [f"(or (<= {other} {text}) (<= {following} {other}))" for other in texts]
            self.facts += [f"(<= {following} {end})", some(f"(= {following} {end})", *later)]
            length = Value(f"(- {following} {text} 1)", 1)
            places = self.unknown(), self.unknown()
            scale = term_at(places[0]).denominator
            stretch = Value(self.term(self.unknown(scale > 0)).text, scale)
            for relation, place in zip(("<=", ">="), places, strict=True):
                inside = f"(< {text} {self.term(place).text} {following})"
                bound = applied(relation, times(length, term_at(place)), stretch).text
                self.facts.append(some(f"(<= {length.text} 0)", every([inside, bound])))
            self.facts.append(some(f"(> {length.text} 0)", applied("=", stretch, parts[0]).text))
            is_new = (f"(distinct {text} {other})" for other in texts[:n])
            counts = every([f"(<= {low} {text})", f"(< {text} {end})", *is_new])
            parts.append(applied(f"ite {counts}", applied("+", term_at(cut), stretch), parts[0]))
        return applied("+", *parts)


def _written_out(node: Binder) -> list | None:
    low, high = constant(node.low), constant(node.high)
    if low is None or high is None or low % 1 or high % 1 or high - low >= LONGEST_WRITTEN_OUT:
        return None
    places = (tree.Number(Fraction(place)) for place in range(int(low), int(high) + 1))
    return [substitute(node.body, {node.index: place}) for place in places]
