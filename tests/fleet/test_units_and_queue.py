"""What only real systemd and squeue show: odd units, and jobs in odd states."""

from harness import FleetTest, main, slurm_conf, usually_on, wait_until


class UnitsAndQueueTest(FleetTest):
    @usually_on("22.05")
    def test_a_masked_unit_is_left_running_and_a_crash_loop_is_rolled_back(self):
        fleet = self.cluster()
        fleet.override_unit("ctl", "slurmctld", "[Service]\nRestart=always\nRestartSec=1h\n")
        fatal = self.conf + "JobSubmitPlugins=lua\nSlurmctldLogFile=/tmp/slurmctld.log\n"
        self.assert_says(self.apply(fatal, "--no-rehearsal", "--allow-unmet-needs", status=1),
                         "ctl: slurmctld is not running: .*fatal", "Rolled back")

        pid = fleet.main_pid("n2", "slurmd")
        fleet.on("n2", "ln -sf /dev/null /etc/lab/slurmd.service; systemctl daemon-reload")
        self.assert_says(self.apply(self.conf + "SlurmdPort=7818\n", status=1), "n2: .*its unit is masked")
        self.assertEqual(fleet.main_pid("n2", "slurmd"), pid)
        self.assert_holds(self.conf)

    def test_a_job_held_after_a_requeue_is_seen_with_its_exact_memory(self):
        fleet = self.cluster(slurm_conf("ctl", "n[1-2]").replace("RealMemory=1000", "RealMemory=1600"))
        job = fleet.submit("--mem=1536")
        fleet.slurm(f"scontrol requeuehold {job}")
        wait_until(lambda: fleet.jobs()[job].state in ("PENDING", "REQUEUE_HOLD"), "the job waits")
        smaller = self.conf.replace("RealMemory=1600", "RealMemory=1500")
        self.assert_says(self.confc("plan", fleet.save("slurm.conf", smaller)), "1 pending job could never")


if __name__ == "__main__":
    main()
