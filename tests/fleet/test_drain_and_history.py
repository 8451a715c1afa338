"""A drain that lets another rollout through, and what the journal tells of both."""

import json

from harness import FleetTest, main, slow, slurm_conf, usually_on, wait_until

OLD = slurm_conf("ctl", "n[1-2]", "PartitionName=main Nodes=ALL Default=YES", "PartitionName=old Nodes=n2")
SMALLER = OLD.replace("PartitionName=old Nodes=n2\n", "")


class DrainTest(FleetTest):
    def history(self, *arguments):
        return json.loads(self.confc("history", *arguments, "--controller", "ctl", "--format", "json"))

    def start_drain(self):
        fleet = self.cluster(OLD)
        job = fleet.submit("-p old -t 90")
        run = fleet.start_confc("apply", fleet.save("smaller.conf", SMALLER), "-y", "--drain",
                                "--drain-timeout", "3600")
        wait_until(lambda: [each["result"] for each in self.history()["runs"]] == ["waiting"], "it waits")
        return job, run

    def partitions(self):
        return self.fleet.slurm("sinfo -h -o '%R %a'").split()

    @usually_on("24.11")
    def test_an_urgent_change_goes_through_and_is_kept(self):
        job, run = self.start_drain()
        fleet, closed = self.fleet, self.partitions()
        urgent = "MaxArraySize=9\n"
        fleet.admin("git init -q site")
        fleet.save("site/slurm.conf", urgent + OLD)
        commit = fleet.admin("cd site; git add .; git -c user.name=a -c user.email=a@b commit -qm x; "
                             "git rev-parse HEAD").strip()
        self.assert_says(self.confc("plan", "site", "--format", "markdown"), "^## Ready to .* 3 hosts",
                         r"\| `MaxArraySize .*9` \|", "a drain is under way", "<details>")
        self.confc("apply", "site", "-y", "-m", "Arrays flood the queue")
        self.assertEqual(self.partitions(), closed)
        self.assert_running([job])
        fleet.slurm(f"scancel {job}")
        self.assertEqual(run.wait(), 0, run.output())
        self.assert_says(run.output(), f"The last to end is job {job}, by", r"warning \[drain-time\]",
                         "keeps the changes of the run that overtook")
        self.assert_holds(urgent + SMALLER)
        self.assertEqual(self.partitions(), ["main", "up"])
        self.assertIn("No reservations", fleet.slurm("scontrol show reservations"))
        second = self.history()["runs"][1]
        self.assertEqual((second["commit"], second["clean"]), (commit, True))
        self.assert_says(self.confc("history", second["run"], "--controller", "ctl"),
                         f"Commit {commit} Result", "Arrays flood the queue", r"\+MaxArraySize=9")

    @slow
    def test_edits_of_one_line_are_not_merged(self):
        job, run = self.start_drain()
        urgent = OLD.replace("Nodes=n2", "Nodes=n2 MaxTime=600")
        self.apply(urgent)
        self.fleet.slurm(f"scancel {job}")
        self.assertEqual(run.wait(), 1, run.output())
        self.assert_says(run.output(), "the same lines of slurm.conf")
        self.assert_holds(urgent)
        self.assertEqual(self.partitions(), ["main", "up", "old", "up"])
        self.assertIn("No reservations", self.fleet.slurm("scontrol show reservations"))


if __name__ == "__main__":
    main()
