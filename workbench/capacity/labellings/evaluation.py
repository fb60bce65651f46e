"""Evaluate hypotheses on points, exactly, from the class's definition."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache

from flint import fmpq

from workbench.algebra.numbers.arithmetic import Real, Undefined, Unsettled
from workbench.algebra.numbers.evaluation import is_true, prepared, sign
from workbench.capacity.evidence import to_bits
from workbench.capacity.labellings.compiling import compiled
from workbench.capacity.labellings.lifting import lifted
from workbench.classes.bitmasks import mask_of
from workbench.classes.formulas import FUNCTIONS
from workbench.classes.kinds import (
    ConvexSets,
    FiniteClass,
    FormulaClass,
    Hypothesis,
    HypothesisClass,
    Labelling,
    Point,
    Witness,
)
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.parser import parse_term
from workbench.notation.tree import Call, Connective, Name, Number, Term, walk
from workbench.proof.kernel import Contradicted, Rejected

Labeller = Callable[[Hypothesis], Labelling]

FEW_POINTS = 12  # up to here, evaluating point by point is quicker than lifting them first
TURN = "(ux - x)*(vy - y) - (uy - y)*(vx - x)"  # from u to v, as seen from (x, y)
GAP = "u - x"


def is_constant(term: Term) -> bool:
    """Whether it is a number that a point or a parameter may be."""
    for part in walk(term):
        is_known = not isinstance(part, Call) or part.function in (*FUNCTIONS, "root")
        if not is_known or (isinstance(part, Name) and part.name != "pi"):
            return False
    try:
        return sign(term) is not None
    except Undefined:
        return False


def check_witness(cls: HypothesisClass, witness: Witness, deadline: Deadline) -> None:
    require_in_domain(cls, witness.points)
    size, label = len(witness.points), labeller(cls, witness.points)
    for labelling, hypothesis in witness.hypotheses.items():
        deadline.check()
        if (found := label(hypothesis)) != labelling:
            claimed = to_bits(labelling, size)
            raise Contradicted(f"The hypothesis for {claimed} gives {to_bits(found, size)}.")


def require_in_domain(cls: HypothesisClass, points: Sequence[Point]) -> None:
    if not all(in_domain(cls, point) for point in points):
        raise Rejected("A point lies outside the class's domain.")


def in_domain(cls: HypothesisClass, point: Point) -> bool:
    if len(point) != len(cls.inputs):
        return False
    if isinstance(cls, FiniteClass):
        return all(isinstance(x, Number) for x in point) and cls.has_point(fractions(point))
    clauses = cls.input_domain if isinstance(cls, FormulaClass) else ()
    try:
        return is_true(Connective("and", clauses), dict(zip(cls.inputs, point, strict=True)))
    except (Undefined, Unsettled):
        return False


def labeller(cls: HypothesisClass, points: Sequence[Point]) -> Labeller:
    """The labelling that a hypothesis gives. It raises Rejected for one outside the class."""
    if isinstance(cls, FiniteClass):
        label: Callable = cls.labeller([fractions(point) for point in points])
    elif isinstance(cls, ConvexSets):
        label = _hull_labeller([[prepared(x) for x in point] for point in points])
    else:
        label = _formula_labeller(cls, points)

    def guarded(hypothesis: Hypothesis) -> Labelling:
        if isinstance(hypothesis, str) != isinstance(cls, FiniteClass):
            raise Rejected("A hypothesis is of the wrong kind for the class.")
        try:
            return label(hypothesis)
        except InputError as error:
            raise Rejected(str(error)) from None
        except (Undefined, Unsettled):
            raise Rejected("A hypothesis cannot be evaluated exactly.") from None

    return guarded


def _formula_labeller(cls: FormulaClass, given: Sequence[Point]) -> Callable:
    rows = [[prepared(x) for x in point] for point in given]
    allowed, names = Connective("and", cls.parameter_domain), set(cls.parameters)
    points = [dict(zip(cls.inputs, row, strict=True)) for row in rows]
    is_rational = all(isinstance(x, fmpq) for row in rows for x in row)
    quick = compiled(cls.formula, {*cls.inputs, *names}) if is_rational else None
    lifting = lifted(cls, given) if len(rows) > FEW_POINTS else None

    def label(hypothesis: Mapping) -> Labelling:
        if hypothesis.keys() != names or (allowed.operands and not is_true(allowed, hypothesis)):
            raise Rejected("A hypothesis has parameters that the class does not allow.")
        if lifting and {*map(type, hypothesis.values())} == {Number}:
            return lifting.labelling([hypothesis[name].value for name in cls.parameters])
        values = {name: prepared(term) for name, term in hypothesis.items()}
        if quick and all(isinstance(x, fmpq) for x in values.values()):
            return mask_of(quick(values | point) for point in points)
        return mask_of(is_true(cls.formula, values | point) for point in points)

    return label


def hull_of(corners: Sequence[Point]) -> Hypothesis:
    """The smallest convex set that holds these points."""
    return {f"{axis}{n}": p[axis == "y"] for n, p in enumerate(corners, 1) for axis in "xy"}


def _hull_labeller(rows: list[list[Real]]) -> Callable:
    """A hypothesis is the convex hull of the corners (x1, y1), (x2, y2), ..."""
    sign_of = cache(_sign)  # Most hypotheses have some of the points as their corners.

    def label(hypothesis: Mapping) -> Labelling:
        names = [(f"x{n}", f"y{n}") for n in range(1, len(hypothesis) // 2 + 1)]
        if hypothesis.keys() != {name for pair in names for name in pair}:
            raise Rejected("A convex set is given by its corners x1, y1, x2, y2, ...")
        corners = [[prepared(hypothesis[name]) for name in pair] for pair in names]
        return mask_of(_in_hull(point, corners, sign_of) for point in rows)

    return label


def _in_hull(point: list[Real], corners: list[list[Real]], sign_of: Callable) -> bool:
    """Outside exactly when, seen from the point, all corners lie within less than a half-turn."""
    sides = [
        [sign_of(GAP, u=u, x=x) for u, x in zip(corner, point, strict=True)] for corner in corners
    ]
    if [0, 0] in sides:
        return True

    def follows(i: int, j: int) -> bool:
        (x, y), (ux, uy), (vx, vy) = point, corners[i], corners[j]
        turn = 0 if i == j else sign_of(TURN, x=x, y=y, ux=ux, uy=uy, vx=vx, vy=vy)
        return turn > 0 or (turn == 0 and sides[i] == sides[j])

    places = range(len(corners))
    return bool(corners) and not any(all(follows(i, j) for j in places) for i in places)


def _sign(text: str, **values: Real) -> int:
    if (found := sign(parse_term(text), values)) is None:
        raise Unsettled
    return found


def fractions(point: Point) -> tuple[Fraction, ...]:
    return tuple(x.value for x in point if isinstance(x, Number))
