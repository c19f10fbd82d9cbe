"""An audit that did not finish never exits 0, and leaves no half-written file."""
import json
import os
import pty
import resource
import select
import signal
import subprocess

from reporting import Reporting, receipt
from support import BINARY


def limit_file_size() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))


class Interruptions(Reporting):
    def setUp(self):
        super().setUp()
        self.write("runs/a.json", receipt(True))
        self.last = self.render("json", "runs")
        self.write("out/report", self.last)

    def assert_output_untouched(self):
        self.assertEqual({f.name: f.read_text() for f in (self.dir / "out").iterdir()}, {"report": self.last})

    def assert_write_fails(self, stdout, cause):
        run = subprocess.run([BINARY, "check", "runs"], cwd=self.dir, stdout=stdout, stderr=subprocess.PIPE, text=True)
        self.assertEqual(run.returncode, 2)
        self.assertIn(cause, run.stderr)

    def test_a_full_disk(self):
        self.assertIn("No space left", self.run_tool("check", "runs", "--output", "/dev/full", exit=2).stderr)
        with open("/dev/full", "w") as full:
            self.assert_write_fails(full, "No space left")

    def test_a_write_that_fails_midway_keeps_the_old_file(self):
        self.write("runs/b.json", receipt(False))
        self.run_tool("check", "runs/a.json", "--write-baseline", "known", exit=0)
        for flag, self.last in (("--output", self.last), ("--write-baseline", (self.dir / "known").read_text())):
            self.write("out/report", self.last)
            run = self.run_tool("check", "runs", flag, "out/report", exit=2, preexec_fn=limit_file_size)
            self.assertIn("cannot write out/report", run.stderr)
            self.assert_output_untouched()

    def test_a_missing_folder(self):
        self.assertIn("absent/report", self.run_tool("check", "runs", "--output", "absent/report", exit=2).stderr)

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_write_fails(writer, "Broken pipe")
        os.close(writer)

    def test_a_signal_during_the_audit(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen([BINARY, "check", "-", "--output", "out/report"], cwd=self.dir, stdin=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as audit:
                # More than a pipe holds, so this returns only once the program is reading.
                audit.stdin.write(b" " * 1_000_000)
                audit.stdin.flush()
                audit.send_signal(number)
                self.assertEqual(audit.wait(), -number)
            self.assert_output_untouched()

    def test_a_signal_while_the_report_is_written(self):
        for i in range(40):
            self.write(f"runs/{i}.json", receipt(*[False] * 20, seed=i))
        words = [BINARY, "check", "runs", "--jobs", "4", "--claims", "--format", "json", "--output", "out/report"]
        with subprocess.Popen(words, cwd=self.dir, stderr=subprocess.DEVNULL) as audit:
            while audit.poll() is None and len(os.listdir(self.dir / "out")) == 1:
                pass
            audit.terminate()
        self.assertEqual(os.listdir(self.dir / "out"), ["report"])
        self.assertEqual(len(json.loads((self.dir / "out/report").read_text())["receipts"]), 41)


class Progress(Reporting):
    def stderr_of_a_long_audit(self, reader, writer):
        with subprocess.Popen([BINARY, "check", "-"], cwd=self.dir, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                              stderr=writer, env={"TERM": "xterm"}) as audit:
            audit.stdin.write(b" " * 1_000_000)
            audit.stdin.flush()
            self.assertRaises(subprocess.TimeoutExpired, audit.wait, 0.5)
            audit.communicate(json.dumps(receipt(True)).encode())
        shown = b""
        while select.select([reader], [], [], 0.2)[0]:
            shown += os.read(reader, 4096)
        os.close(reader)
        os.close(writer)
        return shown

    def test_the_bar_is_drawn_and_erased_on_a_terminal_only(self):
        self.assertRegex(self.stderr_of_a_long_audit(*pty.openpty()), rb"^\rauditing \[=+\] 1/1 files\x1b\[K\r\x1b\[K$")
        self.assertEqual(self.stderr_of_a_long_audit(*os.pipe()), b"")
