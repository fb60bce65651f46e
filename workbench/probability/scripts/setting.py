"""What a written proof assumes, with what is read into its letters."""

from collections.abc import Iterator, Mapping, Sequence

from workbench.deadline import Deadline
from workbench.inequalities.implication.facts import as_stated, domain_facts, given_in
from workbench.inequalities.proving.deciding import is_empty
from workbench.inequalities.proving.reading import counts_in
from workbench.notation.indices import families
from workbench.notation.printing import to_text
from workbench.notation.symbols import DOMAINS, FROM_ONE, FROM_ZERO, Domain, symbols
from workbench.notation.tree import (
    INFINITY,
    Binder,
    Formula,
    Indexed,
    Name,
    Node,
    Random,
    conjuncts,
    joined,
    names,
    walk,
)
from workbench.notation.words import shortened
from workbench.probability.abstraction import is_defined
from workbench.probability.assumptions import (
    require_declared,
    require_possible,
)
from workbench.probability.declarations import random_names
from workbench.probability.faults import Fault
from workbench.probability.model import members_of, parameters_of
from workbench.probability.reading import read_model, require_unrestricted
from workbench.probability.scripts.conditions import Setting
from workbench.probability.scripts.lines import Kind, Script
from workbench.proof.holds import Given
from workbench.proof.kernel import require


def setting_of(script: Script, domains: Mapping[str, Domain] | None) -> Setting:
    """Every assumption holds from the first line on."""
    facts = conjuncts(*(line.formula for line in script.of(Kind.ASSUME, Kind.QUOTE, Kind.REQUIRE)))
    claims = [line.formula for line in script.of(Kind.CLAIM, Kind.SHOW)]
    parts = [part for formula in (*facts, *claims) for part in walk(formula)]
    if domains is None:
        ends = {name for p in parts if isinstance(p, Binder) for name in counts_in(p.high)}
        # A family of random variables has a member, although k and d may otherwise be 0.
        counted = () if script.is_plain else (n for n in ends if DOMAINS.get(n) == FROM_ZERO)
        domains = DOMAINS | dict.fromkeys(counted, FROM_ONE)
    own = {*families(*facts, *claims), *random_names(script.declarations)}
    laws = parameters_of(script.declarations)
    used = dict.fromkeys(n for node in (*facts, *claims, *laws) for n in symbols(node))
    places = {n for part in parts if isinstance(part, Indexed) for n in symbols(part)} - own
    own |= {part.index for part in parts if isinstance(part, Binder)} & places
    general = _general_letters(script)
    own |= general | {n for m in members_of(script.declarations) for n in names(m)}
    usual = {n: as_stated(n, domains[n], facts) for n in used if n in domains and n not in own}
    whole = {name for line in script.of(Kind.WHOLE) for name in symbols(line.formula)}
    if other := whole & {*families(*facts, *claims), *random_names(script.declarations)}:
        raise Fault(
            f"whole is for plain letters, and {min(other)} is random or a family. "
            "Assume instead that it equals its floor.",
            is_defined(Name(min(other))),
        )
    given = given_in(usual).adding(*facts, whole=frozenset(whole))
    setting: Setting
    if not script.is_plain:
        setting = read_model(script.declarations, given, claims, script.functions, general)
    elif chance := next((part for part in parts if isinstance(part, Random)), None):
        advice = "Declare its variables, as in: random X"
        raise Fault(f"{shortened(to_text(chance))} is about chance. {advice}", chance)
    else:
        tops = [part.high for part in parts if isinstance(part, Binder)]
        counts = sorted({n for end in tops for n in counts_in(end)} & set(used) - given.whole)
        given = given.adding(
            *_numbered(script, parts, set(used) - set(counts) - given.whole, facts)
        )
        at_least = (f for n in counts for f in domain_facts(n, as_stated(n, FROM_ZERO, facts)))
        setting = given.adding(*at_least, whole=frozenset({*counts, *places} & set(used)))
    return setting


def _general_letters(script: Script) -> set[str]:
    """Those that an assumption about random variables is "for all" of, whatever they often mean."""
    assumed = script.of(Kind.ASSUME, Kind.QUOTE, Kind.REQUIRE)
    general = {span.index for line in assumed if line.is_general for span in line.spans}
    for line in assumed:
        require_unrestricted([line.formula], general - {span.index for span in line.spans})
    return general


def _numbered(
    script: Script, parts: Sequence[Node], letters: set[str], facts: Sequence[Formula]
) -> Iterator[Formula]:
    """After an assumption "for all h", a member with another letter is one of those members."""
    for line in script.of(Kind.ASSUME):
        for span in (each for each in line.spans if each.high == INFINITY):
            members = (
                p for p in parts if isinstance(p, Indexed) and p.stem in families(line.formula)
            )
            places = {i.name for member in members for i in member.indices if isinstance(i, Name)}
            usual = FROM_ZERO if span.is_typed else FROM_ONE
            for name in sorted(places & letters):
                yield from domain_facts(name, as_stated(name, usual, facts))


def require_sense(script: Script, setting: Setting, deadline: Deadline) -> None:
    contradiction = "The assumptions contradict one another, so anything would follow."
    if isinstance(setting, Given):
        require(not is_empty(setting, deadline), contradiction)
        return
    claims = joined("and", (line.formula for line in script.of(Kind.CLAIM, Kind.SHOW)))
    require_declared(setting, conjuncts(claims))
    require_possible(setting, claims, contradiction, deadline)
