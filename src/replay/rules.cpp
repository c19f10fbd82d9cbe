#include "replay/rules.h"

namespace benchaudit::replay {

const BuiltinRule k_value({
    .id = "replay/value",
    .summary = "A recorded checksum, loss or error differs from the reference kernel's",
    .explanation =
        "A receipt can agree with itself and still be wrong. This rule computes the result again from the "
        "workload's "
        "formula, in float64, and compares within the tolerance of the receipt's precision. It is only a "
        "warning "
        "where the workload is too sensitive for a miss to be a proof.\n\n"
        "    \"replay\": {\"kernel\": \"fib\", \"precision\": \"fp64\", \"parameters\": {\"n\": 10},\n"
        "               \"claims\": [{\"output\": \"value\", \"value\": 56}]}",
    .remedy = "Fix the measured code, or the parameters that describe it, and run the benchmark again.",
});

const BuiltinRule k_tensor({
    .id = "replay/tensor",
    .summary = "An output tensor differs from the reference kernel's",
    .explanation = "Every element of a dumped or listed tensor is compared with the float64 reference, and "
                   "the worst one is "
                   "named. A NaN or an infinity against a finite reference fails. For x = [1, 2] and h = [1, "
                   "1], fir gives "
                   "[1, 3], so this is refuted:\n\n"
                   "    {\"output\": \"y\", \"values\": [1.0, 2.0]}",
    .remedy = "Start at the element that is named; `benchaudit replay KERNEL --save DIR` writes the "
              "reference tensors.",
});

const BuiltinRule k_workload_misfit({
    .id = "replay/workload-misfit",
    .severity = Severity::warning,
    .summary = "The constants that a pack assumes do not fit the receipt",
    .explanation = "A pack may supply seeds and sizes that the receipt does not state. A mismatch is a proof "
                   "only when other "
                   "values confirm those constants. If none does, as when a run with seed 7 meets a pack "
                   "that assumes seed "
                   "42, either may be at fault.",
    .remedy = "Write a pack with this run's constants, or put a replay block in the receipt.",
});

const BuiltinRule k_back_ends({
    .id = "replay/back-ends",
    .severity = Severity::warning,
    .summary = "Back ends that ran the same workload disagree",
    .explanation = "Results that a pack declares to be of one workload are compared with each other, even "
                   "where no kernel can "
                   "recompute them. Agreement verifies nothing, since all may share a fault.\n\n"
                   "    {\"cpu\": {\"loss\": 0.25}, \"blas\": {\"loss\": 0.25}, \"gpu\": {\"loss\": 0.31}}",
    .remedy = "Find out which back end is wrong before you compare their times.",
});

const BuiltinRule k_loose_tolerance({
    .id = "replay/loose-tolerance",
    .severity = Severity::warning,
    .summary = "A stated tolerance is wider than the precision warrants",
    .explanation =
        "A wide tolerance lets a wrong kernel pass, at worst one that writes only zeros. It is not applied: "
        "the claim "
        "is judged at the auditor's own tolerance. For fp32 results near 1e-5, this is flagged:\n\n"
        "    {\"output\": \"y\", \"file\": \"y.npy\", \"sha256\": \"...\", \"atol\": 0.01}",
    .remedy = "Remove `atol` and `rtol`, or narrow them.",
});

const BuiltinRule k_invalid_block({
    .id = "replay/invalid-block",
    .summary = "A replay block cannot be understood",
    .explanation = "A block with an unknown kernel, key or parameter confirms nothing, and must not pass for "
                   "one that did. A "
                   "block of a newer version is a warning.\n\n"
                   "    \"replay\": {\"kernel\": \"rmsnrom\", \"precision\": \"fp32\", \"claims\": [...]}",
    .remedy = "Correct the block; `benchaudit replay KERNEL` prints a valid one.",
});

const BuiltinRule k_pinned_file({
    .id = "replay/pinned-file",
    .summary = "A tensor file is not the one that a replay block describes",
    .explanation =
        R"(Inputs and outputs are used only if they have the stated SHA-256 and the right shape. A file that is
absent, or of a kind that is not read, is a warning; a pickle such as a .pt file is never loaded. A dump of 400 bytes
cannot be this output of 200 elements:

    {"output": "y", "file": "y.bin", "dtype": "fp32", "sha256": "..."})",
    .remedy = "Commit the files that the run wrote, and write the block in the same run.",
});

