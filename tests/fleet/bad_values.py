"""Plausible mistakes for each key in schemas/keys that names a program, path, plugin, port or size."""

import re
from typing import Iterator, NamedTuple

import yaml

from harness.base import REPOSITORY

SCOPES = "slurm", "node", "partition", "cgroup"
# What each host has under /opt/site, with its mode. There is no /opt/site/missing.
SITE_FILES = {
    "fails": ("#!/bin/sh\nexit 1\n", "755"),
    "no-x-bit": ("#!/bin/sh\n", "644"),
    "no-interpreter": ("#!/usr/bin/python2.4\n", "755"),
    "for-root": ("#!/bin/sh\n", "700"),
}
# Strings to Slurm's parser, which hold a path all the same.
PATHS_AMONG_OPTIONS = {
    "AuthInfo": ["socket=/run/munge/munge.sock"],
    "AuthAltParameters": ["jwt_key=/opt/site/missing"],
    "JobCompLoc": ["/opt/site/missing/jobs.log"],
    "BcastParameters": ["DestDir=/opt/site/missing"],
    "InteractiveStepOptions": ['"--pty /opt/site/missing"'],
}
SIZES_WITHOUT_UNIT = ["MaxArraySize", "MaxJobCount", "MaxNodeCount", "MaxStepCount", "MaxTasksPerNode",
                      "VSizeFactor"]


class Key(NamedTuple):
    scope: str
    name: str
    values: list[str]


def covers(releases: object, release: str) -> bool:
    """Reads ranges such as "..22.05 23.11..24.05"."""
    for each in str(releases).split():
        first, _, last = each.partition("..") if ".." in each else (each, "", each)
        if each == "all" or (each != "none" and first <= release <= (last or release)):
            return True
    return False


def plugins(key: dict, release: str) -> list[str]:
    """Every other one that the release ships, for which the fleet mostly lacks a library, device or file."""
    names = []
    for value in key["values"]:
        if isinstance(value, str):
            name, _, releases = value.partition(" ")
        else:
            name, releases = value["name"], value.get("releases")
        if covers(releases or "all", release) and name != "none":
            names.append(name if key["kind"] == "mpi" else f"{key['kind']}/{name}")
    return names + [f"{key['kind']}/site"]


def values_for(name: str, key: dict, release: str) -> list[str]:
    if key.get("type") in ("plugin", "plugins"):
        return plugins(key, release)
    if key.get("type") == "path" and re.search("Prog|Prolog|Epilog|Script", name):
        return [f"/opt/site/{file}" for file in [*SITE_FILES, "missing"]]
    if key.get("type") == "path":
        return ["/opt/site/missing/slurm", "/opt/site", "/opt/site/fails", "/proc/slurm"]
    if name.endswith("PortRange"):
        return ["1-20", "22-23", "6817-6822"]
    if name.endswith("Port"):
        return ["22", "80", "6817", "6818", "7000"]
    if key.get("unit") in ("MB", "KB") or name in SIZES_WITHOUT_UNIT:
        return ["1", "2", "4000000"]
    return PATHS_AMONG_OPTIONS.get(name, [])


def keys_of(release: str) -> Iterator[Key]:
    for file in sorted((REPOSITORY / "schemas/keys").glob("*.yaml")):
        for scope, keys in yaml.load(file.read_text(), yaml.BaseLoader).items():
            for name, key in keys.items() if scope in SCOPES else ():
                retired = any(covers(key.get(field, "none"), release) for field in ("ignored", "refused"))
                if covers(key.get("releases", "all"), release) and not retired and "alias_of" not in key:
                    if values := values_for(name, key, release):
                        yield Key(scope, name, values)
