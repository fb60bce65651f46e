from typing import ClassVar

from workbench.document.model import Heading
from workbench.errors import InputError, TimeUp
from workbench.kernels.deciding import Decision, decide
from workbench.kernels.reading import read_kernel, takes_value
from workbench.kernels.wording.kernels import answer_blocks, question_blocks
from workbench.marking.judges.proofs import NotAKernel
from workbench.notation.tree import INFINITY, Number
from workbench.sheets import answers
from workbench.sheets.posing.python import calling
from workbench.sheets.problem import Draw, Formula, Formulas, OutOfRange, Posed, Problem


class Kernel(Problem):
    """Decide whether a function is a kernel, or find its shortest feature map."""

    formula: Formula
    where: Formulas = ()
    features: bool = False

    room: ClassVar[int] = 10

    def uses(self, name: str) -> bool:
        return name == "dim" or takes_value(self.formula, name)

    def vet(self, draw: Draw) -> None:
        read_kernel(self.formula, draw.values, self.where)

    def pose(self, draw: Draw) -> Posed:
        term, space = read_kernel(self.formula, draw.values, self.where)
        found = draw.engines.once(
            ("kernel", term, space), lambda: decide(term, space, draw.engines.patient())
        )
        if not (found.proof or found.refutation):
            raise TimeUp("the function was neither proved to be a kernel nor refuted")
        prompt = (
            "Is the function below a kernel? If it is, give a feature map or build it from known "
            "kernels. If it is not, give points whose Gram matrix shows that."
        )
        hint = "Sums and products of kernels are kernels. To refute, try one point, and then two."
        if self.features:
            prompt = "Find a shortest feature map of the kernel below, and count its features."
            hint = "Multiply it out, and split each term into a part in x and the same part in z."
        return Posed(
            "A feature map" if self.features else "Is it a kernel?",
            prompt,
            hint,
            tuple(block for block in answer_blocks(found) if not isinstance(block, Heading)),
            (_count(found) if self.features else answers.yes_or_no("A kernel", bool(found.proof)),),
            calling("kernel", self.formula, **draw.values, where=list(self.where)),
            given=tuple(question_blocks(found)),
            support=(answers.written("proof", None if found.proof else NotAKernel(term, space)),),
        )


def _count(found: Decision) -> answers.Answer:
    if not found.proof:
        raise OutOfRange("The function is not a kernel, so it has no features to ask for.")
    count = found.count and found.count.conclusion.features
    if count == INFINITY or isinstance(count, Number):
        size = int(count.value) if isinstance(count, Number) else float("inf")
        return answers.whole_or_infinite("Features", size)
    raise InputError("The number of features is not one known number. Give dim and each parameter.")
