"""Points, and a rule from their labels to the parameters, checked once for every size."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from workbench.capacity.rules.recipe import Recipe
from workbench.capacity.sizes.definitions import Definition
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, equal
from workbench.capacity.sizes.reading import formula_of, member, require_in_order
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.vc.construction_words import construction_blocks
from workbench.classes.kinds import SizedClass
from workbench.deadline import Deadline
from workbench.document.model import Block
from workbench.notation import tree
from workbench.notation.indices import with_indices
from workbench.notation.parser import parse_term
from workbench.notation.tree import Not, Term, joined, substitute
from workbench.proof.kernel import Basis


class Construction(Recipe):
    name, basis = "vc/construction", Basis.SOLVER
    reason = "For any labels, the rule's parameters give each point its own label."

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        self.require_well_formed(cls)
        queries = require_in_order(cls, [self.over], deadline)
        queries += tuple(logic.refutation(meaning, deadline) for meaning, logic, _ in self.doubts())
        return ForEverySize(cls, lower=self.size, queries=queries)

    def doubts(self) -> Iterator[tuple[str, Logic, dict[str, Term]]]:
        """What must hold; the query that looks for an exception; and that query's point."""
        cls = self.sized
        positive = equal(member(self.label, self.over), ONE)
        outcome = self.filled(formula_of(cls))
        for meaning, over, exception in (
            ("The parameters are always allowed.", (), Not(self.allowed(self.parameters))),
            ("Every point is in the domain.", self.over, Not(self.allowed(self.points))),
            (
                "A point labelled 1 is always positive.",
                self.over,
                joined("and", (positive, Not(outcome))),
            ),
            (
                "A point labelled -1 is always negative.",
                self.over,
                joined("and", (Not(positive), outcome)),
            ),
        ):
            if exception != Not(tree.truth(True)):
                logic = Logic(cls.sizes, self.label)
                point = logic.some_member(over)
                logic.assume(*cls.size_domain, substitute(exception, point))
                yield meaning, logic, point

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        return construction_blocks(self)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Construction"]:
        def read(text: str) -> Term:
            return with_indices(parse_term(text), indices="ij", stems="y")[0]

        def attempt(text: str, last: str, points: str, *parameters: str) -> "Construction":
            def defined(equation: str) -> Definition:
                left, right = map(read, equation.split(" := "))
                return Definition(tree.names(left)[0], tree.names(left)[1:], right)

            over = (Range("j", ZERO, parse_term(last)),)
            return cls(
                sized_example(text), over, "y", (defined(points),), tuple(map(defined, parameters))
            )

        axes, planes = "x_i := 1[i == j]", "halfspace dim=d"
        yield attempt(planes, "d + 1", axes, "w_i := y_i", "b := y_0/2")
        yield attempt(planes, "d + 1", axes, "w_i := 0", "b := y_j")
        yield attempt(planes, "d + 1", axes, "w_i := 2*y_i", "b := 1")
        yield attempt(planes, "d + 1", axes, "w_i := 2*y_i", "b := -1")
        yield attempt(planes + " where b > 0", "d", axes, "w_i := y_i", "b := y_0/2")
        yield attempt(planes + " where x_1 == 0", "d", axes, "w_i := y_i", "b := y_0/2")
        yield attempt(
            "intervals k=k",
            "2*k - 1",
            "x := j",
            "a_i := 2*i - 2 - y_(2*i - 2)/4",
            "b_i := 2*i - 1 + y_(2*i - 1)/4",
        )
        yield attempt("sum(w_i^2*x_i^2, i, 1, d) >= 0", "0", axes, "w_i := sqrt(y_0)")
        good = attempt(planes, "d", axes, "w_i := y_i", "b := y_0/2")
        (x,), (w, b), (own,) = good.points, good.parameters, good.over
        for over in (
            (),
            (replace(own, index="d"),),
            (own, own),
            (own, Range("#0", ONE, ONE)),
            (replace(own, high=read("j")),),
        ):
            yield replace(good, over=over)
        for value in "y", "y_(0, 0)", "i_0":
            yield replace(good, parameters=(w, replace(b, value=read(value))))
        yield replace(good, parameters=(w,))
        yield replace(good, points=(replace(x, indices=("j",), value=ZERO),))
        yield good
