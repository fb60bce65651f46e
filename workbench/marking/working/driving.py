"""Moves that write the next line for the user. The checker judges those lines like any others."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from workbench.algebra.numbers.rounding import Rounding
from workbench.algebra.terms import depends
from workbench.bounds.problem import Problem, listed
from workbench.bounds.solution import solve_problem
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.rearranging import moves
from workbench.inequalities.rearranging.isolation import isolate, rearrangements
from workbench.inequalities.rearranging.lemmas import LEMMAS
from workbench.inequalities.rearranging.rules.steps import Link, Step
from workbench.marking.working.inclusion import decide
from workbench.marking.working.judgement import Remark, Verdict
from workbench.marking.working.reading import Statement, comparisons
from workbench.marking.working.state import Working
from workbench.notation import tree
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Name, Number, Term, walk
from workbench.notation.values import catalogue_key


def take_logs(working: Working, function: str, deadline: Deadline) -> Working:
    step = moves.take_logs(_claim(working), working.setting.for_moves, function)
    return _taking(working, [step], deadline)


def apply_lemma(working: Working, name: str, deadline: Deadline) -> Working:
    name = next((known for known in LEMMAS if catalogue_key(known) == catalogue_key(name)), name)
    step = moves.apply_lemma(_claim(working), name, working.setting.for_moves, _link(working))
    return _taking(working, [step], deadline)


def substitute(working: Working, values: dict[str, Term], deadline: Deadline) -> Working:
    """Define the symbols and put them in. With none, put in the values that are known."""
    claim = _claim(working)
    if not values:
        values = {n: v for n, v in working.setting.values.items() if depends(claim, n)}
        if not values:
            raise InputError("No symbol of this line has a value. Give one, as in H=3^n.")
    step = moves.substitute(claim, values)
    for name, value in values.items():
        if working.setting.values.get(name) != value:
            working.setting.let(name, value)  # refuses a second value, which `add` would judge
            working = working.add(Statement(Comparison("==", Name(name), value), "let"), deadline)
    return _taking(working, [step], deadline)


def solve_for(working: Working, name: str | None, deadline: Deadline) -> Working:
    name = name or _focus(working)
    working.setting.require_known(Name(name))
    while not depends(_claim(working), name):
        values = working.setting.values
        holding = [
            n for n in symbols(_claim(working)) if depends(working.setting.ground(Name(n)), name)
        ]
        if not holding:
            raise InputError(f"{name} does not occur in {to_text(_claim(working))}.")
        working = substitute(working, {n: values[n] for n in holding}, deadline)
    options = list(rearrangements(_claim(working), name, working.setting.for_moves))
    # Of two branches, "from here on" is the one that a sample size needs.
    options.sort(key=lambda option: not option.formula or option.formula.relation in ("<", "<="))
    if not options[0].steps:
        why = (
            "already stands alone" if options[0].formula else "cannot be isolated: no move applies"
        )
        raise InputError(f"{name} {why}.")
    # A condition on the symbol itself could assume the answer away, so it is a last resort.
    for option, spared in product(options, (name, None)):
        result = _taking(working, option.steps, deadline, spared)
        if result.lines[-1].verdict is not Verdict.WRONG:
            break
    return result


def evaluate(working: Working, deadline: Deadline) -> Working:
    """The number, once every symbol but one has a value."""
    setting = working.setting
    unknown, *others = setting.free
    if others:
        raise InputError(f"{listed(setting.free)} have no value. Give all but one of them one.")
    where = tuple(clause for clause in map(setting.ground, setting.assumptions) if symbols(clause))
    problem = Problem(setting.ground(_claim(working)), {}, unknown, setting.domains, where=where)
    solution = solve_problem(problem, deadline)
    if solution.value is None or solution.relation not in (">=", "<="):
        raise InputError(
            f"No one number limits {unknown} here: `workbench solve` gives the details."
        )
    relation = solution.relation[0] if solution.strict else solution.relation
    is_upwards = (solution.relation == ">=") != setting.forwards
    number = replace(
        solution.value, rounding=Rounding.UP if is_upwards else Rounding.DOWN
    ).rounded()
    return working.write(f"{unknown} {relation} {number}", deadline, "work out the number")


def hints(working: Working) -> Iterator[Remark]:
    """What to do next, without the line that it leads to."""
    yield (next_move := _next_move(working))
    if next_move.name == "done":
        return
    for name, lemma in LEMMAS.items():
        if _simplifies(working, name):
            fields = {"name": name, "lemma": lemma.statement}
            yield Remark("lemma", "Or apply the lemma {name}: {lemma}.", fields)  # type: ignore[arg-type]


def _simplifies(working: Working, name: str) -> bool:
    """Whether the lemma applies to its own smaller side, with nothing more to assume."""
    claim, pattern = _claim(working), LEMMAS[name].statement.left
    try:
        step = moves.apply_lemma(claim, name, working.setting.for_moves, _link(working))
    except InputError:
        return False
    is_particular = len(list(walk(pattern))) > 2  # ln(x) would match every line
    return (
        is_particular and not step.provided and tree.substitute(pattern, step.terms) in walk(claim)
    )


def _next_move(working: Working) -> Remark:
    claim, setting = _claim(working), working.setting
    if setting.focus is None:
        return Remark(
            "isolate", "Choose the symbol to solve for: {names}.", {"names": listed(setting.free)}
        )
    name = setting.focus
    claim = claim if depends(claim, name) else setting.ground(claim)
    found = isolate(claim, name, setting.for_moves)
    if found.steps:
        step = found.steps[0]
        return Remark("isolate", f"Towards ${name}$ alone: {step.reason}.", step.terms)
    if len(setting.free) == 1 and not isinstance(claim.right, Number):
        sentence = "Put in the values, and work out the number."
        if not found.formula:
            sentence = "No formula gives {name} here. Find the number by search: evaluate."
        return Remark("evaluate", sentence, {"name": Name(name)})
    if not found.formula:
        sentence = "No move isolates {name}. Try a lemma, or give the other symbols values."
        return Remark("lemma", sentence, {"name": Name(name)})
    is_unrounded = isinstance(claim.right, Number) and claim.right.value.denominator > 1
    if is_unrounded and setting.domains[name].whole:
        return Remark(
            "evaluate", "{name} is a whole number, so round the limit.", {"name": Name(name)}
        )
    return Remark("done", "Nothing is left to do: {name} stands alone.", {"name": Name(name)})


def _claim(working: Working) -> Comparison:
    """Of a chain such as a <= b <= c, the last link is the one to work on."""
    return comparisons(working.current)[-1]


def _link(working: Working) -> Link:
    return Link.CONSEQUENCE if working.setting.forwards else Link.SUFFICIENT


def _focus(working: Working) -> str:
    if working.setting.focus is None:
        raise InputError(f"Name the symbol to isolate: {listed(working.setting.free)}.")
    return working.setting.focus


def _taking(
    working: Working, steps: Iterable[Step], deadline: Deadline, spared: str | None = None
) -> Working:
    """A side condition that cannot be proved becomes a line of its own, as an assumption."""
    for step in steps:
        for condition in (c for c in step.provided if spared not in symbols(c)):
            setting = working.setting
            if not decide((), [setting.ground(condition)], setting.context, None, deadline).proved:
                working = working.add(Statement(condition, "assume"), deadline)
        working = working.add(
            Statement(step.statement), deadline, reason=replace(step, provided=())
        )
        if not working.lines[-1].accepted:
            break
    return working
