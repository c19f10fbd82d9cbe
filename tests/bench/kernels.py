#!/usr/bin/python3
"""Times every tuned kernel against NumPy and SciPy, and prints a Markdown table.

    tests/bench/kernels.py [--binary build/benchaudit] [--only fft,gemm] [RECEIPT...]

Both sides get the same float64 inputs and every core, and allocate their outputs. A time is the best of all runs,
taken in alternating rounds. Outputs are compared, and a difference ends the run. For each RECEIPT, the time and peak
memory of a full audit follow.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kernel_peers
import numpy as np
import scipy

PROBLEMS = {
    "fir": "n=1048576 taps=127",
    "fft": "n=1048576",
    "fft_convolve": "n=1048576 taps=4096",
    "stft": "n=1048576 frame=1024 hop=256",
    "resample": "n=1048576",
    "gaussian2d": "height=1024 width=1024",
    "conv3x3": "height=56 width=56 in_channels=64 out_channels=64",
    "unet": "height=128 width=128",
    "mlp_sgd": "batch=128 inputs=512 hidden=1024 outputs=256 steps=20",
    "dense_adam": "layers=784,256,256,10 samples=2048 batch=128 epochs=1",
    "rmsnorm": "rows=1024 columns=2048",
    "layernorm": "rows=1024 columns=2048",
    "masked_softmax": "rows=1024 columns=1024",
    "swiglu": "rows=1024 columns=2048",
    "gelu_residual": "rows=1024 columns=2048",
    "rope": "rows=1024 columns=2048",
    "attention": "query_heads=8 kv_heads=2 queries=512 keys=512 channels=64 value_channels=64",
    "gemm": "m=1024 n=1024 k=1024",
    "garch": "series=2000 n=390",
    "rolling_sum_squares": "series=4000 n=390",
}
# OpenBLAS's threads spin for a while after a product, which would take a core from the other side.
SETTLING_SECONDS = 0.3


def output_of(*command: str) -> subprocess.CompletedProcess:
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{run.stdout}{run.stderr}")
    return run


def compare(kernel: str, peer: kernel_peers.Arrays, folder: Path) -> None:
    for name, expected in peer.items():
        got = np.load(folder / f"{name}.npy")
        if got.shape != np.shape(expected) or not np.abs(got - expected).max() <= 1e-9 * np.abs(expected).max():
            sys.exit(f"{kernel}: the two sides disagree on {name}")


def measure(options: argparse.Namespace, kernel: str) -> tuple[float, float]:
    """The best seconds of the tuned kernel and of its peer."""
    command = [options.binary, "replay", kernel, *PROBLEMS[kernel].split()]
    peer = getattr(kernel_peers, kernel)
    with tempfile.TemporaryDirectory() as scratch:
        parameters = json.loads(output_of(*command, "--save", scratch).stdout)["replay"]["parameters"]
        inputs = {path.stem: np.load(path) for path in Path(scratch, "inputs").iterdir()}
        compare(kernel, peer(parameters, **inputs), Path(scratch, "outputs"))
    ours, theirs = [], []
    for _ in range(options.rounds):
        time.sleep(SETTLING_SECONDS)
        ours += map(float, output_of(*command, "--time", str(options.runs)).stderr.split()[1:])
        for _ in range(options.runs):
            start = time.perf_counter()
            peer(parameters, **inputs)
            theirs.append(time.perf_counter() - start)
    return min(ours), min(theirs)


def audit_cost(binary: str, receipt: str) -> tuple[float, float]:
    """Wall seconds and peak MB."""
    start = time.perf_counter()
    with subprocess.Popen([binary, "check", receipt], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"cannot audit {receipt}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("receipts", nargs="*", metavar="RECEIPT")
    parser.add_argument("--binary", default=str(Path(__file__).resolve().parents[2] / "build" / "benchaudit"))
    parser.add_argument("--only", type=lambda names: names.split(","), default=list(PROBLEMS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--runs", type=int, default=5, help="in each round")
    options = parser.parse_args()
    if unknown := set(options.only) - set(PROBLEMS):
        parser.error(f"not a tuned kernel: {', '.join(sorted(unknown))}")
    return options


def main() -> None:
    options = read_options()
    # A child's peak memory starts from its parent's, so audits come before the large arrays.
    audits = {name: sorted(audit_cost(options.binary, name) for _ in range(options.rounds)) for name in options.receipts}
    hardware = output_of(options.binary, "replay", "--self-test", "fib").stdout.splitlines()[:2]
    print(f"{'. '.join(hardware)}. {len(os.sched_getaffinity(0))} cores, NumPy {np.__version__}, SciPy {scipy.__version__}.\n")
    print("| Kernel | Problem | benchaudit, ms | NumPy/SciPy, ms | Speedup |\n|---|---|--:|--:|--:|")
    speedups = []
    for kernel in options.only:
        ours, theirs = measure(options, kernel)
        speedups.append(theirs / ours)
        print(f"| `{kernel}` | `{PROBLEMS[kernel]}` | {ours * 1e3:.2f} | {theirs * 1e3:.2f} | {theirs / ours:.2f}x |", flush=True)
    print(f"| **Geometric mean** | | | | **{statistics.geometric_mean(speedups):.2f}x** |")
    for name, costs in audits.items():
        seconds, megabytes = costs[len(costs) // 2][0], max(cost[1] for cost in costs)
        print(f"\nA full audit of {Path(name).name} takes {seconds:.2f} s (median of {len(costs)}) and {megabytes:.0f} MB at its peak.")


if __name__ == "__main__":
    main()
