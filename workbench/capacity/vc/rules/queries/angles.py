"""A query for lines through the origin of a plane, to which only a point's direction matters."""

from collections.abc import Sequence
from itertools import pairwise

from workbench.capacity.reading.view import NotApplicable, View
from workbench.capacity.vc.rules.queries.encoding import Encoding, Refutation
from workbench.solver.conditions import Atom, atoms
from workbench.solver.script import every, no, some


class Angles(Encoding):
    """Each point is the origin, or has an angle in turns. The angles are sorted."""

    def __init__(self, view: View, size: int) -> None:
        super().__init__(view, size)
        self.axes = view.axes(*view.cases)
        lines = dict.fromkeys(test.polynomial for case in view.cases for test in atoms(case))
        if len(self.axes) != 2 or any(() in view.coefficients(line) for line in lines):
            raise NotApplicable
        self._may_vanish = {line: view.cases.may_vanish(line) for line in lines}
        self._angles = [self._turn(f"angle{i}", "") for i in self.points]
        self._at_origin = [self.script.boolean(f"origin.{i}") for i in self.points]
        for earlier, later in pairwise(self._angles):
            self.script.require(f"(<= {earlier} {later})")
        self.arrangement = [*self._angles, *self._at_origin]

    def hypothesis(self, labels: Sequence[str], tag: str) -> str:
        # A linear form is 0 everywhere, or positive on the open half-turn after some angle.
        forms = {
            line: (
                self._turn(f"start{n}", tag),
                self.script.boolean(f"zero.{tag}.{n}") if can else "false",
            )
            for n, (line, can) in enumerate(self._may_vanish.items())
        }

        def leaf(test: Atom, i: int) -> str:
            start, vanishes = forms[test.polynomial]
            gap, live = f"(- {self._angles[i]} {start})", [no(vanishes), no(self._at_origin[i])]
            positive = every([*live, some(f"(< 0.0 {gap} 0.5)", f"(< {gap} (- 0.5))")])
            negative = every([*live, some(f"(< (- 0.5) {gap} 0.0)", f"(< 0.5 {gap})")])
            by_sign = {1: positive, -1: negative, 0: no(some(positive, negative))}
            return some(*(by_sign[sign] for sign in sorted(test.signs)))

        return self._some_case(labels, leaf)

    def _turn(self, name: str, tag: str) -> str:
        angle = self._real(name, tag)
        self.script.require(f"(and (<= 0.0 {angle}) (< {angle} 1.0))")
        return angle


class ByAngles(Refutation):
    name, encoding = "vc/angles", Angles
    arrangements = (
        "Each comparison is bounded by a line through the origin of {plane}, so only the "
        "direction of a point matters. The solver covered every choice of directions for "
        "{size} points, taken anticlockwise, with the origin allowed."
    )
    examples = ("a*x + b*y > 0", "a*x + b*y == 0", "a*x + b*y >= 0 and c*x + s*y >= 0", "halfplane")
