"""Living beside the tools that own a site's files and images."""

from harness import FleetTest, main, usually_on


class OtherToolsTest(FleetTest):
    @usually_on("24.11")
    def test_no_copy_verifies_guards_and_activates(self):
        fleet = self.cluster()
        job = fleet.submit("-w n1")
        new = self.conf + "MaxArraySize=500\n"
        fleet.install(new, "ctl,n1")
        self.assert_says(self.apply(new, "--no-copy", status=1), "n2: slurm.conf is not the new file")

        harmful = new.replace("n[1-2]", "n2")
        fleet.install(harmful)
        self.assert_says(self.apply(harmful, "--no-copy", status=1), "job-loss")

        fleet.install(new)
        files = fleet.on_each("ls -Ali --time-style=full-iso /etc/slurm")
        self.apply(new, "--no-copy")
        self.assertEqual(fleet.on_each("ls -Ali --time-style=full-iso /etc/slurm"), files)
        self.assert_says(fleet.slurm("scontrol show config"), "MaxArraySize = 500")
        self.assert_running([job])

        pid = fleet.main_pid("ctl", "slurmctld")
        self.apply(new, "--no-copy")
        self.assertEqual(fleet.main_pid("ctl", "slurmctld"), pid)

    @usually_on("22.05")
    def test_a_sites_own_commands_and_names(self):
        fleet = self.cluster(nodes="n1")
        fleet.on("n1", "systemctl stop slurmd; mv /etc/lab/slurmd.service /etc/lab/compute.service; "
                       "systemctl daemon-reload; systemctl start compute")
        job = fleet.submit()
        pid = fleet.main_pid("n1", "compute")
        note = "ssh n1 grep -c MaxArraySize /etc/slurm/slurm.conf >>seen || true"
        fleet.save(".confc.yaml", f"fleet:\n  before: [test -e allowed, {note}]\n  after: {note}\n")
        new = self.conf + "MaxArraySize=500\n"

        self.confc("lint", fleet.save("slurm.conf", new))
        self.assert_says(self.confc("plan", "slurm.conf"), "test -e allowed")
        self.assert_says(self.apply(new, status=1), "test -e allowed")
        self.assertFalse((fleet.work / "seen").exists())
        self.assert_holds(self.conf)

        fleet.save("allowed", "")
        self.apply(new)
        self.assertEqual((fleet.work / "seen").read_text(), "0\n1\n")
        self.assertNotIn(fleet.main_pid("n1", "compute"), (0, pid))
        self.assert_running([job])


if __name__ == "__main__":
    main()
