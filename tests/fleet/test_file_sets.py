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

    def test_a_clone_made_under_umask_077_and_its_private_files(self):
        fleet = self.fleet
        fleet.write("ctl,n[1-2],login", "/etc/slurm/plugstack.conf", "# old\n")
        fleet.write("ctl,n[1-2]", "/etc/slurm/epilog", "login hunter1\n", "700")
        conf = OLD + ("Include parts.conf\nEpilog=/etc/slurm/epilog\nTaskProlog=/etc/slurm/task\n"
                      "AuthAltTypes=auth/jwt\nAuthAltParameters=jwt_key=/etc/slurm/jwt\n")
        for name, text in {"slurm.conf": conf, "plugstack.conf": "include spank.d/*\n", "spank.d/a": "",
                           "epilog": "login hunter2\n", "task": "", "jwt": "hunter3",
                           "parts.conf": "JobCompPass=hunter4\n"}.items():
            fleet.save(name, text)
        fleet.admin("chmod -R go-rwx .; chmod u+x epilog")
        output = self.apply(conf, *BLIND, status=1)
        self.assert_says(output, "parts.conf is new and private", "extra_files: .{path: parts.conf")
        for form in ("text", "json"):
            output += self.confc("status", "slurm.conf", *BLIND, "--format", form, status=1)
        fleet.save("parts.conf", "MaxJobCount=5000\n")
        output += self.apply(conf, *BLIND) + self.confc("history", "slurm.conf", "--format", "json")
        self.assertNotIn("hunter", output)
        listing = "cd /etc/slurm; stat -c '%n %a %U' *.conf spank.d spank.d/* task epilog jwt || :"
        everywhere = ("parts.conf 644 root\nplugstack.conf 644 root\nslurm.conf 644 root\n"
                      "spank.d 755 root\nspank.d/a 644 root\ntask 755 root\nepilog 700 root\n")
        self.assertEqual(fleet.on("n1", listing), everywhere)
        self.assertEqual(fleet.on("ctl", listing), everywhere + "jwt 600 slurm\n")
        self.confc("status", "slurm.conf", *BLIND)

    def test_scripts_in_a_shared_folder_are_backed_up_once_and_out_of_the_patterns_reach(self):
        fleet = self.fleet
        for name in ("a", "a.bak20260101000000", "retired"):
            fleet.write("ctl", f"/shared/prolog.d/{name}", "old\n", "755")
        fleet.on_each("ln -s /shared/prolog.d /etc/slurm/prolog.d")
        fleet.on("n2", "mount -o remount,bind,ro /shared")
        conf = OLD + "Prolog=/etc/slurm/prolog.d/*\n"
        for text in ("one\n", "two\n"):
            fleet.save("prolog.d/a", text)
            fleet.admin("chmod +x prolog.d/a")
            self.apply(conf, *BLIND, "--prune", "--keep-backups", "1")
        self.assertEqual(fleet.on("n2", "cd /etc/slurm/prolog.d; ls -A; cat a .backups/a.*"),
                         ".backups\na\ntwo\nold\none\n")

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
