"""How |H| was counted, and what that means for learning."""

from fractions import Fraction

from workbench.algebra.numbers.rounding import Rounding, value_of
from workbench.classes.counting.count import Amount, Count, definitions, logarithm
from workbench.classes.families.base import Family
from workbench.classes.families.counts import Counting
from workbench.classes.table import TableClass
from workbench.document.model import (
    Block,
    Callout,
    Equation,
    Heading,
    Math,
    Paragraph,
    Strong,
    Text,
)
from workbench.document.prose import maths, related, say
from workbench.notation.parser import parse_term
from workbench.notation.tree import Number, Term

LONGEST_SHOWN = 24  # digits


def count_blocks(count: Count) -> tuple[Block, ...]:
    remarks = count.cls.remarks if isinstance(count.cls, TableClass) else ()
    reading = [Paragraph(" ".join(remarks))] if remarks else []
    return (*reading, *working_blocks(count), answer_block(count), *outlook_blocks(count))


def working_blocks(count: Count) -> tuple[Block, ...]:
    blocks: list[Block] = []
    if count.descriptions:
        blocks += _description_blocks(count.descriptions, count.rule)
    elif count.rule:
        blocks.append(_titled("Descriptions.", "There are infinitely many: the weights are real."))
    reason = say(count.functions.reason)
    if count.functions == count.descriptions:
        reason = "Different descriptions can be the same function."
    if not count.exact:
        reason = (reason, " The functions were not listed, so this is only an upper bound.")
    blocks.append(_titled("Distinct functions.", reason))
    relation = "=" if count.exact else "≤"
    blocks.append(Equation(_chain(maths("H"), relation, count.functions, up=not count.exact)))
    if not count.exact and isinstance(count.cls, Family):
        blocks += _ceiling(count, count.cls.n)
    return tuple(blocks)


def _description_blocks(descriptions: Amount, rule: Counting | None) -> list[Block]:
    reason = say(descriptions.reason)
    total = _chain(None, "=", descriptions, up=not (rule and rule.distinct))
    if rule is None:
        return [_titled("Descriptions.", (reason, " That makes ", total, "."))]
    named = [_chain(maths(name), "=", amount) for name, amount in definitions(rule).items()]
    return [_titled("Descriptions.", reason), *map(Equation, (*named, total))]


def answer_block(count: Count, name: str = "") -> Block:
    return Callout(
        say(
            "{name} has {how} {size} distinct {noun}, so $ln(H)$ is {about} {ln} nats.",
            name=name or count.cls.name,
            how=("exactly" if _is_short(count.value) else "about") if count.exact else "at most",
            size=_size(count.formula, count.value, up=not count.exact),
            noun="function" if count.value == 1 else "functions",
            about="about" if count.exact else "at most about",
            ln=_nats(count.ln),
        )
    )


def outlook_blocks(count: Count) -> tuple[Block, ...]:
    """PAC learning needs both few examples and little time."""
    if not (rule := count.rule):
        return ()
    known = "A consistent hypothesis can be found in polynomial time. "
    hard = "No efficient way to find a consistent hypothesis is known. "
    return (
        Heading("Can it be learned?"),
        _titled("Examples.", _examples(rule)),
        _titled("Time.", (known if rule.learner.efficient else hard, say(rule.learner.reason))),
        Paragraph(f"PAC learning needs both few examples and little time. {_verdict(rule)}"),
    )


def _examples(rule: Counting) -> Text:
    if not rule.polynomial:
        return say(
            "$ln(H)$ grows as {order}, which is not polynomial in $n$. No learner does with "
            "fewer examples: the VC dimension is as large.",
            order=parse_term(rule.growth),
        )
    held = [name for name in rule.sizes if name != "n"]
    fixed = say("For fixed {size}, ", size=maths(held[0])) if held else ""
    return fixed, say(
        "$ln(H)$ is {order}, within a polynomial in $n$. So is the number of examples that "
        "suffice for any consistent learner.",
        order=maths(f"O({rule.growth})"),
    )


def _verdict(rule: Counting) -> str:
    if not rule.polynomial:
        return "This class fails on examples."
    if not rule.learner.efficient:
        return "This class fails on time, if the learner must answer with one of its hypotheses."
    return "This class has both."


def _ceiling(count: Count, n: int) -> list[Block]:
    if logarithm(parse_term(f"2^(2^{n})")) >= count.ln:
        return []
    remark = "At this size a blunter bound is smaller: there are only {all} Boolean functions."
    return [Paragraph(say(remark, all=parse_term(f"2^{2**n}")))]


def _titled(title: str, text: Text) -> Paragraph:
    return Paragraph((Strong(title), " ", text))


def _chain(start: Math | None, relation: str, amount: Amount, up: bool = False) -> Math:
    """start = the formula = the formula with numbers = its value, with no link said twice."""
    terms = [term for term in (amount.general, amount.formula) if term]
    links = [("=", maths(term)) for term in terms if not isinstance(term, Number)]
    size = _size(amount.formula, amount.value, up)
    links.append(("=" if _is_short(amount.value) else "≈", size))
    if start:
        links[:1] = [("", start), (links[0][0] if relation == "=" else relation, links[0][1])]
    line = links[0][1]
    for sign, link in links[1:]:
        line = related(line, sign, link)
    return line


def _is_short(value: int | None) -> bool:
    return value is not None and value < 10**LONGEST_SHOWN


def _size(term: Term, value: int | None, up: bool) -> Math:
    if value is not None and _is_short(value):
        return Math(f"{value:,}".replace(",", "{,}"), f"{value:,}")
    return _power_of_ten(scientific(term, digits=3, up=up))


def _nats(ln: float) -> Math:
    return maths(Number(Fraction(f"{ln:.2f}"))) if ln < 1e9 else _power_of_ten(f"{ln:.2e}")


def _power_of_ten(text: str) -> Math:
    mantissa, exponent = text.split("e+")
    power = maths(f"10^{int(exponent)}")
    return Math(rf"{mantissa} \times {power.latex}", f"{mantissa} × {power.plain}")


def scientific(term: Term, digits: int, up: bool) -> str:
    """A long count as 3.4e+616, rounded to nearest or upwards."""
    return value_of(term, {}, Rounding.UP if up else Rounding.NEAREST).rounded(digits)
