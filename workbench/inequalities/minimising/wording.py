"""A minimum in words: how the names were read, the answer, and why it is global."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.evaluation import sign
from workbench.algebra.numbers.rounding import Rounding, Value, value_of, value_term
from workbench.algebra.terms import number
from workbench.document.model import Block, Callout, Equation, Heading, Math, Paragraph, Text
from workbench.document.prose import listed, maths, related, say
from workbench.inequalities.minimising.figure import minimum_figure
from workbench.inequalities.minimising.rules.numerical import Approached, Bisected
from workbench.inequalities.minimising.rules.statement import UNBOUNDED, Minimum, equations
from workbench.inequalities.minimising.rules.symbolic import Attained
from workbench.inequalities.minimising.search import Found, Question
from workbench.inequalities.proving.wording import proof_blocks
from workbench.notation.symbols import POSITIVE, domain_of, symbols
from workbench.notation.tree import INFINITY, Comparison, Formula, Name, Number, Term
from workbench.proof.kernel import Proof
from workbench.proof.writing import rests_on

VALUE_DIGITS, PLACE_DIGITS = 11, 9  # that are right, where the answer is not exact


@dataclass(frozen=True)
class Answer:
    """What was proved, at the values that the question gave."""

    question: Question
    found: Found

    @property
    def proved(self) -> Minimum | None:
        return self.found.proof.conclusion if self.found.proof else None

    @property
    def is_exact(self) -> bool:
        return self.proved is not None and self.proved.low == self.proved.high

    @cached_property
    def value(self) -> Value | Term | None:
        """A number if there is one, and otherwise a formula or an infinity."""
        if self.proved is None:
            return None
        if not self.is_exact and sign(self.proved.low) != sign(self.proved.high):
            return Value(Fraction(0), exact=False)
        return self._worked_out(self.proved.high, VALUE_DIGITS)

    @cached_property
    def at(self) -> Mapping[str, Value | Term]:
        place = self.proved.at if self.proved else ()
        return {name: self._worked_out(term, PLACE_DIGITS, name) for name, term in place}

    def _worked_out(self, term: Term, digits: int, name: str = "") -> Value | Term:
        if term in (INFINITY, UNBOUNDED) or not set(symbols(term)) <= self.question.values.keys():
            return term
        value = value_of(term, self.question.values, Rounding.NEAREST)
        if name in self.question.given.whole:
            return Value(value.number, whole=True)
        return value if self.is_exact else Value(Fraction(value.rounded(digits)), exact=False)

    @property
    def formula(self) -> Term | None:
        """The exact value, as the proof has it."""
        is_number = self.proved and self.is_exact and self.proved.low != UNBOUNDED
        return self.proved.low if self.proved and is_number else None

    @property
    def provided(self) -> list[Formula]:
        """What the formula needs of the other symbols, beyond what was asked."""
        if self.found.proof is None or not isinstance(self.found.proof.rule, Attained):
            return []
        asked, facts = self.question, self.found.proof.conclusion.given.facts
        new = (fact for fact in facts if fact not in asked.given.facts)
        return [fact for fact in new if not set(symbols(fact)) & set(asked.unknowns)]

    @property
    def reason(self) -> str:
        """Why it is undecided."""
        if self.question.free:
            others = ", ".join(self.question.free)
            whole = [name for name in self.question.unknowns if name in self.question.given.whole]
            relaxed = " and ".join(f"{name} is real and {name} > 0" for name in whole)
            hint = f' Or allow fractions, with --where "{relaxed}".' * bool(whole)
            return (
                f"No formula for the minimum was proved. Give a value for each of: {others}.{hint}"
            )
        if self.found.best is None:
            return "No allowed values were found at which the term is defined."
        return "It could not be proved that the term is nowhere lower than the best value found."


def answer_blocks(answer: Answer) -> Iterator[Block]:
    question, proof, best = answer.question, answer.found.proof, answer.found.best
    yield Equation(maths(question.term))
    if question.values:
        yield Paragraph(("Given: ", equations(tuple(question.values.items())), "."))
    yield Paragraph(_reading(question))
    yield Heading("Answer")
    if proof is None:
        yield Callout(f"Undecided. {answer.reason}", "caution")
        yield from _best_found(question, best) if best else ()
    else:
        yield from _formulas(answer, proof.conclusion) if isinstance(proof.rule, Attained) else ()
        yield Callout(_headline(answer, proof.conclusion))
        for name in _lower_if_negative(question, best) if best else ():
            caution = say(
                "That is for positive {x} only. Some negative {x} give less. ", x=Name(name)
            )
            yield Callout((caution, f'To allow them, add --where "{name} is real".'), "caution")
        yield from map(Paragraph, _remarks(answer, proof.conclusion))
    if best is not None:
        yield minimum_figure(question.term, question.landscape(), best, _is_reached(answer))
    if proof is not None:
        yield Heading("Why it is nowhere lower" if answer.value != UNBOUNDED else "Why")
        yield from _argument(proof)
        yield rests_on(proof)


def _argument(proof: Proof[Minimum]) -> Iterator[Block]:
    """Each lower bound with the prover's steps, and then how the term reaches the last of them."""
    if isinstance(proof.rule, Bisected):
        yield Paragraph(_by_bisection(proof.rule))
        return
    for bound in proof.rule.premises:
        if len(proof.rule.premises) > 1:
            yield Paragraph(("To show: ", bound.conclusion.line(), "."))
        *lemmas, heading, lines = proof_blocks(bound, proof.conclusion.given)
        yield from (*lemmas, heading, lines) if lemmas else (lines,)
    opening = "So " if proof.rule.premises else "Here "
    yield Paragraph(
        (opening, proof.conclusion.line(), ": ", proof.rule.explain(proof.conclusion), ".")
    )


