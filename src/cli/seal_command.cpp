#include <fmt/core.h>

#include "benchaudit/render.h"
#include "cli/command.h"
#include "report/escape.h"
#include "seal/seal.h"
#include "util/log.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

int run_seal(const Arguments& arguments) {
  const seal::Request request{arguments.one("DIR"), arguments.one("--key"), arguments.has("--force")};
  if (arguments.has("--key") && request.private_key.empty()) throw Error("--key: the path is empty");
  const seal::Outcome outcome = seal::seal_folder(request);
  if (!outcome.audit.receipts.empty()) render(outcome.audit, {}, print);
  if (outcome.path.empty()) {
    log_warning(
        "not sealed: the audit found errors; correct them, or give --force to seal the bundle as it is");
    return k_exit_findings;
  }
  print(fmt::format("wrote {}: {}, {}, {}\n", report::printable(outcome.path), counted(outcome.files, "file"),
                    to_string(outcome.verdict), request.private_key.empty() ? "unsigned" : "signed"));
  return k_exit_clean;
}

Command describe_seal() {
  using Form = Parameter::Form;
  return {"seal",
          "Audit a bundle and record the digest of every file in it",
          {{"DIR", Form::required_operand, "The bundle's folder, in which benchaudit.seal.json is written"},
           {"--key", Form::option, "Sign with this Ed25519 or ECDSA P-256 private key (PEM)", "FILE"},
           {"--force", Form::flag, "Seal a refuted bundle, and replace an existing seal"}},
          run_seal};
}

const Registration k_seal_command(describe_seal);

}  // namespace
}  // namespace benchaudit::cli
