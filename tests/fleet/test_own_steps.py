"""Harm that a rollout's own steps could do, and reports that must be true."""

from harness import FleetTest, main, slurm_conf, usually_on, wait_until

CLOUD = {"SuspendProgram": "/bin/true", "ResumeProgram": "/bin/true", "SuspendTime": "9000",
         "ResumeTimeout": "600"}

# The first stop stalls until /tmp/go appears, as behind a busy systemd or a hung mount.
STALLING = """#!/bin/sh
if [ "$1" = stop ] && mkdir /tmp/stalled 2>/dev/null; then
  sh -c 'echo $$ >/tmp/stalled/pid; until [ -e /tmp/go ]; do sleep 0.1; done
         exec /usr/bin/systemctl "$@"' sh "$@"
  exit
fi
exec /usr/bin/systemctl "$@"
"""


def cloud_conf(nodes="c[1-2]", **settings):
    return slurm_conf("ctl", "", f"NodeName={nodes} CPUs=2 RealMemory=1000 State=CLOUD", **CLOUD, **settings)


class OwnStepsTest(FleetTest):
    @usually_on("22.05")
    def test_a_stop_that_stalls_does_not_act_after_the_rollback(self):
        fleet = self.cluster(nodes="n1")
        job = fleet.submit()
        fleet.write("n1", "/usr/local/sbin/systemctl", STALLING, "755")
        self.assert_says(self.apply(self.conf + "MaxArraySize=500\n", "--timeout", "10", status=1),
                         "n1: no answer within 10 s", "Rolled back")
        self.assertFalse(fleet.succeeds("n1", "grep -v Z /proc/$(cat /tmp/stalled/pid)/stat"))
        self.assertNotEqual(fleet.main_pid("n1", "slurmd"), 0)
        self.assert_running([job])

    @usually_on("24.11")
    def test_a_slurmd_that_lingers_does_not_keep_the_controller_down(self):
        fleet = self.cluster(nodes="n1")
        job = fleet.submit()
        # It hears nothing of its stop, like one that waits to report an epilog.
        fleet.override_unit("n1", "slurmd", "[Service]\nKillSignal=SIGCONT\nTimeoutStopSec=1h\n")
        self.apply(self.conf + "MaxArraySize=500\n")
        self.assert_running([job, fleet.submit()])

    def test_a_node_that_powers_up_is_not_drained_and_one_with_b_is_not_restarted(self):
        fleet = self.boot("ctl,c[1-2]")
        fleet.start(cloud_conf(), [])
        job = fleet.submit("-w c1", until="CONFIGURING")
        self.assert_says(self.apply(cloud_conf("c2"), "--drain", "--drain-timeout", "1", status=1),
                         "--drain-timeout ran out")
        self.assertEqual(fleet.jobs()[job].state, "CONFIGURING")

        fleet.on("c1", "echo 'SLURMD_OPTIONS=-b' >/etc/default/slurmd; systemctl start slurmd")
        wait_until(lambda: fleet.job_has_process(job), "the job runs on the node that was powered up")
        restart = cloud_conf(SlurmdPidFile="/run/other.pid")
        self.assert_says(self.apply(restart, status=1), "its slurmd would restart with -b")
        self.apply(cloud_conf(MaxArraySize="500"))
        self.assert_running([job])

        fleet.slurm(f"scancel {job}")
        self.apply(restart, "--drain")
        self.assert_running([fleet.submit("-w c1")])

    def test_options_of_units(self):
        fleet = self.cluster(nodes="n1")
        job = fleet.submit()
        new = self.conf + "MaxArraySize=500\n"
        fleet.write("ctl", "/etc/default/slurmctld", 'SLURMCTLD_OPTIONS="-v -c"\n')
        self.assert_says(self.apply(new, status=1), "starts slurmctld with -c")
        fleet.on("ctl", "rm /etc/default/slurmctld")

        fleet.write("n1", "/etc/default/slurmd", "SLURMD_OPTIONS=-b\n")
        self.apply(new)
        self.assert_running([job])
        fleet.install(self.conf, "n1")
        self.assert_says(self.apply(new, status=1), "its slurmd would restart with -b")
        self.assert_running([job])

    def test_no_copy_activates_a_file_that_the_hash_does_not_cover(self):
        fleet = self.cluster(nodes="n1")
        cgroup = fleet.read("ctl", "/etc/slurm/cgroup.conf")
        fleet.save("cgroup.conf", cgroup)
        self.assert_says(self.apply(self.conf, "--no-copy"), "Nothing to do")

        cgroup += "AllowedRAMSpace=90\n"
        fleet.save("cgroup.conf", cgroup)
        fleet.write(fleet.hosts, "/etc/slurm/cgroup.conf", cgroup)
        fleet.on_each("touch -d 2001-01-01 /etc/slurm/cgroup.conf")
        pid = fleet.main_pid("n1", "slurmd")
        self.assert_says(self.confc("status", "slurm.conf", status=1), "slurmctld has not read the files")
        self.assert_says(self.apply(self.conf, "--no-copy"), "Done")
        self.assertNotEqual(fleet.main_pid("n1", "slurmd"), pid)
        self.assert_says(self.apply(self.conf, "--no-copy"), "Nothing to do")

    @usually_on("22.05")
    def test_the_exit_status_is_the_fleets_whatever_becomes_of_the_output(self):
        fleet = self.cluster(nodes="n1")
        for number, sink in enumerate(["| head -1 >/dev/null", ">/dev/full"]):
            new = self.conf + f"MaxArraySize={500 + number}\n"
            fleet.save("slurm.conf", new)
            fleet.admin(f"{{ {fleet.binary} apply slurm.conf --yes 2>errors && touch ok{number}; }} {sink}")
            self.assertTrue((fleet.work / f"ok{number}").exists())
            self.assert_says((fleet.work / "errors").read_text(), "Done: run")
            self.assert_holds(new)

    @usually_on("24.11")
    def test_a_new_text_for_a_script_restarts_nothing(self):
        fleet = self.boot("ctl,n1")
        conf = slurm_conf("ctl", "n1", Prolog="/etc/slurm/prolog")
        fleet.write(fleet.hosts, "/etc/slurm/prolog", "#!/bin/sh\n", "755")
        fleet.start(conf, "n1")
        pids = fleet.main_pid("ctl", "slurmctld"), fleet.main_pid("n1", "slurmd")
        (fleet.work / fleet.save("prolog", "#!/bin/sh\ntouch /tmp/ran\n")).chmod(0o755)
        self.assert_says(self.apply(conf), r"Steps \(files-only\)")
        fleet.submit()
        self.assertTrue(fleet.succeeds("n1", "test -e /tmp/ran"))
        self.confc("rollback", "slurm.conf", "--yes")
        self.assertEqual(fleet.read("n1", "/etc/slurm/prolog"), "#!/bin/sh\n")
        self.assertEqual((fleet.main_pid("ctl", "slurmctld"), fleet.main_pid("n1", "slurmd")), pids)


if __name__ == "__main__":
    main()
