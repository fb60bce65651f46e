"""An evaluator in mpmath that shares nothing with the workbench but its trees."""

import operator
from fractions import Fraction
from functools import reduce

import mpmath
from mpmath import mpf

from workbench.notation import tree

VALUES = [Fraction(n, 4) for n in range(-12, 13)] + [Fraction(n) for n in (-30, -7, 5, 9, 17, 60)]
VALUES += [Fraction(n, 64) for n in (-63, -1, 1, 7, 21, 45, 63)] + [Fraction(n) for n in (0, 1) * 3]
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
FOLDS = {
    "sum": mpmath.fsum,
    "prod": mpmath.fprod,
    "sup": max,
    "inf": min,
    "all": all,
    "any": any,
}


def binomial(n, k):
    if n < 0 or not (mpmath.isint(k) or 0 <= k <= n):
        raise ValueError
    return mpmath.binomial(n, k)


FUNCTIONS = {
    "log2": lambda x: mpmath.log(x, 2),
    "abs": abs,
    "max": max,
    "min": min,
    "binomial": binomial,
    "factorial": lambda x: mpmath.factorial(x) if x >= 0 else mpmath.nan,
}


class TooClose(Exception):
    """Sixty digits cannot tell, or the numbers are absurd."""


def value(node, at):
    """`at` gives a number for each name, and a function for each family."""
    found = _value(node, at)
    if isinstance(found, bool):
        return found
    if not isinstance(found, mpf) or not mpmath.isfinite(found):
        raise ValueError
    if found and abs(mpmath.mag(found)) > 10**5:
        raise TooClose
    near = mpmath.nint(found)
    return near if near and abs(found - near) < 1e-52 else found


def _value(node, at):
    match node:
        case tree.Number(number):
            return mpf(number.numerator) / number.denominator
        case tree.Name("e" | "pi" as name):
            return +getattr(mpmath, name)
        case tree.Name(name):
            return at[name]
        case tree.Indexed(stem, indices):
            return at[stem, None](*(value(index, at) for index in indices))
        case tree.Negative(operand):
            return -value(operand, at)
        case tree.Operation(symbol, left, right):
            a, b = value(left, at), value(right, at)
            if symbol == "^" and abs(b) > 10**6:
                raise TooClose
            found = a**b if symbol == "^" else OPERATORS[symbol](a, b)
            return mpf(0) if symbol in "+-" and abs(found) < 1e-50 * abs(a) else found
        case tree.Call(function, arguments):
            numbers = [value(each, at) for each in arguments]
            if function in ("exp", "factorial", "cosh") and abs(numbers[0]) > 10**6:
                raise TooClose
            if function == "tanh" and abs(numbers[0]) > 25:  # It would be taken for 1.
                raise TooClose
            return (FUNCTIONS.get(function) or getattr(mpmath, function))(*numbers)
        case tree.BigOperator() | tree.Quantifier():
            return _fold(node, at)
        case tree.Piecewise(test, then, otherwise) | tree.Conditional(test, then, otherwise):
            return value(then if value(test, at) else otherwise, at)
        case tree.Comparison(relation, left, right):
            gap = value(tree.Operation("-", left, right), at)
            if gap and abs(gap) < 1e-25:
                raise TooClose
            return int(mpmath.sign(gap)) in tree.SIGNS[relation]
        case tree.Not(operand):
            return not value(operand, at)
        case tree.InSet(element, options):
            return value(element, at) in [value(option, at) for option in options]
    truths = [value(operand, at) for operand in node.operands]
    return reduce({"and": operator.and_, "or": operator.or_}[node.kind], truths)


def _fold(node, at):
    def term(i):
        return value(node.body, {**at, node.index: mpf(i)})

    low = int(mpmath.ceil(value(node.low, at)))
    if node.high == tree.INFINITY and node.operator == "sum":
        if abs(term(low + 2000)) * 2000 > 0.01:
            raise ValueError
        return mpmath.nsum(term, [low, mpmath.inf])
    high = low + 70 if node.high == tree.INFINITY else int(mpmath.floor(value(node.high, at)))
    if high - low > 500:
        raise TooClose
    return FOLDS[node.operator]([term(i) for i in range(low, high + 1)])


def truth(formula, at):
    """False where it has no value, and None where that cannot be told."""
    with mpmath.workdps(60):
        try:
            return value(formula, at)
        except (ValueError, ZeroDivisionError):
            return False
        except TooClose:
            return None


def failure(formula, given, rng, tries=300, enough=40):
    """Values at which the facts hold but the formula does not, if some are met."""
    names = sorted({name for node in (formula, *given.facts) for name in tree.names(node)})
    has_series = tree.INFINITY in tree.walk(formula)
    for _ in range(tries):
        at = {}
        for name in names:
            pool = [x for x in VALUES if x.denominator == 1 or name not in given.whole]
            at[name] = mpf(float(rng.choice(pool)))
            members = [mpf(float(x)) for x in rng.sample(VALUES, 5)]
            members = members if rng.random() < 0.5 else [abs(x) / 4 for x in members]
            at[name, None] = lambda *i, members=members: members[int(sum(i)) % 5]
        if all(truth(fact, at) for fact in given.facts):
            if truth(formula, at) is False:
                return {name: at[name] for name in names}
            if (enough := enough - (20 if has_series else 1)) <= 0:
                break
    return None
