"""What becomes of the files, on hosts that have sshd and no Slurm."""

from harness import FleetTest, main, slurm_conf

OLD = slurm_conf("ctl", "n[1-2]")
NEW = slurm_conf("ctl", "n[1-2]", MaxJobCount="5000")
BLIND = ("--no-health-check", "--slurm-version", "22.05")


class FileSetTest(FleetTest):
    def setUp(self):
        self.stubs("ctl,n[1-2],login").write("ctl,n[1-2],login", "/etc/slurm/slurm.conf", OLD)

    def test_includes_new_files_and_leftovers_and_their_rollback(self):
        fleet = self.fleet
        fleet.write("n1", "/etc/slurm/gres.conf", "# local\n")
        fleet.save("it's here/more $(x).conf", "MaxJobCount=5000 # '\\ \u00e9 %s\n")
        fleet.save("prolog", "#!/bin/sh\n")
        (fleet.work / "prolog").chmod(0o750)
        fleet.save(".confc.yaml",
                   "extra_files: [prolog, \"it's here/more $(x).conf\"]\nfleet: {extra_hosts: login}\n")
        fleet.save("parts/limits.conf", "MaxJobCount=5000\n")
        conf = OLD + "Include parts/limits.conf\n"
        self.assert_says(self.apply(conf, *BLIND), "n1: gres.conf is not among the new files",
                         "Guards skipped.*hardware")
        self.assert_holds(conf)
        for name in ("parts/limits.conf", "it's here/more $(x).conf"):
            self.assertEqual(fleet.read("login", f"/etc/slurm/{name}"), (fleet.work / name).read_text())
        self.assertEqual(fleet.on("n2", "cd /etc/slurm; stat -c %a prolog parts parts/*"), "750\n755\n644\n")
        self.assertFalse(fleet.succeeds("login", "test -s /run/systemctl.log"))

        self.apply(conf, *BLIND, "--prune")
        self.assertFalse(fleet.succeeds("n1", "test -e /etc/slurm/gres.conf"))
        (fleet.work / ".confc.yaml").unlink()
        self.confc("rollback", "--controller", "ctl", "--yes")
        self.assert_holds(OLD)
        self.assertFalse(fleet.succeeds("n2", "test -e /etc/slurm/prolog -o -e /etc/slurm/parts/limits.conf"))

    def test_a_shared_folder_behind_symlinks_is_written_once(self):
        self.fleet.on("ctl", "install -o deploy -m 640 /etc/slurm/slurm.conf /shared/site.conf")
        self.fleet.on_each("ln -sf /shared/site.conf /etc/slurm/slurm.conf")
        self.fleet.on("n2", "mount -o remount,bind,ro /shared")
        self.apply(NEW, *BLIND)
        self.assert_holds(NEW)
        self.assertEqual(set(self.fleet.on_each("readlink /etc/slurm/slurm.conf").values()),
                         {"/shared/site.conf\n"})
        self.assertRegex(self.fleet.on("ctl", "cd /shared; stat -c '%n %U %a' $(ls -A)"),
                         r"\Asite.conf deploy 640\nsite.conf.bak\d{14} deploy 640\n\Z")

    def test_only_our_own_backups_are_pruned(self):
        self.fleet.write("n1", "/etc/slurm/slurm.conf.bak20200101000000", "by hand\n")
        for count in (1, 2, 3):
            self.apply(OLD + f"MaxArraySize={count}\n", *BLIND, "--keep-backups", "1")
        self.assertEqual(self.fleet.on("n1", "cat /etc/slurm/slurm.conf.bak*"),
                         "by hand\n" + OLD + "MaxArraySize=2\n")

    def test_an_unreachable_host_stops_it_unless_allowed(self):
        self.fleet.forget_host_key("n2")
        self.assert_says(self.apply(NEW, *BLIND, status=1), "cannot reach 1 host", "--max-unreachable 1")
        self.assert_holds(OLD)
        self.assert_says(self.apply(NEW, *BLIND, "--max-unreachable", "1"), "Not reached: n2")
        self.assert_holds(NEW, "ctl,n1")

    def test_a_trial_on_one_node_says_so_and_is_rolled_back_wherever_it_has_spread(self):
        self.assert_says(self.apply(NEW, *BLIND, "--nodes", "n1"), "took part run", "Left out by --nodes: n2")
        self.assert_says(self.confc("status", "slurm.conf", *BLIND, "--nodes", "n1"), "that was read matches")
        self.assert_says(self.apply(NEW, *BLIND, "--extra-hosts", "login"), "The fleet runs on the new")
        self.assert_says(self.confc("rollback", "slurm.conf", status=1), "no answer. In a script, pass --yes")
        self.assert_holds(NEW)
        self.confc("rollback", "slurm.conf", input="yes\n")
        self.assert_holds(OLD)

    def test_a_misspelt_host_is_refused_without_a_list_of_steps(self):
        output = self.apply(NEW, *BLIND, "--nodes", "m[1-2]", status=1)
        self.assert_says(output, r"no node m\[1-2\]: check --nodes")
        self.assertNotIn("Steps", output)

    def test_a_change_that_may_lose_jobs_needs_leave_when_the_queue_is_not_read(self):
        self.assert_says(self.apply(slurm_conf("ctl", "n1"), *BLIND, status=1), "queue was not read",
                         "--allow-job-loss")
        self.assert_holds(OLD)


if __name__ == "__main__":
    main()
