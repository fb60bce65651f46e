"""Boolean families that no formula defines. Their `traits` are part of their definition."""

from dataclasses import replace
from typing import ClassVar

from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.statement import ForEverySize, SizedRule
from workbench.capacity.statements import told
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.prose import say
from workbench.notation.parser import parse_term
from workbench.notation.tree import substitute
from workbench.proof.kernel import Basis


class ByTrait(SizedRule):
    basis = Basis.THEOREM
    trait: ClassVar[str]
    side: ClassVar[str]
    value: ClassVar[str]  # in the number n of attributes, and the trait t
    argument: ClassVar[str]

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        if (trait := cls.traits.get(self.trait)) is None:
            raise NotApplicable
        letters = {"n": cls.arguments["n"], "t": trait}
        value = substitute(parse_term(self.value), letters)  # type: ignore[arg-type]
        text = say(self.argument, n=formula(letters["n"]), t=formula(trait), value=formula(value))
        return replace(ForEverySize(cls, account=told(text)), **{self.side: value})  # type: ignore[arg-type]


class PolynomialSigns(ByTrait):
    name, trait, side = "vc/polynomial-signs", "degree", "upper"
    value = "sum(binomial(n, i), i, 0, t)"
    reason = "Each hypothesis is the sign of a polynomial with few coefficients."
    argument = (
        "A literal is $x$ or $1 - x$, and a test is a product of literals. Add up the tests of a "
        "hypothesis with suitable signs and weights, the earlier ones much the larger if their "
        "order matters. So the hypothesis is the sign of a polynomial of degree at most {t} in the "
        "{n} attributes. An attribute is 0 or 1, so $x^2 = x$, and the polynomial has {value} "
        "coefficients. On any more points than that, the values of its monomials are linearly "
        "dependent, and the labelling that follows the signs of the dependence is impossible."
    )
    examples = ("parities n=n", "threshold-functions n=n", "decision-lists n=n k=k")


class EveryList(ByTrait):
    name, trait, side = "vc/every-list", "list_width", "lower"
    value = "sum(binomial(n, i), i, 0, t)"
    reason = "Each point has a test that holds there, and at no later point."
    argument = (
        "Take the {value} points that have at most {t} ones, those with the most ones first. Give "
        "each the test that is the 'and' of its ones, which holds there and at no later point. For "
        "any labelling, list the tests in this order, each with the label of its own point. The "
        "first test that a point passes is its own, and the class holds every such list."
    )
    examples = ("k-dnf n=n k=k", "decision-lists n=n k=k where n <= 3")


class EveryTerm(ByTrait):
    name, trait, side = "vc/every-term", "term_width", "lower"
    value = "binomial(n, min(t, ceil(n/2)))"
    reason = "Each point has a term that holds there, and at no other point."
    argument = (
        "Take all the points with one fixed number of ones, the smaller of {t} and half of {n} "
        "rounded up. There are {value} of them. The 'and' of a point's ones holds there and at no "
        "other. So the 'or' of these terms, over any chosen points, is true at just those points. "
        "Its negation is an 'and' of clauses, and is false at just those points."
    )
    examples = ("decision-trees n=n depth=k", "k-cnf n=n k=k", "k-dnf n=n k=k")


class EveryTable(ByTrait):
    name, trait, side = "vc/every-table", "table_width", "lower"
    value = "2^t"
    reason = "A hypothesis can label each setting of some attributes separately."
    argument = (
        "Let the first {t} attributes take all their {value} settings, and keep any others at 0. "
        "A hypothesis can test all of those attributes, and so give each point its own label."
    )
    examples = ("conjunctions n=n", "boolean-functions n=n", "decision-trees n=n depth=k")
