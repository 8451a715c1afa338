"""A cluster with a backup controller."""

from harness import FleetTest, main, slurm_conf, usually_on, wait_until


def conf(controllers="ctl,bak", **settings):
    return slurm_conf(controllers, "n1", StateSaveLocation="/shared/state", **settings)


class FailoverTest(FleetTest):
    def setUp(self):
        fleet = self.boot("ctl,bak,n1")
        fleet.on("ctl", "install -d -o slurm /shared/state")
        fleet.start(conf(), "n1")
        self.job = fleet.submit()

    def last(self, host, unit, event):
        return max(time for time, what in self.fleet.unit_events(host, unit) if what == event)

    def assert_applied(self, text):
        self.assert_holds(text)
        self.assert_says(self.fleet.slurm("scontrol show config"), "MaxArraySize = 500")
        self.assert_running([self.job])

    def test_the_backup_stops_first_and_starts_last(self):
        new = conf(MaxArraySize="500")
        self.apply(new)
        self.assert_applied(new)
        self.assertLess(self.last("bak", "slurmctld", "Stopped"), self.last("ctl", "slurmctld", "Stopping"))
        self.assertLess(self.last("n1", "slurmd", "Started"), self.last("bak", "slurmctld", "Started"))
        wait_until(lambda: self.fleet.slurm("scontrol ping").count("is UP") == 2, "both controllers answer")

        output = self.apply(conf("bak,ctl", MaxArraySize="500"), status=1)
        self.assert_says(output, "controller-move", "Copy /shared/state from ctl to bak")
        self.assert_holds(new)

    @usually_on("24.11")
    def test_the_backup_is_in_charge(self):
        fleet = self.fleet
        fleet.slurm("scontrol takeover")
        wait_until(lambda: fleet.main_pid("ctl", "slurmctld") == 0, "the primary has left")
        wait_until(lambda: fleet.succeeds("bak", "timeout 2 squeue"), "the backup is in charge")

        new = conf(MaxArraySize="500")
        self.apply(new)
        self.assert_applied(new)
        self.assertEqual(fleet.main_pid("ctl", "slurmctld"), 0, "a stopped primary stays stopped")
        self.assert_running([fleet.submit()])


if __name__ == "__main__":
    main()
