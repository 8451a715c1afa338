"""Hosts that are configless, dynamic, powered down or dead."""

from harness import FleetTest, main, slurm_conf, usually_on, wait_until

CONFIGLESS = {"SlurmctldParameters": "enable_configless"}
SERVED = "/var/lib/slurm/slurmd/conf-cache/slurm.conf"


class MixedFleetTest(FleetTest):
    def assert_served(self, conf, hosts, path=SERVED):
        self.assertEqual(set(self.fleet.on_each(f"cat {path}", hosts).values()), {conf})
        self.assertEqual(set(self.fleet.on_each("ls -A /etc/slurm", hosts).values()), {""}, "no file is sent")

    def test_half_configless(self):
        fleet = self.boot("ctl,n[1-2],login")
        fleet.make_configless("n2")
        fleet.start(slurm_conf("ctl", "n[1-2]", **CONFIGLESS), "n[1-2]", files_on="ctl,n1")
        has_sackd = self.release >= "23.11"
        login = ["--extra-hosts", "login"] if has_sackd else []
        if has_sackd:
            fleet.write("login", "/etc/default/sackd", 'SACKD_OPTIONS="--conf-server ctl"')
            fleet.on("login", "systemctl start sackd")
        jobs = [fleet.submit("-w n1"), fleet.submit("-w n2")]
        starts = fleet.unit_events("n2", "slurmd")

        new = slurm_conf("ctl", "n[1-2]", MaxArraySize="500", **CONFIGLESS)
        self.apply(new, *login)

        self.assert_holds(new, "ctl,n1")
        self.assert_served(new, "n2")
        if has_sackd:
            self.assert_served(new, "login", "/run/slurm/conf/slurm.conf")
        self.assertEqual(fleet.unit_events("n2", "slurmd"), starts, "a configless slurmd keeps running")
        self.assert_running(jobs)
        self.confc("status", "slurm.conf", *login)

        fleet.write("n2", "/etc/slurm/slurm.conf", "ClusterName=sample\nSlurmctldHost=sample0\n")
        self.assert_says(self.confc("status", "slurm.conf", status=1), "n2", "(?i)configless")

    @usually_on("24.11")
    def test_a_dynamic_node_gets_no_job_while_its_slurmd_is_stopped(self):
        settings = {"MaxNodeCount": "9", "TreeWidth": "65533", **CONFIGLESS}
        fleet = self.boot("ctl,n1,d1")
        fleet.make_configless("d1", "-Z")
        fleet.start(slurm_conf("ctl", "n1", **settings), "n1,d1", files_on="ctl,n1")
        running = fleet.submit("-w d1")
        waiting = fleet.submit("-w d1 --hold", until="PENDING")
        # Once the controller is back, and before slurmd is, the job is released and the node's state noted.
        fleet.write("d1", "/tmp/tempt", f"""#!/bin/sh
            export SLURM_CONF={SERVED}
            scontrol release {waiting}; sleep 5; squeue -h -j {waiting} -o %T >>/tmp/seen""", "755")
        fleet.override_unit("d1", "slurmd", "[Service]\nExecStartPre=/tmp/tempt\n")

        if self.release > "22.05":
            moved = slurm_conf("ctl", "n1", SlurmdPort="6819", **settings)
            self.assert_says(self.apply(moved, "--allow-job-loss", status=1), "nodes d1 on port 6818")

        # This needs a restart on every release.
        new = slurm_conf("ctl", "n1", SlurmdPidFile="/run/other.pid", **settings)
        self.apply(new)

        self.assertEqual(fleet.read("d1", "/tmp/seen"), "PENDING\n")
        self.assert_served(new, "d1")
        wait_until(lambda: fleet.job_has_process(waiting), "the waiting job has started")
        self.assert_running([running, waiting])

    @usually_on("22.05")
    def test_cloud_nodes(self):
        def conf(**settings):
            return slurm_conf("ctl", "", "NodeName=c[1-2] CPUs=2 RealMemory=1000 State=CLOUD",
                              SuspendProgram="/bin/true", ResumeProgram="/bin/true", SuspendTime="9000",
                              ResumeTimeout="600", **settings)

        fleet = self.boot("ctl,c[1-2]")
        fleet.start(conf(), [])
        job = fleet.submit("-w c1", until="CONFIGURING")
        fleet.on("c1", "echo 'SLURMD_OPTIONS=-b' >/etc/default/slurmd; systemctl start slurmd")
        wait_until(lambda: fleet.job_has_process(job), "the job runs on the node that was powered up")
        logins = fleet.on("c2", "journalctl -qu ssh")

        self.assert_says(self.apply(conf(MaxArraySize="500")), "c2.*powered down")

        self.assert_holds(conf(MaxArraySize="500"), "ctl,c1")
        self.assertEqual(fleet.on("c2", "journalctl -qu ssh"), logins, "nobody tried to log in")
        self.assert_running([job])
        fleet.await_nodes("c1", "mixed")  # it is `mixed*` from the undrain until it has registered again

    @usually_on("22.05")
    def test_a_dead_node_returns(self):
        fleet = self.cluster(slurm_conf("ctl", "n[1-2]", ReturnToService="2"))
        job = fleet.submit("-w n1")
        fleet.on("n2", "systemctl stop slurmd ssh")
        new = self.conf + "MaxArraySize=500\n"
        self.apply(new, status=1)
        fleet.slurm("scontrol update NodeName=n2 State=DOWN Reason=dead")

        self.assert_says(self.apply(new), "n2.*DOWN")
        self.assert_holds(new, "ctl,n1")
        self.assert_holds(self.conf, "n2")

        fleet.on("n2", "systemctl start ssh slurmd")
        self.assert_says(self.confc("status", "slurm.conf", status=1), "n2", "MaxArraySize")
        pids = fleet.main_pid("ctl", "slurmctld"), fleet.main_pid("n1", "slurmd")
        self.apply(new)
        self.assert_holds(new)
        self.assertEqual((fleet.main_pid("ctl", "slurmctld"), fleet.main_pid("n1", "slurmd")), pids)
        self.assert_running([job, fleet.submit("-w n2")])


if __name__ == "__main__":
    main()
