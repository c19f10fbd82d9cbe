// Runs each fuzz target on the inputs kept in the folder of its name.
#include <fmt/core.h>

#include <array>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "targets.h"

namespace benchaudit::fuzz {
namespace {

using Target = void (*)(std::string_view);

void replay_corpus(const std::filesystem::path& corpus) {
  constexpr std::array<std::pair<const char*, Target>, 5> k_targets{{{"read", &read_target},
                                                                     {"config", &config_target},
                                                                     {"stored", &stored_target},
                                                                     {"audit", &audit_target},
                                                                     {"replay", &replay_target}}};
  for (const auto& [name, target] : k_targets) {
    require(!std::filesystem::is_empty(corpus / name), "every target has inputs");
    for (const auto& entry : std::filesystem::directory_iterator(corpus / name)) {
      fmt::print(stderr, "{}\n", entry.path().string());
      std::ifstream file(entry.path(), std::ios::binary);
      target(std::string(std::istreambuf_iterator<char>(file), {}));
    }
  }
}

}  // namespace
}  // namespace benchaudit::fuzz

int main(int argc, char** argv) {
  try {
    benchaudit::fuzz::require(argc == 2, "the one argument is the corpus folder");
    benchaudit::fuzz::replay_corpus(argv[1]);
    return 0;
  } catch (const std::exception& cause) {
    benchaudit::fuzz::require(false, cause.what());
  }
}
