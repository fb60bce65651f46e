"""Rules whose words are the same at every use."""

from dataclasses import dataclass
from typing import Any, ClassVar

from workbench.document.model import Block, Paragraph, Strong, Text
from workbench.document.prose import say
from workbench.proof.kernel import Basis, Rule, S


@dataclass(frozen=True)
class Reasoned(Rule[S]):
    """A rule whose reason depends on its evidence overrides `explain` instead."""

    reason: ClassVar[str]

    def explain(self, conclusion: Any) -> Text:
        return self.reason


@dataclass(frozen=True)
class Lemma(Reasoned[S]):
    """Its reason stands beside a line of algebra, and heads its `argument`, a `say` template."""

    basis = Basis.DEFINITION
    argument: ClassVar[str] = ""

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        title = Strong(f"{self.reason[0].upper()}{self.reason[1:]}.")
        return (Paragraph((title, " ", say(self.argument))),) if self.argument else ()
