"""The size of the code that a proof rests on. Run: python benchmarks/trusted.py

It counts the lines of each top-level definition that the kernel or a rule's check can reach by
name. A class counts whole, but for the methods that only explain it or give its test instances.
"""

import ast
from collections import Counter
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from workbench.proof.registry import all_rules

NOT_CHECKS = {"instances", "explain", "show", "describe", "line", "examples", "reason", "argument"}
PARTS = {
    "proof": "The kernel, `proof/`",
    "rules": "The rules' checks",
    "shared": "What each topic's rules share, such as a formula's shape or the elementary prover",
    "notation": "`notation/` and `classes/`, which say what the question means",
    "algebra": "`algebra/` and `solver/`",
}
SAME_PART = {"classes": "notation", "solver": "algebra"}


def defined(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    targets = getattr(node, "targets", None) or [getattr(node, "target", ast.Pass())]
    return {part.id for each in targets for part in ast.walk(each) if isinstance(part, ast.Name)}


@cache
def read(module):
    """Its definitions by name, and where each imported name comes from."""
    tree = ast.parse(Path(find_spec(module).origin).read_bytes())
    imports = {
        alias.asname or alias.name: (node.module, alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("workbench")
        for alias in node.names
    }
    return {name: node for node in tree.body for name in defined(node)}, imports


def lines_of(node):
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return set(range(first, node.end_lineno + 1))


def reached(roots):
    """The lines of each module that these definitions can reach."""
    lines, waiting, seen = {}, list(roots), set()
    while waiting:
        if (place := waiting.pop()) in seen:
            continue
        seen.add(place)
        module, name = place
        own, imports = read(module)
        if name not in own:
            waiting += [imports[name]] if name in imports else []
            continue
        node = own[name]
        members = node.body if isinstance(node, ast.ClassDef) else []
        left_out = [each for each in members if set() < defined(each) <= NOT_CHECKS]
        lines.setdefault(module, set()).update(lines_of(node).difference(*map(lines_of, left_out)))
        for part in set(ast.walk(node)).difference(*map(ast.walk, left_out)):
            if isinstance(part, ast.Name):
                waiting.append((module, part.id))
            elif isinstance(part, ast.Attribute) and getattr(part.value, "id", "") in imports:
                package, inner = imports[part.value.id]
                if find_spec(package).submodule_search_locations and inner not in read(package)[0]:
                    waiting.append((f"{package}.{inner}", part.attr))
    return lines


def part_of(module):
    _, folder, *inner = module.split(".")
    folder = SAME_PART.get(folder, folder)
    return "rules" if "rules" in inner and folder != "notation" else folder


def main():
    rules = [(rule.__module__, rule.__name__) for rule in all_rules().values()]
    sizes = Counter()
    for module, lines in reached([*rules, ("workbench.proof.certificates", "replay")]).items():
        text = Path(find_spec(module).origin).read_text(encoding="utf-8").splitlines()
        part = part_of(module)
        sizes[part if part in PARTS else "shared"] += sum(bool(text[n - 1]) for n in lines)
    print(f"{len(rules)} rules.\n\n| Part | Lines |\n| --- | ---: |")
    for part, title in PARTS.items():
        print(f"| {title} | {sizes[part]:,} |")
    print(f"| All | {sizes.total():,} |")


if __name__ == "__main__":
    main()
