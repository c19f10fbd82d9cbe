import shutil
import unittest
from pathlib import Path

from building import Building
from support import BINARY, PROJECT

BUILD = Path(BINARY).parent


class Installed(Building):
    def test_a_moved_installation_audits_and_is_found_by_cmake(self):
        self.command("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        prefix = (self.dir / "first").rename(self.dir / "moved")
        for name in ("share/man/man1/benchaudit.1", "share/bash-completion/completions/benchaudit"):
            self.assertIn("baseline", (prefix / name).read_text())
        self.assertNotIn(str(PROJECT), self.command("ldd", prefix / "bin/benchaudit"))
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(str(PROJECT), file.read_text())
        self.assert_audits(prefix / "bin/benchaudit", "check")
        self.assert_audits(self.build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}"))

    def test_fetch_content_configures(self):
        """test_fetch_content.py builds it too, which takes minutes."""
        self.command("cmake", "-G", "Ninja", "-S", PROJECT / "tests/install/consumer", "-B", "consumer",
                     "-DBENCHAUDIT_GIT_URL=unused", f"-DFETCHCONTENT_SOURCE_DIR_BENCHAUDIT={PROJECT}")
        steps = self.command("ninja", "-C", "consumer", "-t", "commands", "all")
        self.assertIn("libbenchaudit.a", steps)
        self.assertNotIn("unit_tests", steps)

    def package(self, generator, pattern):
        self.command("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.dir)
        return next(self.dir.glob(pattern))

    def test_the_tarball_runs_where_it_is_unpacked(self):
        self.command("tar", "xf", self.package("TGZ", "*.tar.gz"))
        self.assert_audits(next(self.dir.glob("benchaudit-*/bin/benchaudit")), "check")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's dpkg-dev")
    def test_the_deb_depends_on_linked_and_loaded_libraries(self):
        deb = self.package("DEB", "*.deb")
        depends = [entry.split()[0] for entry in self.command("dpkg-deb", "--field", deb, "Depends").split(",")]
        for library in ("libc6", "libgit2", "libarchive", "libopenblas"):
            self.assertTrue(any(name.startswith(library) for name in depends), (library, depends))
        self.assertFalse([name for name in depends if name.endswith("-dev")])
        self.command("apt-get", "install", "--simulate", deb)
        self.command("dpkg-deb", "--extract", deb, "root")
        self.assert_audits(self.dir / "root/usr/bin/benchaudit", "check")
