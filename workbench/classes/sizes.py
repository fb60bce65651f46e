"""Classes whose sizes are names, and the fixed class that each choice of sizes gives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.algebra.numbers.constants import constant
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import ONE, add, number
from workbench.classes.formulas import (
    MOST_INPUTS,
    formula_class,
    no_input,
    require_within,
    restricts_inputs,
    variables,
)
from workbench.classes.kinds import AnyClass, Ends, FiniteClass, FormulaClass, SizedClass
from workbench.classes.shapes import is_at_most, listed_ranges, shapes_in
from workbench.errors import InputError
from workbench.notation.indices import family_of, member_name, real_vector, vector_domain
from workbench.notation.parser import MAX_LENGTH
from workbench.notation.printing import to_text
from workbench.notation.tree import (
    INFINITY,
    Binder,
    Comparison,
    Formula,
    N,
    Name,
    Random,
    Term,
    conjuncts,
    names,
    substitute,
    walk,
)


def sized_class(
    name: str,
    formula: Formula,
    inputs: Sequence[str],
    where: Sequence[Formula],
    sizes: Sequence[str],
) -> SizedClass:
    """The formula is in coordinates. A clause such as x in R^d gives an input its length."""
    clauses = tuple(dict.fromkeys(conjuncts(*where)))
    _require_definite(formula, *clauses)
    if not inputs:
        raise no_input(formula)
    parameters = tuple(n for n in variables(formula) if n not in inputs and n not in sizes)
    facts: list[Formula] = [Comparison(">=", Name(size), ONE) for size in sizes]
    shapes = dict.fromkeys((*inputs, *parameters), ()) | shapes_in(
        formula, listed_ranges(clauses), sizes
    )
    if clash := [size for size in sizes if size in shapes]:
        raise _name_taken(clash[0], name)
    lengths = {domain[0]: domain[2] for domain in map(vector_domain, reversed(clauses)) if domain}
    for stem in inputs:
        if shapes[stem] or stem in lengths:
            shapes[stem] = (_input_ends(stem, shapes[stem], lengths.get(stem), facts),)
    on_inputs: list[Formula] = []
    on_parameters: list[Formula] = []
    for clause in clauses:
        if set(variables(clause)) <= set(sizes):
            facts.append(clause)
            continue
        is_on_inputs = restricts_inputs(clause, inputs, parameters, sizes)
        if not _says_nothing(clause):
            (on_inputs if is_on_inputs else on_parameters).append(clause)
    return SizedClass(
        name,
        formula,
        tuple(sizes),
        _open_facts(name, facts),
        tuple(inputs),
        parameters,
        shapes,
        tuple(on_inputs),
        tuple(on_parameters),
    )


def as_sized(cls: AnyClass) -> SizedClass:
    """A fixed class is one whose list of sizes is empty. It may have no formula."""
    if isinstance(cls, SizedClass):
        return cls
    if not isinstance(cls, FormulaClass):
        return SizedClass(cls.name, None, (), (), cls.inputs, (), dict.fromkeys(cls.inputs, ()))
    return sized_class(
        cls.name, cls.formula, cls.inputs, cls.input_domain + cls.parameter_domain, ()
    )


def _name_taken(size: str, name: str) -> InputError:
    return InputError(f"{size} means something else in {name}. Give the size another name.")


def clauses_of(cls: SizedClass) -> tuple[Formula, ...]:
    """The --where from which `sized_class` makes the class again."""
    lengths = (real_vector(x, cls.shapes[x][0][1]) for x in cls.inputs if cls.shapes[x])
    return (*lengths, *cls.size_domain, *cls.input_domain, *cls.parameter_domain)


def _require_definite(*formulas: Formula) -> None:
    for part in (part for formula in formulas for part in walk(formula)):
        if isinstance(part, Random):
            raise InputError(f"{to_text(part)} cannot be used in a class.")
        if isinstance(part, Binder) and part.high == INFINITY:
            raise InputError(f"{to_text(part)} never ends, and a class needs finitely many terms.")


def _says_nothing(clause: Formula) -> bool:
    """x in R^d"""
    domain = vector_domain(clause)
    return domain is not None and isinstance(domain[1], Comparison)


def _input_ends(
    stem: str, shape: tuple[Ends, ...], length: Term | None, facts: list[Formula]
) -> Ends:
    """An input's coordinates run from 1. If the formula needs x_3, the sizes must allow it."""
    if len(shape) > 1:
        raise InputError(f"{stem} is an input, so it has one index: {stem}_i.")
    low, high = shape[0] if shape else (ONE, ONE)
    if not is_at_most(ONE, low):
        raise InputError(
            f"The inputs are numbered from {stem}_1. If {stem}_0 stands for the constant 1, "
            f"write its term apart, as in w_0 + sum(w_i*{stem}_i, i, 1, d)."
        )
    if length is not None and is_at_most(add(length, ONE), high):
        raise InputError(
            f"The formula uses {stem}_({to_text(high)}), but {stem} has {to_text(length)} "
            "coordinates."
        )
    if length is not None and not is_at_most(high, length):
        facts.append(Comparison("<=", high, length))
    return ONE, length or high


