"""Why a function is a kernel or is not, and the features in which a class is linear."""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.terms import ONE, ZERO, call
from workbench.document.model import Block, Callout, Equation, Heading, Math, Paragraph, Table, Text
from workbench.document.prose import listed, maths, plural, say
from workbench.kernels import arbitrary
from workbench.kernels.building import multiplied
from workbench.kernels.deciding import Decision
from workbench.kernels.gram import folded
from workbench.kernels.rules.counterexamples import Counterexample
from workbench.kernels.rules.counting import CommonHypotheses
from workbench.kernels.rules.known import FeatureMap
from workbench.kernels.rules.lifting import Lifting, against_zero
from workbench.kernels.space import Space, arbitrary_names, conditions_text
from workbench.kernels.symbolic import as_term, expression
from workbench.kernels.wording.numbers import brief, equals, named, point, vector
from workbench.notation import tree
from workbench.notation.tree import Comparison, Name, Number, Operation, Term
from workbench.proof.writing import numbered_lines

MOST_FEATURES = 36  # that are written out
MOST_SHOWN = 8  # points of a Gram matrix
QUADRATIC_FORM = Math(r"\sum_{i,j} c_i c_j G_{ij}", "Σ cᵢcⱼGᵢⱼ")


def question_blocks(found: Decision) -> Iterator[Block]:
    if names := arbitrary_names(found.term):
        kinds = {1: "{f} is any function", 2: "{f} is any kernel"}
        meanings = [say(kinds[count], f=Name(name)) for name, count in names.items()]
        usual = arbitrary.known_facts(found.term)
        meanings += [maths(fact) for fact in found.space.facts if fact not in usual]
        yield Equation(maths(found.term))
        subscripts = ". Arguments are written as subscripts. "
        yield Paragraph(("Here ", listed(meanings), subscripts, _parameters(found)))
        return
    yield Equation(named("K(x, z)", maths(found.term)))
    yield Paragraph(("Consider it ", found.space.describe(), ". ", _parameters(found)))


def answer_blocks(found: Decision) -> Iterator[Block]:
    if found.proof:
        yield from _valid(found)
    elif found.refutation:
        yield Callout(f"It is not {'always ' * bool(found.narrowed or found.choice)}a kernel.")
        if found.choice:
            chosen = listed([named(name, maths(term)) for name, term in found.choice.items()])
            example = named("K(x, z)", maths(_plainest(found.refutation.conclusion.term)))
            yield Paragraph(("On the real line, choose ", chosen, ". That makes ", example, "."))
        yield from _refuted(found.refutation.rule)  # type: ignore[arg-type]
    else:
        yield Callout(
            "Undecided. No closure rule shows that it is a kernel, and no Gram matrix that was "
            "tried shows that it is not.",
            "caution",
        )
    if narrowed := found.narrowed:
        facts, whole = narrowed.facts[len(found.space.facts) :], narrowed.whole - found.space.whole
        yield Paragraph(("It is a kernel if ", conditions_text(facts, whole), "."))


def _parameters(found: Decision) -> Text:
    limited = {name for fact in found.space.facts for name in tree.names(fact)} | found.space.whole
    free = [maths(Name(n)) for n in found.space.parameters(found.term) if n not in limited]
    return (listed(free), " may be any real number" + "s" * (len(free) > 1), ".") if free else ""


def _valid(found: Decision) -> Iterator[Block]:
    assert found.proof
    count = found.count and found.count.conclusion.features
    needs: Text = ""
    if count == tree.INFINITY:
        needs = " It needs infinitely many features."
    elif isinstance(count, Number):
        needs = f" Its shortest feature map has {plural(int(count.value), 'feature')}."
    elif count:
        needs = say(" Its shortest feature map has {n} features.", n=count)
    if isinstance(found.proof.rule, CommonHypotheses):
        counts = " The number of choices of the parameters that make both points positive is {K}."
        needs = say(counts, K=found.term)
    yield Callout(("It is a kernel.", needs))
    yield Heading("Proof")
    yield from numbered_lines(found.proof.steps())
    if found.count and found.count is not found.proof:
        reason = found.count.rule.explain(found.count.conclusion)
        yield Paragraph(("As for the number of features, ", reason, "."))
    if found.features and 0 < len(found.features.features) <= MOST_FEATURES:
        yield Heading("A feature map")
        yield Equation(named("phi(x)", vector(features_of(found.features), MOST_FEATURES)))
        yield Paragraph(say("Multiplying out shows that $K(x, z) = dot(phi(x), phi(z))$."))
    cost = found.space.size and _multiplications(found.term, found.space.size)
    if cost and isinstance(count, Number) and cost < count.value:
        yield Paragraph(
            f"The formula takes {plural(cost, 'multiplication')}. A dot product of two feature "
            f"vectors would take {int(count.value):,}, not counting the work of finding them, so "
            f"the kernel saves at least {int(count.value) - cost:,}."
        )


