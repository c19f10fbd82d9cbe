import shutil

from building import Building
from support import PROJECT


class FetchContent(Building):
    def publish(self):
        """A repository with the sources as they are now, committed or not."""
        origin = self.dir / "origin"
        for folder in ("cmake", "docs", "include", "rules", "src"):
            shutil.copytree(PROJECT / folder, origin / folder)
        for file in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(PROJECT / file, origin)
        git = ("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        self.command(*git, "init", "--initial-branch", "main")
        self.command(*git, "add", ".")
        self.command(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Sources")
        return origin

    def test_a_program_builds_from_a_git_url_and_the_installed_binary_outlives_the_checkout(self):
        origin = self.publish()
        consumer = self.build_consumer(f"-DBENCHAUDIT_GIT_URL={origin.as_uri()}", "-DBENCHAUDIT_INSTALL=ON",
                                       "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
        self.assert_audits(consumer)

        self.command("cmake", "--install", consumer.parent, "--prefix", self.dir / "prefix")
        shutil.rmtree(origin)
        shutil.rmtree(consumer.parent)
        self.assert_audits(self.dir / "prefix/bin/benchaudit", "check")
