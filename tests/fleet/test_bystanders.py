"""One bad node, and the ordinary life of a cluster, undo no rollout."""

from harness import FleetTest, main, slow, slurm_conf, usually_on, wait_until
from harness.gate import Gate

NEW = slurm_conf("ctl", "n[1-3]", MaxArraySize="9")


class BystanderTest(FleetTest):
    def test_a_requeue_and_a_health_script_during_the_run(self):
        fleet = self.cluster(nodes="n[1-3]")
        kept, requeued = fleet.submit("-w n1"), fleet.submit("-w n2")
        gate = Gate(fleet, "n3", "start slurmd")
        run = fleet.start_confc("apply", fleet.save("slurm.conf", NEW), "--yes")
        gate.await_arrival()
        fleet.slurm(f"scontrol requeue {requeued}; scontrol update NodeName=n3 State=DRAIN Reason=NHC")
        wait_until(lambda: fleet.jobs()[requeued].state == "PENDING", "the job waits again")
        gate.open()
        self.assertEqual(run.wait(), 0, run.output())
        self.assert_says(run.output(), f"job {requeued} .* was requeued at somebody's request")
        self.assertEqual(fleet.settled_nodes()["n3"], "drained")
        self.assert_running([kept])

    @usually_on("24.11")
    def test_a_slurmd_that_will_not_start_again(self):
        fleet = self.cluster(nodes="n[1-3]")
        job = fleet.submit("-w n2")
        fleet.override_unit("n2", "slurmd", "[Service]\nExecStartPre=/bin/test ! -e /broken\n")
        fleet.on("n2", "touch /broken")
        output = self.apply(NEW, "--max-failed", "34%", status=3)
        self.assert_says(output, "on the new files.* n2: its slurmd does not answer", "left behind.* n2: ")
        self.assert_holds(NEW, "ctl,n1,n3")
        self.assert_says(fleet.slurm("sinfo -R -o '%N %E'"), r"n2 confc: run \d+ left it behind")
        self.assert_says(self.confc("history", "--controller", "ctl"), "Left behind: n2")
        fleet.on("n2", "rm /broken")
        controller = fleet.main_pid("ctl", "slurmctld")
        self.apply(NEW)
        self.assert_holds(NEW)
        self.assertEqual(fleet.main_pid("ctl", "slurmctld"), controller)
        self.assertEqual(fleet.settled_nodes(), {"n1": "idle", "n2": "mixed", "n3": "idle"})
        self.assert_running([job])
        self.confc("status", "slurm.conf")

    @slow
    def test_a_stop_that_hangs(self):
        fleet = self.cluster(nodes="n[1-3]")
        jobs = [fleet.submit("-w n1"), fleet.submit("-w n2")]
        Gate(fleet, "n2", "stop slurmd")
        self.assert_says(self.apply(NEW, "--max-failed", "1", "--timeout", "10"), "left behind.* n2: ")
        self.assert_holds(self.conf, "n2")
        self.assert_running(jobs)
        self.apply(NEW)
        self.assert_holds(NEW)

    @slow
    def test_a_long_epilog(self):
        conf = slurm_conf("ctl", "n[1-3]", Epilog="/etc/epilog")
        fleet = self.boot("ctl,n[1-3]")
        fleet.write(fleet.hosts, "/etc/epilog", "#!/bin/sh\nwhile [ -e /slow ]; do sleep 1; done\n", "755")
        fleet.start(conf, "n[1-3]")
        fleet.on("n2", "touch /slow")
        fleet.slurm("srun -w n2 true")
        conf += "MaxArraySize=9\n"
        self.assert_says(self.apply(conf, "--timeout", "10"), "n2: .* could not stop during the epilog")
        fleet.on("n2", "rm /slow")
        self.apply(conf)
        self.assert_holds(conf)
        self.assertEqual(set(fleet.settled_nodes().values()), {"idle"})


if __name__ == "__main__":
    main()
