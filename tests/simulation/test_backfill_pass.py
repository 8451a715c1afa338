"""Compares one backfill pass over a seeded random queue with real slurmctld's."""

import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import real_run  # noqa: F401 (puts the fleet's harness on the path)
from harness.base import expand
from harness.trees import required_release

REPOSITORY = Path(__file__).resolve().parents[2]
CONFC = os.environ.get("CONFC", str(REPOSITORY / "build" / "confc"))
ORACLE = REPOSITORY / "tests" / "oracle" / "slurm-oracle"
SEEDS = range(1, 13)
LEAST_AGREEMENT = 0.95


def scenario(seed: int) -> tuple[str, list[str]]:
    """Even seeds take whole nodes, and odd ones cores."""
    rng = random.Random(seed)
    conf = ("ClusterName=c\nSlurmctldHost=h\nSelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n"
            "NodeName=n[01-10] CPUs=4\nPartitionName=p Nodes=ALL Default=YES\n")
    whole = [f"-N{nodes} --exclusive" for nodes in (1, 1, 2, 2, 3, 4, 6, 9)]
    cores = ["-n1", "-n2", "-N1 -n3", "-N2 -n4", "-n7", "-N3 -n12", "-N6 -n24", "-n34"]
    limits = rng.sample(range(10, 400, 7), 14)
    return conf, [f"{rng.choice(cores if seed % 2 else whole)} -t {limit}" for limit in limits]


def answer(*argv: object) -> list[dict]:
    return json.loads(subprocess.run(list(map(str, argv)), check=True, stdout=subprocess.PIPE).stdout)["jobs"]


def compare(seed: int, release: str) -> list[tuple[bool, bool]]:
    """For each job, whether the two agree, and whether the simulation backfilled it."""
    conf, jobs = scenario(seed)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "slurm.conf").write_text(conf)
        Path(folder, "jobs").write_text("\n".join(jobs))
        real = answer(ORACLE, "place", folder, f"{folder}/jobs", "--backfill")
        ours = answer(CONFC, "simulate", folder, "--jobs", f"{folder}/jobs", "--at", 0, "--format", "json",
                      "--slurm-version", release)
    results = []
    for line, real_job, our_job in zip(jobs, real, ours, strict=True):
        nodes = [node["name"] for node in real_job.get("nodes", [])]
        results.append((nodes == expand(our_job["nodes"] or ""), our_job["backfilled"]))
        if not results[-1][0]:
            print(f"seed {seed}, job {our_job['job']} ({line}): Slurm has {nodes}, we {our_job['nodes']}")
    return results


def main() -> int:
    release = required_release()
    seeds = SEEDS if os.environ.get("CONFC_ALL") == "1" else SEEDS[:2]
    with ThreadPoolExecutor(2) as pool:
        results = [job for jobs in pool.map(lambda seed: compare(seed, release), seeds) for job in jobs]
    agreed, backfilled = map(sum, zip(*results))
    print(f"{agreed} of {len(results)} jobs agree; backfill started {backfilled}")
    return 0 if agreed >= LEAST_AGREEMENT * len(results) and backfilled > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
