"""How a class was read, and how its points and hypotheses are written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import filterfalse, islice
from typing import Any, cast

from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.constants import constant
from workbench.algebra.numbers.evaluation import is_true
from workbench.algebra.numbers.rounding import Rounding, value_of
from workbench.algebra.terms import swapped
from workbench.classes.kinds import (
    AnyClass,
    ConvexSets,
    FormulaClass,
    Hypothesis,
    HypothesisClass,
    Labelling,
    Point,
    SizedClass,
    Witness,
)
from workbench.classes.table import TableClass
from workbench.document.model import Block, Callout, Equation, Math, Paragraph, Table, Text
from workbench.document.prose import listed, plural, roughly, say
from workbench.notation.printing import to_latex, to_unicode
from workbench.notation.tree import (
    Binder,
    Call,
    Comparison,
    Connective,
    Indexed,
    Name,
    Node,
    Number,
    Operation,
    Quantifier,
    Term,
    map_children,
    names,
    rewrite,
    substitute,
    walk,
)
from workbench.solver.answers import TooComplex
from workbench.solver.conditions import SIGNS, atom
from workbench.solver.expansion import expand, requirements
from workbench.solver.polynomial import Polynomial

ROWS_SHOWN = 16
ITEMS_SHOWN = 16
TERMS_SHOWN = 12


def formula(node: Node) -> Math:
    """In a class, H is a name like any other."""
    node = rewrite(node, _plainer)
    return Math(to_latex(node, cardinality=False), to_unicode(node, cardinality=False))


def _plainer(node: Any) -> Any:
    """Without what fixing or tying the sizes leaves behind: min(n, n), or a range up to 2 - 1."""
    if isinstance(node, Call) and node.function == "min" and len({*node.arguments}) == 1:
        return node.arguments[0]
    if isinstance(node, Binder) and (high := constant(node.high)) is not None and high >= 0:
        return replace(node, high=Number(high))
    return node


def feature(polynomial: Polynomial) -> Math:
    return formula(short(polynomial))


def short(polynomial: Polynomial) -> Term:
    term = Polynomial(dict(islice(polynomial.terms.items(), TERMS_SHOWN))).to_term()
    is_cut = len(polynomial.terms) > TERMS_SHOWN
    return cast(Term, readable(Operation("+", term, Name("ellipsis")) if is_cut else term))


def readable(node: Node) -> Node:
    match node := map_children(node, readable):
        case Call("inverse", (divisor,)):
            return Operation("/", Number(Fraction(1)), divisor)
        case Call("power", (base, exponent)):
            return Operation("^", base, exponent)
    return node


def abridged(items: Iterable[Text], last: str = " and ") -> Text:
    shown = list(items)
    if len(shown) > ITEMS_SHOWN:
        return listed([*shown[: ITEMS_SHOWN - 2], "…", shown[-1]], ", ")
    return listed(shown, last)


def class_blocks(cls: AnyClass) -> tuple[Block, ...]:
    if isinstance(cls, SizedClass):
        return _sized_blocks(cls)
    if isinstance(cls, ConvexSets):
        return (Paragraph("A hypothesis is any convex set in the plane, and is positive on it."),)
    inputs = abridged(formula(Name(name)) for name in cls.inputs)
    if not isinstance(cls, FormulaClass):
        text = say(
            "A point gives values to {inputs}, and the domain has {size}.",
            inputs=inputs,
            size=plural(cls.domain_size, "point"),
        )
        remarks = (f" {remark}" for remark in (cls.remarks if isinstance(cls, TableClass) else ()))
        return (Paragraph((f"The class is {cls.name}. ", text, *remarks)),)
    parameters = abridged(formula(Name(name)) for name in cls.parameters)
    reading: list[Text] = [
        "The input is " if len(cls.inputs) == 1 else "The inputs are ",
        inputs,
        _limits(cls.input_domain),
        [". There are no parameters", ". The parameter is ", ". The parameters are "][
            min(len(cls.parameters), 2)
        ],
        parameters,
        _limits(cls.parameter_domain) or ", over all the real numbers" * bool(cls.parameters),
        ".",
    ]
    return (
        Paragraph("A hypothesis is positive where"),
        Equation(formula(cls.formula)),
        Paragraph(tuple(reading)),
    )


def _sized_blocks(cls: SizedClass) -> tuple[Block, ...]:
    sizes = say(
        "{sizes} any whole {number}{limits}.",
        sizes=(
            abridged(formula(Name(size)) for size in cls.sizes),
            [" is", " are"][len(cls.sizes) > 1],
        ),
        number=["number", "numbers"][len(cls.sizes) > 1],
        limits=_limits(strongest(cls.size_domain)),
    )
    inputs = abridged(_members(stem, cls.shapes[stem]) for stem in cls.inputs)
    point = ("A point gives values to ", inputs, _limits(cls.input_domain), ". ")
    if cls.formula is None:
        return (Paragraph((f"The class is {cls.name}. ", *point, "Here ", sizes)),)
    parameters = abridged(_members(stem, cls.shapes[stem]) for stem in cls.parameters)
    limits = (
        _limits([*filterfalse(_is_vacuous, cls.parameter_domain)]) or ", over all the real numbers"
    )
    choice = ("A hypothesis gives values to ", parameters, limits, ". ") if cls.parameters else ()
    return (
        Paragraph("A hypothesis is positive where"),
        Equation(formula(cls.formula)),
        Paragraph((*point, *choice, "Here ", sizes)),
    )


def _is_vacuous(clause: Node) -> bool:
    """With k=1, a clause on each of the first k - 1 members is on none."""
    if not isinstance(clause, Quantifier) or clause.operator != "all":
        return False
    return (constant(Operation("-", clause.high, clause.low)) or 0) < 0


def strongest(facts: Sequence[Node]) -> list[Node]:
    """Without k >= 1, where k >= 3 is said too. Of two that say the same, the first stays."""
    floors = {
        fact: (way.left, (way.right.value, way.relation == ">", -place))
        for place, fact in enumerate(facts)
        if isinstance(fact, Comparison)
        for way in (fact, swapped(fact))
        if way.relation in (">=", ">") and isinstance(way.right, Number)
    }
    weaker = {f for f, (a, x) in floors.items() for b, y in floors.values() if a == b and x < y}
    return [fact for fact in facts if fact not in weaker]


def _members(stem: str, shape: Sequence[tuple[Term, Term]]) -> Text:
    """x₁, …, x_d"""
    if not shape:
        return formula(Name(stem))
    first, last = (formula(Indexed(stem, ends)) for ends in zip(*shape, strict=True))
    return first if first == last else (first, ", …, ", last)


def _limits(clauses: Sequence[Node]) -> Text:
    return (", with ", abridged(map(formula, clauses))) if clauses else ""


def degeneracy_blocks(cls: HypothesisClass) -> tuple[Block, ...]:
    """Warn of an equation that zeros turn into 0 = 0, which textbooks leave out unsaid."""
    if not isinstance(cls, FormulaClass):
        return ()
    for part in walk(cls.formula):
        if isinstance(part, Comparison) and _zeros_empty_it(cls, part):
            text = say(
                "With every parameter 0, both sides of {equation} are equal at every point. "
                "That hypothesis counts, so the answer may exceed that of a textbook which "
                "leaves it out.",
                equation=formula(part),
            )
            return (Callout(text, "caution"),)
    return ()


def _zeros_empty_it(cls: FormulaClass, equation: Comparison) -> bool:
    if equation.relation not in ("==", "!=") or not set(names(equation)) & set(cls.inputs):
        return False
    zeros = dict.fromkeys(cls.parameters, Number(Fraction(0)))
    difference = substitute(Operation("-", equation.left, equation.right), zeros)
    try:
        defined = all(atom(p, SIGNS[rule]) is True for p, rule in requirements(difference))
        allowed = is_true(Connective("and", cls.parameter_domain), zeros)
        return defined and allowed and not expand(difference).terms
    except (TooComplex, Unsettled):
        return False


def number(term: Term) -> Math:
    """Exact, unless that would be unreadable."""
    if (
        not (isinstance(term, Call) and term.function == "root")
        and len((exact := formula(term)).plain) <= 24
    ):
        return exact
    rounded = formula(Number(Fraction(value_of(term, {}, Rounding.NEAREST).rounded(6))))
    return roughly(rounded)


def point_text(point: Point) -> Math:
    parts = list(map(number, point))
    if len(parts) == 1:
        return parts[0]
    return Math(
        rf"\left({', '.join(p.latex for p in parts)}\right)",
        f"({', '.join(p.plain for p in parts)})",
    )


def points_text(points: Sequence[Point]) -> Text:
    return abridged(map(point_text, points))


def labels_text(labelling: Labelling, size: int) -> Math:
    signs = ["+" if labelling >> i & 1 else "-" for i in range(size)]
    return Math(r"\,".join(f"{{{sign}}}" for sign in signs), " ".join(signs).replace("-", "−"))


def hypothesis_text(cls: HypothesisClass, hypothesis: Hypothesis) -> Text:
    if isinstance(hypothesis, str):
        return hypothesis
    if isinstance(cls, ConvexSets):
        return "the convex hull of the positive points" if hypothesis else "the empty set"
    return values_text(hypothesis)


def values_text(values: Mapping[str, Term]) -> Text:
    return abridged(
        ((formula(Name(name)), " = ", number(value)) for name, value in values.items()), ", "
    )


def hypotheses_table(cls: HypothesisClass, witness: Witness, most: int = ROWS_SHOWN) -> Table:
    size, rows = len(witness.points), sorted(witness.hypotheses.items())[:most]
    caption = "A hypothesis for each labelling."
    if len(witness.hypotheses) > most:
        caption = f"Hypotheses for the first {most} of the {len(witness.hypotheses):,} labellings."

    def cells(hypothesis: Hypothesis) -> tuple[Text, ...]:
        if isinstance(hypothesis, str) or not columns:
            return (hypothesis_text(cls, hypothesis),)
        return tuple(number(hypothesis[name]) for name in columns)

    is_numeric = not any(isinstance(hypothesis, str) for _, hypothesis in rows)
    columns = (
        cls.parameters
        if isinstance(cls, FormulaClass) and is_numeric and len(cls.parameters) <= 9
        else ()
    )
    header = tuple(formula(Name(name)) for name in columns) or ("Hypothesis",)
    return Table(
        ("Labels", *header), tuple((labels_text(k, size), *cells(h)) for k, h in rows), caption
    )
