"""Runs short real jobs on real Slurm, and the same file through `confc simulate`.

Starts that the simulation puts several seconds apart must come in that order. Nodes, final states and
preemptions must be the same.
"""

import itertools
import json
import os

from real_run import Fate, fates, play  # also puts the fleet's harness on the path

from harness import FleetTest, main, slurm_conf, wait_until
from harness.case import slow, usually_on

QUICK = "batch_sched_delay=0,sched_interval=1,bf_interval=1,bf_resolution=1"
SAME_MOMENT = 2  # seconds

RESUME = """#!/bin/sh
for node in $(scontrol show hostnames "$1"); do
  echo "up $node" >>/shared/power/log
  touch "/shared/power/$node"
done
"""
SUSPEND = RESUME.replace("up $node", "down $node").replace("touch", "rm -f")
# Stands in for a node's power switch: slurmd runs while the node's file exists, once the test lets it boot.
SWITCH = """[Service]
ExecStart=/bin/sh -c 'while :; do \\
  until [ -e /shared/power/%H -a -e /shared/booted ]; do sleep 0.2; done; systemctl start slurmd; \\
  while [ -e /shared/power/%H ]; do sleep 0.2; done; systemctl stop slurmd; done'
"""


def conf(nodes: str, *lines: str, **settings: str) -> str:
    return slurm_conf("ctl", nodes, *lines,
                      **{"SchedulerParameters": QUICK, "SelectTypeParameters": "CR_Core", **settings})


def tiers(mode: str, low: str = "", nodes: str = "n[1-3]", **settings: str) -> str:
    sharing = "OverSubscribe=FORCE:1" if "SUSPEND" in mode else ""
    return conf(nodes, f"PartitionName=low Nodes=ALL Default=YES PriorityTier=1 {sharing} {low}",
                f"PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF {sharing}",
                PreemptType="preempt/partition_prio", PreemptMode=mode, **settings)