def _open_facts(name: str, facts: Sequence[Formula]) -> tuple[Formula, ...]:
    """Those that depend on a size. The others must be true."""
    for fact in facts:
        if not names(fact) and not _holds(fact, {}):
            raise InputError(f"{name} needs {to_text(fact)}, which is false.")
    return tuple(dict.fromkeys(fact for fact in facts if names(fact)))


def with_sizes(cls: SizedClass, values: Mapping[str, Term]) -> SizedClass:
    """The class with some sizes fixed, renamed or tied together: k=1, dim=d or dim=2*k."""

    def put(node: N) -> N:
        return substitute(node, values)

    kept = (n for size in cls.sizes for n in names(values.get(size, Name(size))))
    sizes = tuple(dict.fromkeys(kept))
    for size in sizes:
        if size in cls.shapes or family_of(size) in cls.shapes or size in ("e", "pi"):
            raise _name_taken(size, cls.name)
    facts = [Comparison(">=", Name(size), ONE) for size in sizes]
    return replace(
        cls,
        formula=cls.formula and put(cls.formula),
        sizes=sizes,
        size_domain=_open_facts(cls.name, [*facts, *map(put, cls.size_domain)]),
        shapes={
            stem: tuple((put(low), put(high)) for low, high in shape)
            for stem, shape in cls.shapes.items()
        },
        input_domain=tuple(map(put, cls.input_domain)),
        parameter_domain=tuple(map(put, cls.parameter_domain)),
        arguments={size: put(term) for size, term in cls.arguments.items()},
        traits={trait: put(node) for trait, node in cls.traits.items()},
    )


def at(
    cls: SizedClass, sizes: Mapping[str, int], name: str | None = None
) -> FormulaClass | FiniteClass:
    """The class at these sizes, which remembers where it came from in `general`."""
    sizes = {size: sizes[size] for size in cls.sizes}
    values = {size: number(value) for size, value in sizes.items()}
    chosen = ", ".join(f"{size} = {value}" for size, value in sizes.items())
    for fact in cls.size_domain:
        if not _holds(fact, values):
            raise InputError(f"{cls.name} needs {to_text(fact)}, which is false for {chosen}.")
    if cls.build:
        family = cls.build({size: _whole(term, values) for size, term in cls.arguments.items()})
        family.general = cls, sizes
        return family
    assert cls.formula is not None
    inputs: list[str] = []
    for stem in cls.inputs:
        if not cls.shapes[stem]:
            inputs.append(stem)
            continue
        length = _whole(cls.shapes[stem][0][1], values)
        require_within("inputs", length, MOST_INPUTS)
        inputs += (member_name(stem, [place + 1]) for place in range(length))
    domain = conjuncts(*(expand(c, sizes) for c in (*cls.input_domain, *cls.parameter_domain)))
    clauses = _open_facts(cls.name, domain)
    name = name or (f"{cls.name} with {chosen}" if chosen else cls.name)
    fixed = formula_class(name, expand(cls.formula, sizes), tuple(inputs), clauses)
    if cls.sizes:  # a certificate holds this text
        require_within("characters when written out", len(to_text(fixed.formula)), MAX_LENGTH)
    vectors = [stem for stem in cls.inputs if cls.shapes[stem]]
    if strays := [p for p in fixed.parameters if family_of(p) in vectors]:
        raise InputError(f"{name} uses {strays[0]}, which is not one of its inputs.")
    return replace(fixed, general=(cls, sizes)) if sizes else fixed


def _holds(fact: Formula, values: Mapping[str, Term]) -> bool:
    from workbench.algebra.numbers.evaluation import holds  # most classes need no flint

    return bool(holds(fact, values))


def _whole(term: Term, values: Mapping[str, Term]) -> int:
    value = constant(substitute(term, values))
    if value is None or value.denominator != 1:
        raise InputError(f"{to_text(term)} is a size, so it must be a whole number.")
    return value.numerator
