"""Points, labellings and hypotheses. Each is tested, so any valid one is as good as the key's."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.capacity.labellings.evaluation import in_domain, labeller
from workbench.capacity.labellings.shattering import census, searchable, separate
from workbench.classes.bitmasks import mask_of, members
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import FiniteClass, Hypothesis, HypothesisClass, Point
from workbench.classes.points import coordinate, parse_labels, parse_points
from workbench.classes.table import TableClass
from workbench.classes.wording import labels_text, point_text
from workbench.deadline import Deadline
from workbench.document.prose import plural
from workbench.errors import InputError
from workbench.marking.judges.outcome import Outcome
from workbench.notation.values import pairs
from workbench.notation.words import shortened
from workbench.proof.kernel import Rejected

NONE = re.compile(r"(?i)(none|n/?a|there is none|no list|impossible)\.?")
_LOGIC = {
    r"[_${}]|\\(?:left|right)": "",
    r"\\(?:neg|lnot)|[¬~!]|\bnot\b": " not ",
    r"\\(?:wedge|land)|∧|&+|\^|/\\": " and ",
    r"\\(?:vee|lor)|∨|\|+": " or ",
    r"[,;]?\s*\b(?:else|otherwise)\b|[,;]?\s*\bel(?=if)": " else ",
    r"^h(?:\(x\))?\s*=|\.$": "",
}


@dataclass(frozen=True)
class Points:
    """A set of `size` points with this many labellings. With 2^size, they are shattered."""

    cls: HypothesisClass
    size: int
    labellings: int

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        points = tuple(dict.fromkeys(parse_points(text, len(self.cls.inputs))))
        if len(points) != self.size:
            comment = f"It has {plural(len(points), 'different point')}, and needs {self.size}."
            return Outcome(False, comment, "wrong-size")
        for point in points:
            if not in_domain(finite_view(self.cls) or self.cls, point):
                return Outcome(False, (point_text(point), " is not in the domain."), "outside")
        found = census(searchable(self.cls, points, self.size, deadline), points, deadline)
        count = len(found.witness.hypotheses)
        if count == self.labellings:
            return Outcome(True)
        if count + found.undecided >= self.labellings:
            return Outcome(None, "Some labellings of these points were not decided.")
        if self.labellings == 2**self.size and found.missing:
            labels = labels_text(found.missing[0], self.size)
            fault = "They are not shattered: no hypothesis gives them the labels ", labels, "."
            return Outcome(False, fault, "not-shattered")
        return Outcome(False, "Other points have more labellings than these.", "not-the-most")


@dataclass(frozen=True)
class MissingLabelling:
    """A labelling that no hypothesis gives, or "none" if the points are shattered."""

    cls: HypothesisClass
    points: tuple[Point, ...]
    shattered: bool

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        if NONE.fullmatch(text):
            return Outcome(self.shattered)
        found = separate(self.cls, self.points, parse_labels(text), deadline)
        if found.hypothesis is not None:
            return Outcome(False, "Some hypothesis does give these labels.", "realised")
        return Outcome(True if found.conflict else None)


@dataclass(frozen=True)
class Fits:
    """A hypothesis of the class that gives the points their labels."""

    cls: HypothesisClass
    points: tuple[Point, ...]
    labels: tuple[bool, ...]
    exists: bool = True
    names: Sequence[str] = ()  # what the question calls the class's inputs
    is_proof: bool = False  # "none" is then only a claim, which a person must see argued

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        if NONE.fullmatch(text):
            if self.exists:
                return Outcome(False, "Some hypothesis does give these labels.", "realised")
            return Outcome(None if self.is_proof else True)
        try:
            given = labeller(self.cls, self.points)(self.read(text))
        except Rejected as fault:
            raise InputError(str(fault)) from None
        wanted = mask_of(self.labels)
        if given == wanted:
            return Outcome(True)
        point = point_text(self.points[members(given ^ wanted)[0]])
        return Outcome(False, ("It gives the wrong label to ", point, "."), "mislabels")

    def read(self, text: str) -> Hypothesis:
        if isinstance(self.cls, TableClass):
            return text
        if isinstance(self.cls, FiniteClass):
            return _logic(text, dict(zip(self.names, self.cls.inputs, strict=False)))
        words = re.sub(r"\sand\s|\n", ", ", text.removesuffix("."))
        return {name: coordinate(value, name) for name, value in pairs([words]).items()}


@dataclass(frozen=True)
class Conjunction:
    """These literals, in any order. Literal i is attribute i, and n + i is its negation."""

    names: tuple[str, ...]
    literals: frozenset[int]

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        n = len(self.names)
        plain = _logic(text, {name: f"x{i + 1}" for i, name in enumerate(self.names)})
        if re.search(r"not \((?! ?x\d+ ?\))", plain):
            raise InputError(f"{shortened(text)} negates more than one attribute at once.")
        known = {f"{'not ' * (i >= n)}x{i % n + 1}": i for i in range(2 * n)}
        parts = re.split(r"\s*(?:,|\band\b)\s*", re.sub("[()]", "", plain).strip())
        if parts == ["false"]:
            return Outcome(any(i + n in self.literals for i in self.literals))
        for part in (parts := [] if parts == ["true"] else [" ".join(p.split()) for p in parts]):
            if part not in known:
                raise InputError(f"{shortened(part)} is not an attribute or its negation.")
        given = {known[part] for part in parts}
        if given > self.literals:
            return Outcome(False, "It keeps a literal that an example rules out.", "literal-kept")
        if given < self.literals:
            return Outcome(False, "It drops a literal that no example rules out.", "literal-lost")
        return Outcome(given == self.literals)


def _logic(text: str, inputs: dict[str, str]) -> str:
    """A Boolean hypothesis as the classes write it: if x1 and not x2 then 1 else 0."""

    def plain(words: str) -> str:
        return unicodedata.normalize("NFKC", words).casefold().replace("_", "")

    text, own = plain(text), {plain(name): letter for name, letter in inputs.items()}
    for pattern, meaning in _LOGIC.items():
        text = re.sub(pattern, meaning, text)
    if own:
        named = "|".join(map(re.escape, sorted(own, key=len, reverse=True)))
        text = re.sub(rf"(?<!\w)({named})(?!\w)", lambda name: own[name[0]], text)
    return " ".join(text.split())