class RealSlurmTest(FleetTest):
    def simulate(self, jobs: list[str], *options: str) -> dict:
        done = self.fleet.confc("simulate", self.fleet.save("slurm.conf", self.conf), "--jobs", "-",
                                "--format=json", "--slurm-version", self.release, *options,
                                input="\n".join(jobs))
        self.assert_status(done, 0)
        return json.loads(done.stdout)

    def jobs_at(self, second: int, jobs: list[str], *options: str) -> list[dict]:
        return self.simulate(jobs, "--at", str(second), *options)["jobs"]

    def assert_agrees(self, jobs: list[str], *options: str) -> dict[int, Fate]:
        real = fates(self.fleet)
        simulated = {int(job["job"]): Fate(job["state"], job["nodes"] or "", job["start"], job["end"],
                                           job["preemptions"] > 0)
                     for job in self.simulate(jobs, *options)["jobs"]}
        story = "".join(f"\n{line}\n  real {real[n]}\n  ours {simulated[n]}"
                        for n, line in enumerate(jobs, 1))
        if os.environ.get("CONFC_VERBOSE"):
            print(story)

        def facts(all_fates: dict[int, Fate]) -> dict:
            return {n: (fate.state, fate.nodes, fate.start is None, fate.preempted)
                    for n, fate in all_fates.items()}

        self.assertEqual(facts(simulated), facts(real), story)
        started = [n for n, fate in simulated.items() if fate.start is not None]
        for first, second in itertools.permutations(started, 2):
            if simulated[first].start + SAME_MOMENT <= simulated[second].start:
                self.assertLess(real[first].start, real[second].start, story)
        return simulated

    def check(self, text: str, nodes: str, jobs: list[str], ignore_sigterm: bool = False) -> dict[int, Fate]:
        play(self.cluster(text, nodes), jobs, lambda second: self.jobs_at(second, jobs), ignore_sigterm)
        return self.assert_agrees(jobs)

    @usually_on("24.11")
    def test_one_job_preempts_in_each_mode(self):
        low = [f"PartitionName={mode.lower()} Nodes=n{node} PreemptMode={mode} OverSubscribe=FORCE:1"
               for node, mode in enumerate(["CANCEL", "REQUEUE", "SUSPEND"], 1)]
        high = "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF OverSubscribe=FORCE:1"
        text = conf("n[1-3]", *low, high, PreemptType="preempt/partition_prio", PreemptMode="SUSPEND,GANG",
                    AuthInfo="cred_expire=5")
        ours = self.check(text, "n[1-3]", [
            "at=0 runs=8 -p cancel -n2",
            "at=0 runs=8 -p requeue -n2",
            "at=0 runs=8 -p suspend -n2",
            "at=3 runs=3 -p high -n6"])
        self.assertEqual([(fate.start, fate.end) for fate in ours.values()],
                         [(0, 3), (9, 17), (0, 11), (3, 6)])

    @usually_on("24.11")
    def test_backfill_starts_only_what_ends_in_time_until_a_cancel(self):
        ours = self.check(conf("n[1-3]"), "n[1-3]", [
            "at=0 runs=60 cancel=12 -N2 --exclusive -t 10",
            "at=1 runs=4 -N3 --exclusive -t 10",
            "at=2 runs=1 -N1 --exclusive -t 20",
            "at=3 runs=2 -N1 --exclusive -t 2"])
        self.assertEqual(sorted(ours, key=lambda n: ours[n].start), [1, 4, 2, 3])

    @slow
    def test_cancelling_and_preemption_by_cancel(self):
        ours = self.check(tiers("CANCEL"), "n[1-3]", [
            "at=0 runs=60 cancel=10 -N2 --exclusive",
            "at=1 runs=60 -N1 --exclusive",
            "at=2 runs=60 cancel=3 -N1 --exclusive",
            "at=5 runs=10 -p high -N1 --exclusive",
            "at=6 runs=1 -N2 --exclusive"])
        self.assertEqual([fate.state for fate in ours.values()],
                         ["cancelled", "preempted", "cancelled", "completed", "completed"])

    @slow
    def test_preemption_by_requeue(self):
        ours = self.check(tiers("REQUEUE", nodes="n[1-2]", AuthInfo="cred_expire=5"), "n[1-2]", [
            "at=0 runs=8 -N1 --exclusive",
            "at=0 runs=8 -N1 --exclusive --no-requeue",
            "at=4 runs=2 -p high -N2 --exclusive"])
        self.assertGreater(ours[1].start, ours[3].start)
        self.assertEqual(ours[2].state, "preempted")

    @slow
    def test_preemption_by_suspend(self):
        ours = self.check(tiers("SUSPEND,GANG", nodes="n[1-2]"), "n[1-2]", [
            "at=0 runs=8 -N2 --exclusive",
            "at=1 runs=1 -N1 --exclusive",
            "at=4 runs=5 -p high -N1 --exclusive"])
        self.assertEqual((ours[1].end, ours[2].start), (13, 13))

    @usually_on("22.05")
    def test_power_saving(self):
        self.conf = conf("n1", "NodeName=n[2-3] CPUs=2 RealMemory=1000 State=CLOUD", SuspendExcNodes="n1",
                         SuspendProgram="/shared/suspend", ResumeProgram="/shared/resume", SuspendTime="3",
                         SuspendTimeout="2", ResumeTimeout="600", PrivateData="cloud",
                         SlurmctldParameters="power_save_interval=1")
        fleet = self.boot("ctl,n[1-3]")
        fleet.slurm("install -d -m 777 /shared/power")
        fleet.write("ctl", "/shared/resume", RESUME, "755")
        fleet.write("ctl", "/shared/suspend", SUSPEND, "755")
        fleet.write("n[2-3]", "/etc/lab/switch.service", SWITCH)
        fleet.write("n[2-3]", "/etc/default/slurmd", "SLURMD_OPTIONS=-b\n")  # report a fresh boot
        fleet.on_each("systemctl daemon-reload; systemctl start switch", "n[2-3]")
        fleet.start(self.conf, "n1")
        jobs = ["at=0 runs=8 -N1 --exclusive", "at=1 runs=2 -N1 --exclusive"]

        def assert_marks_as_at(second: int) -> None:
            nodes = self.simulate(jobs, "--boot-time", "5", "--at", str(second))["nodes"]
            ours = [f"{node['name']} {node['state']}" for node in nodes]
            wait_until(lambda: fleet.slurm("sinfo -hN -o '%N %t'").splitlines() == ours,
                       f"sinfo shows {ours}")

        def jobs_at(second: int) -> list[dict]:
            if second == 3:
                assert_marks_as_at(3)
                fleet.slurm("touch /shared/booted")
            return self.jobs_at(second, jobs, "--boot-time", "5")

        play(fleet, jobs, jobs_at)
        self.assert_agrees(jobs, "--boot-time", "5")
        assert_marks_as_at(100)
        self.assertEqual(fleet.read("ctl", "/shared/power/log").splitlines(), ["up n2", "down n2"])

    @slow
    def test_fifo_lets_no_job_pass(self):
        ours = self.check(conf("n[1-3]", SchedulerType="sched/builtin"), "n[1-3]", [
            "at=0 runs=8 -N2 --exclusive -t 10",
            "at=1 runs=4 -N3 --exclusive -t 10",
            "at=2 runs=1 -N1 --exclusive -t 2"])
        self.assertEqual(ours[3].start, 12)

    @slow
    def test_backfill_on_shared_nodes(self):
        ours = self.check(conf("n[1-2]"), "n[1-2]", [
            "at=0 runs=30 -N1 -n2 -t 60",
            "at=0 runs=16 -n1 -t 10",
            "at=1 runs=4 -N1 -n2 -t 10",
            "at=2 runs=1 -n1 -t 30",
            "at=3 runs=3 -n1 -t 5"])
        self.assertEqual([ours[n].start for n in (5, 3, 4)], [3, 16, 20])

    @slow
    def test_backfill_respects_the_second_reservation(self):
        ours = self.check(conf("n[1-4]"), "n[1-4]", [
            "at=0 runs=16 -N3 --exclusive -t 10",
            "at=1 runs=4 -N2 --exclusive -t 10 -x n4",
            "at=2 runs=4 -N4 --exclusive -t 10",
            "at=3 runs=1 -N1 --exclusive -t 30",
            "at=4 runs=3 -N1 --exclusive -t 15"])
        self.assertEqual([ours[n].start for n in (5, 2, 3, 4)], [4, 16, 20, 24])

    @slow
    def test_backfill_reserves_nothing_beyond_its_window(self):
        ours = self.check(conf("n[1-2]", SchedulerParameters=QUICK + ",bf_window=5"), "n[1-2]", [
            "at=0 runs=10 -N1 --exclusive -t 10",
            "at=1 runs=1 -N2 --exclusive -t 10",
            "at=3 runs=12 -N1 --exclusive -t 60"])
        self.assertEqual([ours[n].start for n in (3, 2)], [3, 15])

    @slow
    def test_dependencies(self):
        ours = self.check(conf("n[1-2]"), "n[1-2]", [
            "at=0 runs=60 cancel=4 -N1 --exclusive",
            "at=0 runs=12 -N1 --exclusive",
            "at=1 runs=1 -N1 -d afterok:1",
            "at=1 runs=1 -N1 -d afterany:1",
            "at=1 runs=1 -N1 -d afterok:2"])
        self.assertEqual([ours[n].start for n in (3, 4, 5)], [None, 4, 12])

    @slow
    def test_priority_by_size_and_partition(self):
        text = conf("n[1-2]", "PartitionName=a Nodes=ALL Default=YES",
                    "PartitionName=b Nodes=ALL PriorityJobFactor=10",
                    SchedulerType="sched/builtin", PriorityType="priority/multifactor",
                    PriorityWeightJobSize="1000", PriorityWeightPartition="5000")
        ours = self.check(text, "n[1-2]", [
            "at=0 runs=8 -N2 -n4",
            "at=1 runs=1 -N1 -n1",
            "at=2 runs=4 -N2 -n4",
            "at=3 runs=4 -N1 -n1 -p b"])
        self.assertEqual(sorted(ours, key=lambda n: ours[n].start), [1, 4, 3, 2])

    @slow
    def test_preemption_takes_the_fewest_jobs(self):
        ours = self.check(tiers("CANCEL"), "n[1-3]", [
            "at=0 runs=14 -N1 --exclusive",
            "at=1 runs=14 -N2 --exclusive",
            "at=5 runs=2 -p high -N2 --exclusive"])
        self.assertEqual([fate.state for fate in ours.values()], ["completed", "preempted", "completed"])

    @slow
    def test_preemption_waits_for_the_grace_time(self):
        ours = self.check(tiers("CANCEL", "GraceTime=10", "n1", KillWait="1"), "n1", [
            "at=0 runs=200 -N1 --exclusive",
            "at=4 runs=1 -p high -N1 --exclusive"], ignore_sigterm=True)
        self.assertEqual(ours[2].start, 14)

    @slow
    def test_a_time_limit_ends_the_job(self):
        ours = self.check(conf("n1"), "n1", ["at=0 runs=200 --exclusive -t 1", "at=1 runs=1 --exclusive"])
        self.assertEqual((ours[1].state, ours[2].start), ("timeout", 60))

    @slow
    def test_the_sacct_history_that_pull_saves_replays_what_happened(self):
        self.conf = conf("n[1-2]", "PartitionName=main Nodes=ALL Default=YES MaxTime=10",
                         AccountingStorageType="accounting_storage/slurmdbd", AccountingStorageHost="db")
        fleet = self.boot("ctl,n[1-2],db")
        fleet.install(self.conf, "db")
        fleet.start_accounting("db")
        fleet.start(self.conf, "n[1-2]")
        jobs = ["at=0 runs=8 -N2 -n4 -t 5 -J 'a|b'",
                "at=1 runs=1 cancel=3 -N2 -n4 -t 5",
                "at=2 runs=2 -N1 -n2 --mem=300 -t 5",
                "at=3 runs=1 -n1 -t 60 -a 1-3"]
        play(fleet, jobs, lambda second: self.jobs_at(second, jobs))
        real = fates(fleet)
        wait_until(lambda: fleet.slurm("sacct -X").count("COMPLETED") == 2, "sacct has the jobs")
        fleet.slurm("scontrol update NodeName=n2 State=DOWN Reason='a|b'")
        wait_until(lambda: "n2" in fleet.slurm("sacctmgr show event"), "sacctmgr has the outage")
        self.assert_status(fleet.confc("pull", "--controller", "ctl", "-o", "site", "--history", "30d"), 0)
        done = fleet.confc("simulate", "site", "--jobs", "site/history/jobs.txt", "--format=json",
                           "--events", "site/history/events.txt")
        self.assert_status(done, 0)
        replay = json.loads(done.stdout)
        self.assertGreaterEqual(replay["workload"]["outages"], 1)
        self.assertEqual(replay["calibration"]["total"]["jobs"], 2)
        ours = {job["job"]: job for job in replay["jobs"]}
        self.assertEqual(list(ours), ["1", "2", "3", "4_1", "4_2", "4_3"])
        self.assertEqual(ours["1"]["name"], "a|b")
        for job in 1, 2, 3:
            self.assertEqual((ours[str(job)]["state"], ours[str(job)]["nodes"] or ""), real[job][:2])


if __name__ == "__main__":
    main()
