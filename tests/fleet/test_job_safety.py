"""Valid edits that would end jobs."""

import json

from harness import FleetTest, main, slurm_conf, usually_on, wait_until

MAIN = "PartitionName=main Nodes=ALL Default=YES State=UP"


class JobSafetyTest(FleetTest):
    def test_a_busy_node_is_removed_only_after_a_drain(self):
        fleet = self.cluster(nodes="n[1-3]")
        stays = fleet.submit("-w n1")
        busy = fleet.submit("-w n3 -J 'two|words here'")
        waiting = fleet.submit("-w n3 --hold", until="PENDING")
        fleet.slurm("scontrol update NodeName=n2 State=DRAIN Reason='bad fan'")
        smaller = slurm_conf("ctl", "n[1-2]")

        self.assert_says(self.apply(smaller, status=1), rf"{busy} root two\|words here RUNNING it runs on n3",
                         f"{waiting} root wrap PENDING it requires n3", "--allow-job-loss")
        self.assert_says(self.apply(smaller, "--drain", status=1), "Draining is not enough")
        self.assert_holds(self.conf)
        self.assert_running([stays, busy])

        fleet.slurm(f"scancel {waiting}")
        run = fleet.start_confc("apply", "slurm.conf", "--yes", "--drain")
        fleet.await_nodes("n3", "draining")
        self.assert_holds(self.conf)
        self.assert_running([busy])
        fleet.slurm(f"scancel {busy}")
        self.assertEqual(run.wait(), 0, run.output())
        self.assert_holds(smaller)
        self.assert_running([stays])
        self.assertEqual(fleet.settled_nodes(), {"n1": "mixed", "n2": "drained"})
        self.assertEqual(fleet.main_pid("n3", "slurmd"), 0)
        self.assertEqual(fleet.slurm("sinfo -h -o %a"), "up\n")

        self.confc("rollback", "--controller", "ctl", "--yes")
        fleet.await_nodes("n3", "idle")
        self.assert_running([stays])

    def test_a_busy_partition_is_not_removed_and_a_drain_that_times_out_reopens(self):
        fleet = self.cluster(slurm_conf("ctl", "n[1-2]", MAIN, "PartitionName=short Nodes=n2"))
        job = fleet.submit("-p short")
        without = slurm_conf("ctl", "n[1-2]", MAIN)
        self.assert_says(self.apply(without, status=1),
                         f"{job} root wrap RUNNING its partition short is removed")
        self.assert_says(self.apply(without, "--drain", "--drain-timeout", "1", status=1),
                         "--drain-timeout ran out")
        self.assertEqual(fleet.slurm("sinfo -h -o '%R %a'"), "main up\nshort up\n")
        self.assert_holds(self.conf)
        self.assert_running([job])

    @usually_on("22.05")
    def test_a_job_that_starts_after_the_plan_stops_the_rollout(self):
        fleet = self.cluster()
        fleet.save(".confc.yaml", "fleet:\n  before: touch waiting; until [ -e go ]; do sleep 0.1; done\n")
        run = fleet.start_confc("apply", fleet.save("slurm.conf", slurm_conf("ctl", "n1")), "--yes")
        wait_until((fleet.work / "waiting").exists, "the plan is made")
        job = fleet.submit("-w n2")
        fleet.save("go", "")
        self.assertEqual(run.wait(), 1, run.output())
        self.assert_says(run.output(), f"would now end 1 job: {job}", "Nothing was changed")
        self.assertEqual(fleet.slurm("sinfo -h -o %a"), "up\n")
        self.assert_holds(self.conf)
        self.assert_running([job])

    @usually_on("24.11")
    def test_the_plan_names_pending_jobs_that_could_never_start(self):
        fleet = self.cluster()
        large = fleet.submit("--hold --mem 900", until="PENDING")
        fleet.submit("--hold --mem 100", until="PENDING")
        fleet.save("slurm.conf", self.conf.replace("RealMemory=1000", "RealMemory=500"))
        plan = json.loads(self.confc("plan", "slurm.conf", "--format", "json"))
        self.assertEqual([job["id"] for job in plan["jobs_stranded"]], [str(large)])


if __name__ == "__main__":
    main()
