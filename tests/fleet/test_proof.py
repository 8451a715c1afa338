"""A task is launched after each change, and a change to the nodes goes out in waves."""

import json

from harness import FleetTest, main, slow, slurm_conf, usually_on

GOOD = '#!/bin/sh\necho "$SLURM_JOB_ID" >>/tmp/ran\n'
BAD = GOOD + "exit 1\n"
SCRIPTS = {"Prolog": "prolog", "Epilog": "epilog", "PrologSlurmctld": "before"}


class ProofTest(FleetTest):
    def with_scripts(self, *lines, nodes="n[1-3]", **settings):
        paths = {key: f"/etc/slurm/{name}" for key, name in SCRIPTS.items()}
        self.conf = slurm_conf("ctl", nodes, *lines, **paths, **settings)
        fleet = self.boot(f"ctl,{nodes}")
        for path in paths.values():
            fleet.write(fleet.hosts, path, GOOD, "755")
        fleet.start(self.conf, nodes)
        return fleet

    def apply_script(self, name, text, *options, status=0):
        for each in SCRIPTS.values():
            self.fleet.save(each, text if each == name else GOOD)
            self.fleet.admin(f"chmod 755 {each}")
        return self.apply(self.conf, *options, status=status)

    def test_a_failing_script_reaches_only_its_canary(self):
        fleet = self.with_scripts()
        job = fleet.submit("-w n1")
        for name, cause in ("prolog", "[Pp]rolog"), ("epilog", "Epilog error"):
            output = self.apply_script(name, BAD, status=1)
            self.assert_says(output, r"ok +wave 1 of 2, switch the files: ctl,n2 ",
                             f"n2: a task fails: .*{cause}", "Rolled back")
            self.assertNotRegex(output, "ok +wave 2")
            self.assertEqual(set(fleet.on_each(f"cat /etc/slurm/{name}").values()), {GOOD})
            self.assertEqual(fleet.settled_nodes(), {"n1": "mixed", "n2": "idle", "n3": "idle"})
        self.assert_says(self.apply_script("before", BAD, status=1), "a task fails", "Rolled back")
        self.assert_says(self.apply_script("prolog", GOOD + "true\n"), "a task has run on n2")
        self.assert_running([job])
        fleet.slurm("srun -N3 true")

    def test_a_full_cluster(self):
        fleet = self.with_scripts(nodes="n[1-2]", PrologFlags="Alloc")
        jobs = [fleet.submit("-c2"), fleet.submit("-c2")]
        waiting = fleet.submit("-c2", until="PENDING")
        self.assert_says(self.apply_script("prolog", BAD, status=1), "n1: a task fails: .*prolog failed")
        self.assertEqual(fleet.settled_nodes(), {"n1": "allocated", "n2": "allocated"})
        prologs = fleet.read("n1", "/tmp/ran")
        self.conf += "MaxArraySize=9\n"
        self.assert_says(self.apply_script("prolog", GOOD), "a task has run on n1")
        self.assertEqual(fleet.read("n1", "/tmp/ran"), prologs, "an unchanged prolog ran beside a job")
        self.assert_running(jobs)
        self.assertEqual(fleet.jobs()[waiting].state, "PENDING")

    @usually_on("24.11")
    def test_a_missing_mpi_library_and_the_sites_own_check(self):
        fleet = self.cluster()
        output = self.apply(self.conf + "MpiDefault=pmix_v2\n", "--no-rehearsal", "--allow-unmet-needs",
                            "--allow-lint-errors", status=1)
        self.assert_says(output, "a task fails: .*(?i:mpi)", "Rolled back")
        fleet.save(".confc.yaml", "fleet:\n  proof: [ls /scratch]\n")
        conf = self.conf + "MaxArraySize=9\n"
        self.assert_says(self.apply(conf, status=1), "No such file.*the check `ls /scratch` ended")
        fleet.on("n2", "mkdir /scratch")
        done = fleet.confc("apply", "slurm.conf", "-y", "--max-failed=1", "--format=json")
        result = json.loads(done.stdout)
        self.assertEqual((result["result"], result["proven_on"], result["left_behind"][0]["hosts"]),
                         ("applied", "n2", "n1"))

    @usually_on("22.05")
    def test_a_prolog_that_hangs_does_not_hold_up_the_way_back(self):
        fleet = self.cluster(nodes="n1")
        fleet.write(fleet.hosts, "/etc/hangs", "#!/bin/sh\nsleep 999\n", "755")
        output = self.apply(self.conf + "Prolog=/etc/hangs\n", "--timeout", "10", status=1)
        self.assert_says(output, "n1: a task fails: .*had not ended after 10 s", "Rolled back")
        self.assertEqual(fleet.settled_nodes(), {"n1": "idle"})

    @slow
    def test_no_job_is_preempted_for_it(self):
        fleet = self.cluster(slurm_conf(
            "ctl", "n[1-2]", "PartitionName=high Nodes=ALL Default=YES PriorityTier=9",
            "PartitionName=low Nodes=ALL", PreemptType="preempt/partition_prio", PreemptMode="CANCEL",
            SelectTypeParameters="CR_Core_Memory"))
        jobs = [fleet.submit("-p low --mem=1000"), fleet.submit("-p low --mem=1000")]
        self.assert_says(self.apply(self.conf + "MaxArraySize=9\n"), "a task has run on")
        self.assert_running(jobs)

    @slow
    def test_configless_nodes_fetch_cgroup_conf_in_their_own_wave(self):
        self.conf = slurm_conf("ctl", "n[1-3]", SlurmctldParameters="enable_configless")
        fleet = self.boot("ctl,n[1-3]")
        fleet.make_configless("n[1-3]")
        fleet.start(self.conf, "n[1-3]", files_on="ctl")
        job = fleet.submit("-w n1")
        text = fleet.read("ctl", "/etc/slurm/cgroup.conf") + "AllowedRAMSpace=90\n"
        fleet.save("cgroup.conf", text)
        self.assert_says(self.apply(self.conf, "--batch", "1"), "wave 1 of 3, stop slurmd: n2",
                         "wave 3 of 3, start slurmd: n3")
        self.assertEqual(set(fleet.on_each("cat /run/slurm/conf/cgroup.conf", "n[1-3]").values()), {text})
        self.assert_running([job])
        self.confc("status", "slurm.conf")


if __name__ == "__main__":
    main()