const BuiltinRule k_program({
    .id = "replay/program",
    .severity = Severity::warning,
    .summary = "A project's reference program gave no answer",
    .explanation =
        "A block may name a program that benchaudit.toml declares. It runs only under --allow-exec. If it is "
        "not "
        "allowed, is not declared, fails, takes too long or prints no outputs, the block's claims are "
        "unverifiable.\n\n"
        "    \"replay\": {\"program\": \"oracle\", \"precision\": \"fp32\", \"claims\": [...]}",
    .remedy = "Declare the program in benchaudit.toml, and pass --allow-exec where you trust the repository.",
});

const BuiltinRule k_over_budget({
    .id = "replay/over-budget",
    .severity = Severity::note,
    .summary = "A replay would take more work or memory than the budget",
    .explanation = "Work and memory are estimated before a kernel runs, so that a receipt cannot stall the "
                   "audit. A gemm with "
                   "m = n = k = 100000 is unverifiable at once. For a replay block, which asks to be "
                   "confirmed, this is a "
                   "warning.",
    .remedy = "Raise the threshold that the message names, under [thresholds] in benchaudit.toml.",
});

const BuiltinRule k_unconfirmed({
    .id = "replay/unconfirmed",
    .severity = Severity::note,
    .summary = "A recorded result cannot be confirmed",
    .explanation = "No kernel computes the result, or agreement proves too little: a zero would also pass, "
                   "only a wide band can "
                   "be checked, or the reference is not finite. A loss of 0.0 on separable data is an "
                   "example. For a replay "
                   "block this is a warning.",
    .remedy = "Record a result that depends on the whole computation, such as a norm or the output tensor.",
});

const BuiltinRule k_formula({
    .id = "replay/formula",
    .severity = Severity::note,
    .summary = "The formula that a block's claims were judged against",
    .explanation =
        R"(A formula comes with the receipt, so a verified claim says only that the result is what this formula
gives. It is shown so that a reviewer can see whether it is the mathematics that the benchmark is about. This one
would confirm a kernel that does nothing:

    "replay": {"formula": "y = x", "precision": "fp16", "inputs": {...}, "claims": [...]})",
    .remedy = "Read the formula.",
});

const BuiltinRule k_device({
    .id = "replay/device",
    .severity = Severity::note,
    .summary = "A formula ran on the CPU because a device could not take it",
    .explanation =
        R"(The OpenCL device that --device names, or the GPU that `auto` would take, is absent, lacks float64 or
memory, or failed. The verdict is the same on the CPU, but the CPU's budget applies.

    benchaudit check --device gfx1100)",
    .remedy = "Install the device's OpenCL driver and CLBlast, or pass --device cpu.",
});

const BuiltinRule k_other_workload({
    .id = "replay/other-workload",
    .severity = Severity::warning,
    .summary = "A replay block proves another problem than the one that was timed",
    .explanation =
        R"(Kernels take other paths at other sizes and in other formats, so a block proves only the problem that it
replays. The sizes and the format stated beside the block, or above it, are compared with its parameters and
tensors. A run with a backward pass needs a claim about a gradient. Of a list of blocks, one has to fit.

    {"m": 4096, "median_ms": 1.02, "replay": {"kernel": "gemm", "parameters": {"m": 64}, ...}})",
    .remedy = "Save the tensors of the timed run itself, and claim its gradients too.",
});

const BuiltinRule k_flops({
    .id = "replay/flops",
    .severity = Severity::warning,
    .summary = "A stated FLOP/s does not fit the operations of the replayed problem",
    .explanation =
        R"(The operations of a block's matrix products are counted, at two for each multiplication, and divided by
the time beside it. The forward pass, the backward pass and both are accepted, and half of each under a mask. A product
of two 1024 x 1024 matrices in 1 ms is 2.15 TFLOP/s, so this is flagged:

    {"median_ms": 1.0, "tflops": 4.29, "replay": {"formula": "y = matmul(x, w) + b", ...}})",
    .remedy = "Compute the rate from the sizes and the time that the receipt states.",
});

bool replay_wanted(const Settings& settings) {
  return settings.replay && (settings.enabled(k_value.id) || settings.enabled(k_tensor.id));
}

}  // namespace benchaudit::replay
