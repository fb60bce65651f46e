"""The catalogues, for the page's menus."""

from collections.abc import Mapping

from workbench.bounds import catalogue as bounds
from workbench.classes import catalogue as classes
from workbench.deadline import Deadline
from workbench.sheets import catalogue as sheets
from workbench.web.jobs.fields import Fields
from workbench.web.jobs.table import Parts

USUAL_SIZES = {"degree": "2", "dim": "2", "k": "2", "n": "3", "depth": "2", "values": "3,2"}
# Where the usual sizes would only repeat a class that has a name of its own.
OWN_SIZES = {"polygon": "4", "halfspace": "3", "box": "3", "cube": "3", "ball": "3"}
LETTERS = {"dim": "d", "degree": "d", "k": "k", "n": "n"}
GAMES = {
    "monotone-conjunctions n=3": "an and of some of three attributes",
    "conjunctions n=3": "an and of attributes and their negations",
    "disjunctions n=3": "an or of attributes and their negations",
    "parities n=4": "whether an odd number of the chosen attributes are 1",
    "decision-lists n=3 k=1": "a list of tests, of which the first to hold decides",
}


def menus(fields: Fields, deadline: Deadline) -> Parts:
    """Each maps the text that a choice stands for to its summary."""
    yield {
        "classes": {_with_sizes(entry): entry.summary for entry in classes.ENTRIES},
        "families": {_with_letters(entry): entry.summary for entry in classes.ENTRIES},
        "games": GAMES,
        "bounds": bounds.summaries(),
        "sheets": sheets.summaries(),
    }


def _with_letters(entry: classes.Entry) -> str:
    """For every size at once, as far as its sizes can be letters."""
    letters = LETTERS | {"degree": "k"} if len(entry.sizes) > 1 else LETTERS
    return _named(entry, USUAL_SIZES | letters)


def _with_sizes(entry: classes.Entry) -> str:
    own = dict.fromkeys(USUAL_SIZES, OWN_SIZES[entry.name]) if entry.name in OWN_SIZES else None
    return _named(entry, own or USUAL_SIZES)


def _named(entry: classes.Entry, values: Mapping[str, str]) -> str:
    sizes = (f"{size.name}={values[size.name]}" for size in entry.sizes if not size.optional)
    return " ".join([entry.name, *sizes])
