"""A kernel as books write it, respelt in x and z."""

import re

from workbench.errors import InputError

_ARGUMENT = r"\s*(?:\\[a-z]+\{)?([a-z]['′’]?)\}?\s*"  # x, x' or \mathbf{x}
_HEAD = re.compile(rf"^\s*\$?\s*[A-Za-zκ]\w*\s*\({_ARGUMENT},{_ARGUMENT}\)\s*:?=(?!=)")
_PRIMED = re.compile(r"(?<![A-Za-z])x(_?\w)?['′’]")
_INPUT = r"\s*\w['′’]?\s*"
_KERNEL_NAME = re.compile(rf"(?<![A-Za-z_\\])([Kk])_?(\d*)(?=\((?:{_INPUT}|\w\({_INPUT}\)),)")
_FUNCTION_NAME = re.compile(rf"(?<![A-Za-z_\\])[fgh](?=\({_INPUT}\))")


def without_head(text: str) -> str:
    """Without any K(x, z) = before it."""
    return _HEAD.sub("$" * ("$" in text), text)


def _with_subscripts(text: str) -> str:
    """K1(x, z) and f(x), which have no formula, become the table entries K1_(x, z) and f_(x)."""
    return _FUNCTION_NAME.sub(r"\g<0>_", _KERNEL_NAME.sub(r"\1\2_", text))


def in_x_and_z(text: str, typed: str) -> str:
    """The text, with the names that the `typed` kernel has for its two inputs changed."""
    head = _HEAD.match(typed)
    letters = "".join(own[0] for own in head.groups()) if head else "xyz"
    text, typed = _spaced(_with_subscripts(text), letters), _spaced(typed, letters)
    if head:
        first, second = head.groups()
    else:  # Beside y or z, x' is a transpose.
        first, second = "x", next((own for own in "zy" if _letter(own).search(typed)), "x'")
    for own in {*"xz"} - {first, second}:
        if _letter(own).search(without_head(typed)):
            raise InputError(f"{own} is kept for an input. Give the parameter another letter.")
    if first[1:] or first == second:
        raise InputError("A kernel has two different inputs, as in K(x, z) = x·z.")
    if second[1:]:
        return _PRIMED.sub(r"z\1", text)
    names = {first: "x", second: "z"}
    return _letter(first + second).sub(lambda found: names[found[0]], text)


def _spaced(text: str, letters: str) -> str:
    """xz is the product of the inputs, and not a parameter with that name."""
    return re.sub(rf"(?<![A-Za-z_\\])([{letters}])(?=[{letters}](?![A-Za-z]))", r"\1 ", text)


def _letter(letters: str) -> re.Pattern[str]:
    """One that stands alone, or after the T of x^Ty."""
    return re.compile(rf"(?:(?<![A-Za-z_\\])|(?<=\^T))[{letters}](?![A-Za-z])")