def features_of(rule: FeatureMap) -> list[Term]:
    """Each feature with the root of its weight."""
    roots = (as_term(expression(call("sqrt", w), rule.space), rule.space) for w in rule.weights)
    return list(map(multiplied, roots, rule.features))


def _multiplications(term: Term, size: int) -> int | None:
    """For a polynomial, with powers found by repeated squaring."""
    total = 0
    for part in tree.walk(term):
        match part:
            case tree.Dot():
                total += size
            case Operation("^", _, Number(power)) if power.denominator == 1 and power > 0:
                total += int(power).bit_length() + int(power).bit_count() - 2
            case Operation("*"):
                total += 1
            case Operation("+" | "-") | Number() | Name() | tree.Negative() | tree.Indexed():
                pass
            case _:
                return None
    return total


def _refuted(rule: Counterexample) -> Iterator[Block]:
    gram, size = rule.gram(), len(rule.points)
    values = [maths(Comparison("==", Name(name), Number(value))) for name, value in rule.values]
    take: Text = ("Let ", listed(values), ". Take ") if values else "Take "

    def entry(i: int, j: int) -> Term:
        return _plainest(gram.term(i, j))

    if not rule.weights:
        yield Paragraph(
            say(
                "{take}$x$ = {x} and $z$ = {z}. Then {one}, but {other}. A dot product of features "
                "would be the same both ways round.",
                take=take,
                x=point(rule.points[0]),
                z=point(rule.points[1]),
                one=equals("K(x, z)", entry(0, 1)),
                other=equals("K(z, x)", entry(1, 0)),
            )
        )
    elif size == 1:
        yield Paragraph(
            say(
                "{take}$x$ = {x}. Then {entry}. But a kernel has $K(x, x) = norm(phi(x))^2$, which "
                "is never negative.",
                take=take,
                x=point(rule.points[0]),
                entry=equals("K(x, x)", entry(0, 0)),
            )
        )
    else:
        shown = range(size * (size <= MOST_SHOWN))
        matrix = say(" The table gives their Gram matrix $G$, the values of $K$.") if shown else ""
        yield Paragraph((take, say(f"these {size} points, each with a weight $c$."), matrix))
        yield Table(
            ("", "Point", maths("c"), *(f"K with {j + 1}" for j in shown)),
            tuple(
                (str(i + 1), point(x), brief(Number(c)), *(brief(entry(i, j)) for j in shown))
                for i, (x, c) in enumerate(zip(rule.points, rule.weights, strict=True))
            ),
        )
        yield Equation(equals(QUADRATIC_FORM, _plainest(rule.deciding(gram))))
        yield Paragraph(
            say(
                "If $K(x, z)$ were $dot(phi(x), phi(z))$, this sum would be the squared length of "
                "{mix}, and could not be negative. So $G$ has a negative eigenvalue.",
                mix=Math(r"\sum_i c_i \phi(x_i)", "Σ cᵢφ(xᵢ)"),
            )
        )


def _plainest(term: Term) -> Term:
    if numbers.rational(term) is not None:
        return folded(term)
    return as_term(expression(term, Space(ONE)), Space(ONE))


def _unused(letters: list[str], formula: tree.Formula) -> str:
    """The class may have a w or a b of its own."""
    options = chain(letters, (f"{letters[0]}{i}" for i in count()))
    return next(letter for letter in options if letter not in tree.names(formula))


def lifting_blocks(rule: Lifting, merged: Lifting | None) -> Iterator[Block]:
    original: Any = rule.rule
    size = len(rule.features)
    w, b = (_unused(letters, original) for letters in (["w", "v", "u"], ["b", "beta", "c"]))
    score = Operation("+", tree.Dot(Name(w), tree.Call("phi", (Name("x"),))), Name(b))
    linear = Comparison(against_zero(original)[1], score, ZERO)
    yield Equation(maths(original))
    inputs = listed([maths(Name(name)) for name in rule.inputs])
    yield Paragraph((f"The input{'s are' if rule.inputs[1:] else ' is'} ", inputs, "."))
    yield Callout(
        say("It is linear in {n}: it says that {rule}.", n=plural(size, "feature"), rule=linear)
    )
    yield Equation(named("phi(x)", vector(rule.features, size)))
    yield Equation(named(w, vector([*map(maths, rule.weights)], size)))
    yield Equation(named(b, maths(rule.bias)))
    yield Paragraph(
        say(
            "To find them, move everything to one side, multiply out, and collect the terms in the "
            "inputs. The features do not depend on the parameters, so one map serves the whole "
            "class. With a constant feature 1, whose weight is {b}, there are {more} features and "
            "no separate bias.",
            b=Name(b),
            more=size + 1,
        )
    )
    if merged and len(merged.features) < size:
        yield Paragraph(
            say(
                "Terms whose weights always keep the same ratio can share a feature. That gives "
                "the shorter map {phi}, with {w}.",
                phi=named("phi(x)", vector(merged.features, size)),
                w=named(w, vector([*map(maths, merged.weights)], size)),
            )
        )
