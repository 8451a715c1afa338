"""A plan says whose pending jobs would start sooner, later or never."""

import json

from harness import FleetTest, main, slurm_conf, usually_on


def with_nodes(main_nodes):
    return slurm_conf("ctl", "n[1-2]", f"PartitionName=main Nodes={main_nodes} Default=YES",
                      "PartitionName=spare Nodes=n2")


class ForecastTest(FleetTest):
    @usually_on("24.11")
    def test_a_job_that_gains_a_node_starts_sooner(self):
        fleet = self.cluster(with_nodes("n1"))
        fleet.submit("-c2 -t 60")
        fleet.submit("-c2 -t 60", until="PENDING")
        path = fleet.save("slurm.conf", with_nodes("n[1-2]"))
        self.assert_says(self.confc("plan", path), "Of 1 pending job, 1 would start sooner, 0 later")
        path = fleet.save("slurm.conf", self.conf + "SlurmdDebug=debug\n")
        self.assertIsNone(json.loads(fleet.confc("plan", path, "--format", "json").stdout)["queue"])


if __name__ == "__main__":
    main()
