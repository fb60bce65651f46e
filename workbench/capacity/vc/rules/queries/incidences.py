"""A query for lines, which see only which points are collinear."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

from workbench.capacity.reading.view import NotApplicable, View
from workbench.capacity.vc.rules.queries.encoding import Encoding, Refutation
from workbench.classes.kinds import Labelling
from workbench.solver.conditions import atoms
from workbench.solver.script import no, stated


class Incidences(Encoding):
    """Distinct points of a plane, known only by which triples lie on a line. For `==` atoms."""

    def __init__(self, view: View, size: int) -> None:
        super().__init__(view, size)
        self.axes = view.axes(*view.cases)
        tests = [test for case in view.cases for test in atoms(case)]
        if len(self.axes) != 2 or any(test.is_inequality for test in tests):
            raise NotApplicable
        self.may_vanish = {
            test.polynomial: view.cases.may_vanish(test.polynomial) for test in tests
        }
        self.collinear = {
            frozenset(three): self.script.boolean("line.{}.{}.{}".format(*three))
            for three in combinations(self.points, 3)
        }
        for four in combinations(self.points, 4):
            triples = [self.collinear[frozenset(three)] for three in combinations(four, 3)]
            for a, b, c in permutations(triples, 3):
                if a < b:
                    self.clause(no(a), no(b), c)
        self.arrangement = list(self.collinear.values())
        self._covering = 2**size - 1 if 0 in tests[0].signs else 0

    def realises(self, labelling: Labelling) -> str:
        expression = super().realises(labelling)
        if labelling == self._covering:
            # This labelling is the same under any numbering, so number the points line by line.
            lines = [self._members(f"h{labelling}", n) for n in range(len(self.may_vanish))]
            for i, n in product(range(self.size - 1), range(len(lines))):
                self.clause(no(lines[n][i + 1]), *(line[i] for line in lines[: n + 1]))
        return expression

    def _members(self, tag: str, line: int) -> list[str]:
        return [self.script.boolean(f"on.{tag}.{line}.{i}") for i in self.points]

    def hypothesis(self, labels: Sequence[str], tag: str) -> str:
        on = {}
        for n, (polynomial, may_vanish) in enumerate(self.may_vanish.items()):
            on[polynomial] = line = self._members(tag, n)
            everywhere = self.script.boolean(f"plane.{tag}.{n}") if may_vanish else "false"
            for member in line:
                self.clause(no(everywhere), member)
            for three, collinear in self.collinear.items():
                members = [line[i] for i in sorted(three)]
                self.clause(*map(no, members), collinear, everywhere)
                for third in members:
                    self.clause(no(collinear), *(stated(m, m == third) for m in members))
        return self._some_case(labels, lambda a, i: stated(on[a.polynomial][i], 0 in a.signs))


class ByIncidences(Refutation):
    name, encoding = "vc/incidences", Incidences
    arrangements = (
        "Each equation is a line in {plane}, and what a line can pick out depends only on "
        "which triples of points are collinear. The solver covered every such pattern on "
        "{size} distinct points."
    )
    numbering = ", with the points numbered line by line if some lines hold them all"
    examples = ("x == a or y == b", "y == a*x + b", "a*x + b*y == c", "a*x + b*y != 1", "halfplane")
