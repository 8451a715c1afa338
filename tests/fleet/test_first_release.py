"""A journal and a saved plan as the first release wrote them, in first-release/. They are never regenerated.

Its first run changed KillWait and prolog.d/a, and its second only the script's mode.
The plan came after both.
"""

from pathlib import Path

from harness import FleetTest, main

KEPT = Path(__file__).parent / "first-release"
CONF = ("ClusterName=lab\nSlurmctldHost=ctl\nSlurmUser=slurm\nProlog=/etc/slurm/prolog.d/*\nNodeName=n1\n"
        "PartitionName=main Nodes=n1 Default=YES\n")
FIRST_RUN, SECOND_RUN = sorted(path.stem for path in KEPT.glob("*.run"))


class FirstReleaseTest(FleetTest):
    def setUp(self):
        fleet = self.stubs("ctl,n1")
        fleet.write("ctl,n1", "/etc/slurm/slurm.conf", CONF + "KillWait=40\n")
        fleet.write("ctl,n1", "/etc/slurm/prolog.d/a", "two\n", "750")
        fleet.write("ctl,n1", f"/etc/slurm/prolog.d/a.bak{FIRST_RUN}", "one\n", "755")
        fleet.write("ctl,n1", f"/etc/slurm/prolog.d/a.bak{SECOND_RUN}", "two\n", "755")
        for path in KEPT.glob("2*"):
            fleet.write("ctl", f"/var/lib/confc/{path.name}", path.read_text(), "600")

    def scripts(self):
        return self.fleet.on("n1", "cd /etc/slurm/prolog.d; stat -c '%n %a' *; cat *")

    def test_its_runs_are_undone_one_by_one(self):
        self.confc("rollback", "--controller", "ctl", "--yes")
        self.assertEqual(self.scripts(), "a 755\ntwo\n")
        self.assert_holds(CONF + "KillWait=40\n")
        self.confc("rollback", FIRST_RUN, "--controller", "ctl", "--yes")
        self.assertEqual(self.scripts(), "a 755\none\n")
        self.assert_holds(CONF)

    def test_its_plan_is_applied_and_its_backups_are_moved_and_pruned(self):
        plan = self.fleet.save("plan.json", (KEPT / "plan.json").read_text())
        self.confc("apply", plan, "--yes", "--keep-backups", "1")
        self.assert_holds(CONF + "KillWait=50\n")
        self.assertEqual(self.scripts(), "a 750\ntwo\n")
        self.assertEqual(self.fleet.on("n1", "ls /etc/slurm/prolog.d/.backups"), f"a.bak{SECOND_RUN}\n")


if __name__ == "__main__":
    main()