def _is_reached(answer: Answer) -> bool:
    return answer.proved is not None and bool(answer.proved.attained)


def _reading(question: Question) -> Text:
    names = [*question.unknowns, *question.free]
    facts = [maths(fact) for fact in question.given.facts if set(symbols(fact)) & set(names)]
    whole = [say("{x} is a whole number", x=Name(n)) for n in names if n in question.given.whole]
    over = listed(maths(Name(name)) for name in question.unknowns)
    return (
        "Minimised over ",
        over,
        (", where ", listed(facts + whole)) if facts + whole else "",
        ".",
    )


def _formulas(answer: Answer, proved: Minimum) -> Iterator[Block]:
    """The exact forms, where the headline gives only their digits."""
    if isinstance(answer.value, Value):
        for name, place in proved.at:
            if not _is_plain(place):
                yield Equation(maths(Comparison("==", Name(name), place)), "the best choice")
        if not _is_plain(proved.low):
            yield Equation(maths(proved.low), "the least value")


def _is_plain(term: Term) -> bool:
    value = None if symbols(term) else value_of(term, {}, Rounding.NEAREST)
    return isinstance(term, Number) or bool(value and value.exact and term == number(value.number))


def _headline(answer: Answer, proved: Minimum) -> Text:
    assert answer.found.proof and answer.value
    rule = answer.found.proof.rule
    if isinstance(rule, Approached):
        tends = rule.tendency(proved)
        if proved.low == UNBOUNDED:
            return "There is no minimum: it falls without limit as ", tends, "."
        return (
            "There is no minimum, but it falls towards ",
            _about(answer.value),
            " as ",
            tends,
            ".",
        )
    place = listed(_equation(name, value) for name, value in answer.at.items())
    kind = "least value" if proved.attained else "infimum"
    return f"The {kind} is ", _about(answer.value), ", at ", place, "."


def _remarks(answer: Answer, proved: Minimum) -> Iterator[Text]:
    if answer.provided:
        yield "The formula needs ", listed(map(maths, answer.provided)), "."
    if proved.attained is None:
        yield "It comes that low there to 11 digits. Whether a least value exists was not proved."


def _lower_if_negative(question: Question, best: Mapping[str, Fraction]) -> Iterator[str]:
    """Unknowns that may not have been meant as positive. A rate, as in 1/eta, has no value at 0."""
    land = question.landscape()
    for name in question.unknowns:
        at_zero, least = land.height({**best, name: Fraction(0)}), land.height(dict(best))
        if domain_of(name) == POSITIVE == land.box[name] and None not in (at_zero, least):
            trials = (-best[name], *(-(Fraction(5, 4) ** n) for n in range(-40, 40)))
            heights = (land.height({**best, name: trial}) for trial in trials)
            if any(h is not None and h < least - abs(least) / 10**9 for h in heights):
                yield name


def _by_bisection(rule: Bisected) -> Text:
    method = (
        "The whole range is cut into parts, out to infinity where it has no end. On each part, "
        "interval arithmetic on the term and its slope shows that the term is "
    )
    if rule.low is None:
        return method, "at least the value above."
    attained = (
        " Outside a closed box round that point it is no lower than at the point, and inside it "
        "is continuous, so a least value exists."
    )
    return method, say("at least {low}.", low=Number(rule.low)), attained * bool(rule.trap)


def _best_found(question: Question, best: Mapping[str, Fraction]) -> Iterator[Block]:
    try:
        value = value_of(question.term, {**question.values, **best}, Rounding.NEAREST)
    except Unsettled:
        return
    whole = question.given.whole
    place = listed(_equation(n, Value(x, whole=n in whole and x < 10**15)) for n, x in best.items())
    yield Paragraph(("The lowest value found is ", _about(value), ", at ", place, "."))


def _shown(value: Value | Term) -> tuple[Term, bool]:
    """With whether that is all of it. A simple fraction is kept as one."""
    if not isinstance(value, Value):
        return value, True
    if value.exact and value.is_rounded() and value.number.denominator < 1000:
        return number(value.number), True
    return value_term(value), not value.is_rounded()


def _about(value: Value | Term) -> Text:
    term, is_exact = _shown(value)
    return "" if is_exact else "about ", maths(term)


def _equation(name: str, value: Value | Term) -> Math:
    term, is_exact = _shown(value)
    return related(maths(Name(name)), "=" if is_exact else "≈", maths(term))
