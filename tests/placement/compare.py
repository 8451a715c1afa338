#!/usr/bin/env python3
"""Place seeded scenarios with confc and with a real slurmctld, and report how often they agree.
$CONFC_SLURM names the tree that has it; by default it is this machine's.

Measures, each a share of the jobs that it applies to:
  outcome  the job runs, waits or is rejected, as in Slurm
  reason   a waiting job has Slurm's reason
  limit    a job that a limit rejects has that limit's name in its reason
  terms    an accepted job has the same account and QOS, where there are accounts
  priority a waiting job in one partition has the same priority, under priority/multifactor with accounts
  time     a script that runs has the same time limit
  nodes    a running job has the same nodes, with the same CPU count and memory on each
  ids      a running job has the same CPU ids and GRES indices on each node
"""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import policies
import scenarios

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "fleet"))

from harness.oracle import ask_oracle  # noqa: E402
from harness.trees import required_release  # noqa: E402

FAMILIES = [*scenarios.FAMILIES, *policies.FAMILIES]

Json = dict[str, Any]
Check = tuple[str, str, object, object]  # measure, job, Slurm's answer, confc's answer


def ask_confc(args: argparse.Namespace, folder: Path) -> list[Json]:
    done = subprocess.run([args.confc, "place", folder, "--jobs", folder / "jobs.txt", "--format", "json",
                           "--slurm-version", args.release], capture_output=True, text=True, timeout=120)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"confc ended with status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)["jobs"]


def minutes(limit: str) -> int | None:
    found = re.fullmatch(r"(?:(\d+)-)?(\d+):(\d+):\d+", limit)
    return (int(found[1] or 0) * 24 + int(found[2])) * 60 + int(found[3]) if found else None


def check_job(want: Json, got: Json, has_priorities: bool) -> Iterator[Check]:
    def held(job: Json, *fields: str) -> Json:
        # scontrol prints (null) for a node without GRES in a job that has some elsewhere.
        return {node["name"]: [None if node.get(f) == "(null)" else node.get(f) for f in fields]
                for node in job.get("nodes", [])}

    def reason(job: Json) -> str:
        text = re.sub("^Nodes.required.for.job.*", "Resources", str(job.get("reason"))).replace(" ", "_")
        return re.sub("^uid_.*?_not_in_group", "not_in_group", re.split(r",|_\(", text)[0])

    job = want["options"]
    if "components" in want:
        mine = got.get("components") or [got] * len(want["components"])
        for theirs, ours in zip(want["components"], mine, strict=True):
            yield from (c for c in check_job(theirs | {"options": job}, ours, False) if c[0] != "reason")
        return
    if want["state"] == "multiple":  # An array, whose tasks show in what later jobs get.
        return
    yield "outcome", job, want["state"], got["state"]
    if want.get("qos") and want["state"] == got["state"] and "," not in str(want["qos"]):
        yield "terms", job, (want["account"] or "", want["qos"]), (got.get("account") or "", got.get("qos"))
    if job.endswith(".sh") and want["state"] == got["state"] == "running":
        yield "time", job, minutes(want["time_limit"]), got["time_limit"]
    if want["state"] == "pending":
        yield "reason", job, reason(want), reason(got)
        if has_priorities and "," not in want["partition"] and not re.search(r"--qos=\S+,", job):
            yield "priority", job, want["priority"], got.get("priority")
    elif limit := re.search(r"error: ((?:Assoc|QOS|Max)\w+)$", "\n".join(want.get("messages", [])), re.M):
        yield "limit", job, limit[1], str(got.get("reason")).partition(":")[0]
    elif want["state"] == "running":
        yield "nodes", job, held(want, "cpus", "memory"), held(got, "cpus", "memory")
        yield "ids", job, held(want, "cpu_ids", "gres"), held(got, "cpu_ids", "gres")


def report_first_miss(name: str, checks: list[Check], placed: list[Json]) -> None:
    """One miss changes what later jobs get, so only the first says something."""
    for measure, job, want, got in [check for check in checks if check[2] != check[3]][:1]:
        # The oracle's controller neither backfills nor preempts, so those doubts excuse nothing.
        doubts = {doubt for answer in placed for doubt in answer.get("uncertain", [])
                  if not re.search("backfill|preempt", doubt)}
        marks = "".join(f"\n  marked: {doubt}" for doubt in sorted(doubts))
        print(f"{name}: {measure} of `{job}`: Slurm {want}, confc {got}{marks}", flush=True)


def check_scenario(args: argparse.Namespace, family: str, seed: int) -> list[Check] | None:
    """None if the oracle has no answer."""
    files = (policies.generate(family, seed, args.jobs, args.release) if family in policies.FAMILIES
             else scenarios.generate(family, seed, args.jobs))
    has_priorities = "accounts.cfg" in files and "priority/multifactor" in files["slurm.conf"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep / f"{family}-{seed}" if args.keep else Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        states = ["--keep-states"] if "State=CLOUD" in files["slurm.conf"] else []
        slurm = ask_oracle(files, *states, cache=args.cache)
        if slurm["verdict"] == "unanswered":
            print(f"{family}-{seed}: the oracle failed: {slurm['errors'][0]}", flush=True)
            return None
        if slurm["verdict"] != "accepted":
            print(f"{family}-{seed}: left out, as Slurm {args.release} refuses it: {slurm['errors'][-1]}")
            return []
        placed = ask_confc(args, folder)
    checks = [check for want, got in zip(slurm["jobs"], placed, strict=True)
              for check in check_job(want, got, has_priorities)]
    report_first_miss(f"{family}-{seed}", checks, placed)
    return checks


def parse_arguments() -> argparse.Namespace:
    def seeds(text: str) -> range:
        first, _, last = text.partition("-")
        return range(int(first), int(last or first) + 1)

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--confc", default="build/confc")
    parser.add_argument("--family", nargs="+", choices=FAMILIES, default=FAMILIES, metavar="NAME",
                        help=", ".join(FAMILIES))
    parser.add_argument("--seeds", type=seeds, default=range(1, 2), metavar="FIRST[-LAST]")
    parser.add_argument("--jobs", type=int, default=scenarios.JOBS, help="in each scenario")
    parser.add_argument("--parallel", type=int, default=6, help="controllers at once; they mostly sleep")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep Slurm's answers here")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the scenarios here")
    parser.add_argument("--min", type=float, default=0, metavar="PERCENT", help="fail below this agreement")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    args.release = required_release()
    names = [(family, seed) for seed in args.seeds for family in args.family]
    tally: dict[str, list[bool]] = defaultdict(list)
    unanswered = False
    with ThreadPoolExecutor(args.parallel) as pool:
        for checks in pool.map(lambda name: check_scenario(args, *name), names):
            if checks is None:
                unanswered = True
                continue
            for measure, _, want, got in checks:
                tally[measure].append(want == got)
    print(", ".join(f"{measure} {sum(hits)}/{len(hits)} ({100 * sum(hits) / len(hits):.1f}%)"
                    for measure, hits in tally.items()))
    agrees = all(100 * sum(hits) >= args.min * len(hits) for hits in tally.values())
    return 0 if tally and agrees and not unanswered else 1


if __name__ == "__main__":
    sys.exit(main())
