"""Installs confc outside the checkout in each way, and runs lint, diff, place and apply with the result."""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "fleet"))
from harness import FleetTest, main, slow, slurm_conf  # noqa: E402

BUILD = Path(os.environ.get("CONFC_BUILD", ROOT / "build"))


class InstallTest(FleetTest):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def shell(self, *words):
        done = subprocess.run(words, cwd=self.scratch, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def package(self, kind, pattern):
        self.shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", kind, "-B", self.scratch)
        return next(self.scratch.glob(pattern))

    def assert_works(self, prefix):
        self.assertTrue((prefix / "share/man/man1/confc.1").is_file())
        example = prefix / "share/doc/confc/examples/two-queues"
        fleet = self.loopback("ctl,n[1-2]")
        fleet.binary = str(prefix / "bin/confc")
        self.assert_says(self.confc("lint", str(example)), "multiple-defaults")
        self.confc("diff", f"{example}/slurm.conf", f"{example}/cluster.yaml")
        self.assert_says(self.confc("place", str(example), "--jobs", f"{example}/jobs.txt"), "gpu01")
        for host in fleet.hosts:
            (fleet.folder(host) / "slurm/slurm.conf").write_text(slurm_conf("ctl", "n[1-2]"))
        conf = slurm_conf("ctl", "n[1-2]", KillWait="45")
        self.apply(conf, "--slurm-version", "22.05", *fleet.options())
        self.assert_holds(conf)

    def assert_needs_only_the_c_library(self, prefix):
        libraries = dict(re.findall(r"(\S+) => (.+) \(", self.shell("ldd", prefix / "bin/confc")))
        outside = {name for name, path in libraries.items() if not path.startswith(str(prefix))}
        rest_of_glibc = {"libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1"}
        self.assertEqual(outside - rest_of_glibc, {"libc.so.6"})

    def test_no_library_comes_from_the_current_folder(self):
        (self.scratch / "libssh2.so.1").write_text("not a library")
        self.assertIn("confc", self.shell(BUILD / "confc", "--version"))

    def test_cmake_install(self):
        self.shell("cmake", "--install", BUILD, "--prefix", self.scratch / "prefix")
        self.assert_works(self.scratch / "prefix")

    def test_debian_package(self):
        package = self.package("DEB", "*.deb")
        self.assertIn("libssh2", self.shell("dpkg-deb", "--field", package, "Depends"))
        self.shell("dpkg-deb", "--extract", package, "root")
        self.assert_works(self.scratch / "root/usr")

    def test_tarball_needs_only_the_c_library(self):
        prefix = self.scratch / "any place"
        prefix.mkdir()
        self.shell("tar", "-xf", self.package("TGZ", "*.tar.gz"), "-C", prefix, "--strip-components=1")
        self.assert_needs_only_the_c_library(prefix)
        self.assertIn("libssh2", (prefix / "share/doc/confc/notices/libssh2-1-dev").read_text())
        self.assert_works(prefix)

    def test_rpm(self):
        """CONFC_RPM names one that tools/conda-packages made, which must also suit Red Hat 8."""
        given = os.environ.get("CONFC_RPM")
        package = Path(given).resolve() if given else self.package("RPM", "*.rpm")

        def query(option):
            return self.shell("rpm", "--dbpath", self.scratch / "db", "-qp", option, package).splitlines()

        self.assertEqual([line for line in query("--provides") if not line.startswith("confc")], [])
        of_loaders = ("rpmlib(", "rtld(", "ld-linux")
        needs = [line for line in query("--requires") if not line.startswith(of_loaders)]
        self.assertEqual({line.split("(")[0] for line in needs} - {"libm.so.6"}, {"libc.so.6"})
        if given:
            self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", " ".join(needs)))), 28)
        # A folder of the system's that it claimed would clash with the package that owns it.
        self.assertEqual([path for path in query("--list") if "confc" not in path], [])
        self.shell("sh", "-c", 'rpm2archive - <"$0" | tar -xz', package)
        prefix = self.scratch / "usr"
        self.assertTrue((prefix / "share/zsh/site-functions/_confc").is_file())
        self.assert_needs_only_the_c_library(prefix)
        self.assert_works(prefix)

    @slow
    def test_clone(self):
        self.shell("git", "clone", "--quiet", ROOT.as_uri(), "clone")
        self.shell("clone/dev", "build")
        self.shell("cmake", "--install", "clone/build", "--prefix", self.scratch / "prefix")
        self.assert_works(self.scratch / "prefix")


if __name__ == "__main__":
    main()
