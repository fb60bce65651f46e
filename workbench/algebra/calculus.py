"""What sympy does for us with terms that hold symbols: identities, derivatives, roots and limits.

Importing sympy takes longer than the whole of a plain `solve`, so each function does that itself.
"""

from collections.abc import Iterator
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.signs import Context
from workbench.algebra.terms import (
    LOGARITHMS,
    ONE,
    TWO,
    divide,
    factors,
    multiply,
    negate,
    number,
    product,
    replaced,
)
from workbench.notation.definitions import row
from workbench.notation.symbols import POSITIVE, symbols
from workbench.notation.tree import (
    INFINITY,
    Arithmetic,
    BigOperator,
    Call,
    Name,
    Negative,
    Node,
    Operation,
    Term,
    names,
    rewrite,
    walk,
)

STEEPEST = 5_000


def is_zero(term: Term, context: Context) -> bool:
    """Whether it is shown to be zero wherever it is defined.

    The laws of logarithms need positive factors. sympy cannot see that 1 - eps is one, so each
    that the context shows to be positive is given to it as a symbol, until they are spread out.
    """
    import sympy

    bases = [base for base in dict.fromkeys(_bases(term)) if context.is_positive(base)]
    stand_ins: dict[Node, Node] = {base: Name(f"#{i}") for i, base in enumerate(bases)}
    inner = Context({**context.domains, **{f"#{i}": POSITIVE for i in range(len(bases))}})
    with trying_sympy():
        meanings = {_sympy(name, inner): _sympy(base, inner) for base, name in stand_ins.items()}
        spread = sympy.expand_log(_sympy(replaced(term, stand_ins), inner))
        if spread == 0 or sympy.simplify(spread.xreplace(meanings)) == 0:
            return True
        return bool(bases) and sympy.simplify(sympy.expand_log(_sympy(term, context))) == 0
    return False


def _bases(term: Term) -> Iterator[Term]:
    """The sums and logarithms that are factors under a logarithm, a root or a power.

    Also big operators and factorials, whose signs sympy seldom sees and is slow to look for.
    """
    for part in walk(term):
        match part:
            case BigOperator() | Call("factorial") if set() < {*symbols(part)} <= {*symbols(term)}:
                yield part
            case Operation("^", operand, _) | Call("ln" | "log2" | "log10" | "sqrt", (operand,)):
                for base, _ in factors(operand)[1]:
                    is_sum = isinstance(base, Operation) and base.operator in "+-"
                    is_log = isinstance(base, Call) and base.function in LOGARITHMS
                    if (is_sum or is_log) and symbols(base):
                        yield base


def is_smooth(term: Term, name: str) -> bool:
    """Whether no function of that name's value has a corner or a jump."""
    varying = (part for part in walk(term) if name in names(part))
    return all(
        row(part).smooth if isinstance(part, Call) else isinstance(part, Arithmetic)
        for part in varying
    )


def derivative(term: Term, name: str, context: Context) -> Term:
    """It is right wherever it and the term are defined. Raises Unsettled if there may be none."""
    if is_smooth(term, name):
        with trying_sympy():
            return _tree(_sympy(term, context).diff(_sympy(Name(name), context)))
    raise Unsettled


def simplified(term: Term, context: Context) -> Term:
    """The shortest of a few forms that should be equal. A proof must confirm that it is."""
    import sympy

    forms = []
    with trying_sympy():
        expression = _sympy(term, context)
        tidies = () if _is_steep(expression) else (sympy.simplify, sympy.factor)
        for tidy in *tidies, lambda same: same:
            with trying_sympy():
                tidied = _tree(tidy(expression))
                forms += [rewrite(tidied, _under_one_root), tidied]
    return min([*forms, term], key=_length)


def _length(term: Term) -> int:
    return sum(1 for _ in walk(term))


def _under_one_root(node: Any) -> Any:
    """sqrt(2) sqrt(T)/2 as sqrt(T/2), and ln(sqrt(u)) as ln(u)/2, as a textbook has them."""
    match node:
        case Call("ln", (Call("sqrt", (inner,)),)):
            return divide(Call("ln", (inner,)), TWO)
        case Negative(Operation("*" | "/") as inner):
            return negate(inner)
        case Operation("*" | "/"):
            size, parts = factors(node)
            roots = [
                part for part in parts if isinstance(part[0], Call) and part[0].function == "sqrt"
            ]
            if size <= 0 or not (len(roots) > 1 or any(symbols(root) for root, _ in roots)):
                return node
            inside: Term = ONE
            for root, count in roots:
                inside = multiply(inside, product(1, [(root.arguments[0], count)]))  # type: ignore[union-attr]
            others = [part for part in parts if part not in roots]
            forms = [
                product(outside, [*others, (Call("sqrt", (multiply(number(square), inside),)), 1)])
                for outside, square in ((size, 1), (1, size**2))
            ]
            return min(forms, key=_length)
    return node


def roots(term: Term, name: str, context: Context) -> list[Term]:
    """Guesses at where it is zero. There may be others, and some of these may be wrong."""
    import sympy

    found: list[Term] = []
    unknown, top = _sympy(Name(name), context), sympy.S.One
    with trying_sympy():
        top = sympy.factor_terms(sympy.together(_sympy(term, context)).as_numer_denom()[0])
    for factor in sympy.Mul.make_args(top):
        calls = [call for call in factor.atoms(sympy.Function) if call.has(unknown)]
        # Here sympy would take seconds to find that there is no formula.
        is_bare_too = factor.xreplace(dict.fromkeys(calls, sympy.Dummy())).has(unknown)
        if (len(calls) > 1 and is_bare_too) or _is_steep(factor):
            continue
        with trying_sympy():
            for root in sympy.solve(factor, unknown, dict=True, check=False, simplify=False):
                with trying_sympy(KeyError):
                    found.append(_tree(root[unknown]))
    return found


def limit(term: Term, name: str, end: Term | None, inwards: int, context: Context) -> Term:
    """As the name nears an end from inside, or infinity if that is None. Raises Unsettled.

    It may be INFINITY, or its negative.
    """
    import sympy

    # Every limit is taken at +oo, where Gruntz's algorithm decides it.
    t = sympy.Dummy(positive=True)
    infinite: dict[Any, Term] = {sympy.oo: INFINITY, -sympy.oo: Negative(INFINITY)}
    with trying_sympy():
        place = -inwards * t if end is None else _sympy(end, context) + inwards / t
        far = _sympy(term, context).subs(_sympy(Name(name), context), place)
        found = sympy.gruntz(far, t, sympy.oo)
        if found in infinite or not found.has(t, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
            return infinite.get(found) or _tree(found)
    raise Unsettled


def _is_steep(expression: Any) -> bool:
    """sympy takes exp(10^12 x) for a polynomial of that degree in exp(x), and writes it all out."""
    import sympy

    exponents = (power.as_base_exp()[1] for power in expression.atoms(sympy.exp, sympy.Pow))
    numbers = (number for each in exponents for number in each.atoms(sympy.Rational))
    return any(abs(number.p) > STEEPEST for number in numbers)


def _sympy(node: Node, context: Context) -> Any:
    from workbench.notation.symbolic import to_sympy

    return to_sympy(node, context.domains)


def _tree(expression: Any) -> Term:
    from workbench.notation.symbolic import from_sympy

    return from_sympy(expression)
