"""XML, written as nested calls."""

from xml.etree.ElementTree import Element, indent, tostring


def node(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """An attribute that is one of Python's keywords ends in an underscore."""
    element = Element(tag, {name.rstrip("_"): value for name, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str)) or None
    element.extend(part for part in content if isinstance(part, Element))
    return element


def fields(**values: object) -> list[Element]:
    """An element for each name, which holds its value."""
    return [node(tag, str(value)) for tag, value in values.items()]


def xml_bytes(root: Element) -> bytes:
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)
