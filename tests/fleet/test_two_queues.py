"""The main job from end to end: one partition packs jobs, and the other gives each a whole node."""

import json

from harness import FleetTest, expand, main, slurm_conf, usually_on

NODES = "lssr630-cs[01-08],dellc6525-cs[01-04],lssr630-hs04"
CONTROLLER = "lssr630-hs04"
JOBS = 2 * ["-p cpu_queue -n 1"] + 3 * ["-p gpu_queue -n 1"]

OLD = slurm_conf(CONTROLLER, NODES, SelectType="select/linear", DefMemPerCPU=None)
NEW = slurm_conf(
    CONTROLLER, NODES,
    "PartitionName=gpu_queue Nodes=dellc6525-cs[01-04] Default=Yes MaxTime=INFINITE State=UP "
    "OverSubscribe=Exclusive",
    "PartitionName=cpu_queue Nodes=lssr630-cs[01-08],lssr630-hs04 Default=Yes MaxTime=INFINITE State=UP "
    "OverSubscribe=YES",
    SelectTypeParameters="CR_CORE", DefMemPerCPU=None)

# Everything that a rollout could change on a host.
SNAPSHOT = ("cd /etc/slurm; ls -Al --time-style=full-iso; sha256sum *; ls -A /var/lib/confc 2>&1 || :; "
            "ls /run/confc* 2>&1 || :; systemctl show -p MainPID slurmd slurmctld")


class TwoQueuesTest(FleetTest):
    def times(self, hosts, unit, event):
        """When each host last logged the event."""
        return [max(time for time, what in self.fleet.unit_events(host, unit) if what == event)
                for host in expand(hosts)]

    def test_thirteen_hosts(self):
        fleet = self.boot(f"{CONTROLLER},lssr630-cs[01-08],dellc6525-cs[01-04]")
        fleet.start(OLD, NODES)
        fleet.on("lssr630-cs03", "chown slurm /etc/slurm/slurm.conf; chmod 664 /etc/slurm/slurm.conf")
        owners = fleet.on_each("stat -c '%U %G %a' /etc/slurm/slurm.conf")

        self.apply(NEW, "--nodes", NODES)

        self.assert_holds(NEW)
        self.assertEqual(fleet.on_each("stat -c '%U %G %a' /etc/slurm/slurm.conf"), owners)
        listings = set(fleet.on_each("ls -A /etc/slurm").values())
        self.assertEqual(len(listings), 1, "one stamp for the run")
        self.assertRegex(listings.pop(), r"\Acgroup\.conf\nslurm\.conf\nslurm\.conf\.bak\d{14}\n\Z")
        self.assertEqual(set(fleet.on_each("cat /etc/slurm/slurm.conf.bak*").values()), {OLD})

        switched = fleet.on_each("stat -c %.6Z /etc/slurm/slurm.conf").values()
        order = [
            self.times(CONTROLLER, "slurmctld", "Stopped"),
            self.times(NODES, "slurmd", "Stopping") + self.times(NODES, "slurmd", "Stopped"),
            # File times come from a clock that is up to one tick of the kernel behind.
            [int(time.replace(".", "")) + 10_000 for time in switched],
            self.times(CONTROLLER, "slurmctld", "Started"),
            self.times(NODES, "slurmd", "Started"),
        ]
        slack = [0, 0, 10_000, 0]
        for step, (earlier, later) in enumerate(zip(order, order[1:])):
            self.assertLess(max(earlier) - slack[step], min(later), f"step {step + 2} began too soon")
        self.assertEqual(set(fleet.settled_nodes().values()), {"idle"})

        placed = fleet.confc("place", "slurm.conf", "--jobs", fleet.save("jobs", "\n".join(JOBS)),
                             "--slurm-version", self.release, "--format", "json")
        predicted = [job["nodes"][0]["name"] for job in json.loads(placed.stdout)["jobs"]]
        jobs = [fleet.submit(options) for options in JOBS]
        self.assertEqual([fleet.jobs()[job].nodes for job in jobs], predicted)
        self.assertEqual((predicted[0], len(set(predicted))), (predicted[1], 4))

        before = fleet.on_each(SNAPSHOT)
        self.apply(NEW, "--nodes", NODES)
        self.assertEqual(fleet.on_each(SNAPSHOT), before, "a second run changes nothing")

    @usually_on("22.05")
    def test_bad_input_changes_nothing(self):
        fleet = self.cluster()
        before = fleet.on_each(SNAPSHOT)
        new = self.conf + "MaxArraySize=500\n"

        self.assert_says(self.apply(new, "--dry-run"), "MaxArraySize")
        self.assert_says(self.apply(new + "PartitionName=p Nodes=n9\n", status=1), "n9")
        self.assert_says(self.apply(new, "--nodes", "n[1-", status=2), "not a host list")
        self.assertNotEqual(fleet.confc("apply", "slurm.conf", input="no\n").returncode, 0)

        fleet.cut("n2")
        self.assert_says(self.apply(new, "--connect-timeout", "10", status=1), "n2: .*(no answer|no route)")
        fleet.mend("n2")

        fleet.forget_host_key("n1")
        self.assert_says(self.apply(new, status=1), "n1: the host key is not in known_hosts")
        self.assertEqual(fleet.on_each(SNAPSHOT), before)

    @usually_on("22.05")
    def test_without_root(self):
        fleet = self.loopback("ctl,n[1-2]")
        old, new = slurm_conf("ctl", "n[1-2]"), slurm_conf("ctl", "n[1-2]", MaxArraySize="500")
        fleet.write(fleet.hosts, "slurm/slurm.conf", old)

        self.apply(new, *fleet.options())

        self.assert_holds(new)
        self.assertEqual(set(fleet.on_each("cat slurm/slurm.conf.bak*").values()), {old})
        calls = [line.split(" ", 1) for line in fleet.service_log.read_text().splitlines()]
        self.assertEqual([call for _, call in calls],
                         ["stop slurmctld", *2 * ["stop slurmd"], "start slurmctld", *2 * ["start slurmd"]])
        self.assertEqual(sorted(host for host, _ in calls), sorted(2 * fleet.hosts))


if __name__ == "__main__":
    main()
