"""Older certificates, rewritten as the steps of today's. Nothing here is trusted."""

from collections.abc import Mapping
from typing import Any

from workbench.errors import InputError
from workbench.proof import certificates
from workbench.proof.kernel import Rejected, require

FORMAT = "workbench-vc-certificate"  # of version 1
# These rules take their bound as evidence. The others work it out.
EXHAUSTIVE = (
    "orders",
    "angles",
    "incidences",
    "normals",
    "orientations",
    "sorted-points",
    "finite-search",
)
# One rule now serves both for one size and for every size.
RENAMED = {
    "littlestone/halving-at-every-size": "littlestone/halving",
    "littlestone/shattered-at-every-size": "littlestone/shattered",
}


def migrated(data: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    if data.get("format") == FORMAT:
        return _from_version1(data, name)
    if isinstance(steps := data.get("steps"), list):
        return {**data, "steps": list(map(_renamed, steps))}
    return data


def _renamed(step: Any) -> Any:
    match step:
        case {"rule": str(rule)} if rule in RENAMED:
            return step | {"rule": RENAMED[rule]}
    return step


def _from_version1(data: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    if data.get("version") != 1:
        raise InputError(f"{name} is in the format of version 1, but gives another version.")
    require("lower" in data and "upper" in data, "It states no bounds.")
    cls = {"cls": data.get("class")}
    witness = {"points": data.get("points"), "hypotheses": data.get("hypotheses")}
    steps = [("labellings/realised", cls | {"witness": witness}), ("vc/witness", {"labellings": 0})]
    for method in data.get("construction"), data.get("upper_bound"):
        match method:
            case {"method": str(rule), "value": value, "details": dict(details)}:
                steps.append(
                    (f"vc/{rule}", details | cls | ({"value": value} if rule in EXHAUSTIVE else {}))
                )
            case _ if method is not None:
                raise Rejected("A method needs a name, a value and details.")
    steps.append(("capacity/between", {"parts": list(range(1, len(steps)))}))
    return {
        "format": certificates.FORMAT,
        "version": 2,
        "lower": data["lower"],
        "upper": data["upper"],
        "steps": [{"rule": rule, "evidence": evidence} for rule, evidence in steps],
    }
