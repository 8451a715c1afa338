"""Throw-away fleets for tests, the demo and benchmarks. tests/fleet/README.md shows how to use them."""

from .base import CommandFailed, Fleet, expand, wait_until
from .case import EVERYTHING, FleetTest, main, slow, usually_on
from .loopback import LoopbackFleet
from .namespaces import NamespaceFleet, missing_for_namespaces
from .slurm import Job, SlurmFleet, slurm_conf

__all__ = [
    "CommandFailed", "EVERYTHING", "Fleet", "FleetTest", "Job", "LoopbackFleet", "NamespaceFleet",
    "SlurmFleet", "expand", "main", "missing_for_namespaces", "slow", "slurm_conf", "usually_on",
    "wait_until",
]
