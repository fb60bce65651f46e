import shlex
from fractions import Fraction
from math import isfinite
from typing import Annotated, Any, ClassVar

from pydantic import Field

from workbench.algebra.terms import number
from workbench.commands.simulate import Simulation, run_experiment
from workbench.document.model import Block, Code, Paragraph
from workbench.document.prose import say
from workbench.errors import InputError, TimeUp
from workbench.experiments import catalogue
from workbench.experiments.reports import outcome as explain
from workbench.experiments.runner import Runner
from workbench.experiments.settings import read_settings
from workbench.experiments.verdicts import Check, Verdict
from workbench.sheets import answers
from workbench.sheets.posing.classes import MayHaveClass
from workbench.sheets.posing.python import assigned
from workbench.sheets.problem import Draw, Line, Number, Posed


class Experiment(MayHaveClass):
    """Set a prediction against an experiment."""

    experiment: Line
    seed: Annotated[int, Field(ge=0), Number] = 0

    room: ClassVar[int] = 6

    def uses(self, name: str) -> bool:
        settings = catalogue.find(self.experiment)[1].settings
        return any(each.name == name for each in settings) or super().uses(name)

    def with_class(self, draw: Draw) -> "Experiment":
        """The problem with the experiment's usual class, if it needs one and was given none."""
        name, experiment = catalogue.find(self.experiment)
        if self.class_ and experiment.usual_class is None:
            raise InputError(f"The experiment {name} takes no class.")
        if self.class_ or not experiment.usual_class or "H" in draw.values:
            return self
        kept = [w for w in experiment.usual_class.split() if w.partition("=")[0] not in draw.values]
        return self.model_copy(update={"class_": " ".join(kept)})

    def vet(self, draw: Draw) -> None:
        name, experiment = catalogue.find(self.experiment)
        read_settings(name, experiment.settings, self.with_class(draw).other_values(draw))

    def run(self, draw: Draw) -> Simulation:
        name, experiment = catalogue.find(self.experiment)
        objects: dict[str, Any] = dict.fromkeys(experiment.accepts)
        if experiment.usual_class is not None:
            objects["hypotheses"] = self.read_class(draw) if self.class_ else None
        if experiment.needs_dimension and self.class_:
            objects["dimension"] = draw.engines.dimension(objects["hypotheses"])
        runner = Runner(self.seed, None, draw.engines.deadline())
        return run_experiment(name, self.other_values(draw), runner, **objects)

    def pose(self, draw: Draw) -> Posed:
        problem = self.with_class(draw)
        result = problem.run(draw)
        outcome = result.outcome
        if not outcome.checks:
            raise TimeUp(outcome.measured.get("reason", "nothing was measured"))
        if outcome.verdict is Verdict.INCONCLUSIVE:
            raise TimeUp("the experiment was inconclusive, so it needs more trials")
        headline = outcome.checks[0]
        found = Verdict.VIOLATED if outcome.verdict is Verdict.VIOLATED else Verdict.CONSISTENT
        cannot_fail = outcome.verdict is Verdict.VACUOUS and headline.method == "binomial"
        return Posed(
            result.experiment.title,
            "Read the prediction below. What do you expect an experiment to show, and what "
            "result would count against the prediction? Then run it, and explain any difference.",
            "A bound may be far from the truth and still be right. Would a measurement "
            "contradict it by being too high, or too low?",
            (
                Paragraph(_refutation(headline)),
                *explain.measurement_blocks(outcome),
                explain.verdict_block(outcome),
            ),
            (
                answers.choice("Verdict", ("consistent", "violated"), str(found)),
                _observed(headline),
            ),
            problem.call(
                "simulate", draw, result.name, **problem.other_values(draw), seed=self.seed
            ),
            given=(
                *explain.prediction_blocks(outcome, result.experiment.kind),
                *_control(result),
                Paragraph(("To run it: ", Code(self.command(result.name, assigned(draw.values))))),
            ),
            flaw="the bound is vacuous" if cannot_fail else "",
            support=(answers.written("explanation"),),
        )

    def command(self, name: str, settings: list[str]) -> str:
        options = [word for clause in self.where for word in ("--where", clause)]
        options += ["--inputs", self.inputs] if self.inputs else []
        options += ["--seed", str(self.seed)] if self.seed else []
        words = ["workbench", "simulate", name, *filter(None, [self.class_]), *settings, *options]
        return " ".join(map(_quoted, words))


def _observed(check: Check) -> answers.Answer:
    """The seed is in the question, so a student who runs the experiment sees this number."""
    quantity, shown = f"Observed {check.quantity}", explain.number(check.observed)
    if not isfinite(check.observed):
        return answers.Answer(quantity, shown)
    text = shown.replace(",", "").replace("−", "-")
    return answers.real(quantity, text, number(Fraction(f"{check.observed:.12g}")))


def _quoted(word: str) -> str:
    """Double quotes where they serve, since Windows' cmd.exe knows no others."""
    is_plain = shlex.quote(word) == word or set(word) & set('"$`\\!')
    return shlex.quote(word) if is_plain else f'"{word}"'


def _refutation(check: Check) -> str:
    side = {"<=": "above", ">=": "below", "==": "to one side of"}[check.relation]
    if check.interval is None:
        return f"One result {side} the predicted value would count against the prediction."
    return (
        "A measurement varies by chance. It would count against the prediction only if its whole "
        f"confidence interval lay {side} the predicted value."
    )


def _control(result: Simulation) -> list[Block]:
    changes = (each.meaning for each in result.experiment.settings if each.name == "control")
    return [Paragraph(("One thing is changed. ", say(text))) for text in changes if result.control]
