#include "engine/roots.h"

#include <fmt/core.h>

#include <filesystem>

#include "benchaudit/status.h"
#include "source/repository.h"

namespace benchaudit::engine {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// Resolves the links above a file but not the file itself, which the source must judge against the root.
fs::path real_path(const std::string& path) {
  std::error_code problem;
  const fs::path absolute = fs::absolute(path, problem);
  const bool folder = is_folder(absolute) || !absolute.has_filename();
  fs::path real = fs::weakly_canonical(folder ? absolute : absolute.parent_path(), problem);
  if (problem) throw Error(fmt::format("{}: {}", path, problem.message()));
  if (!folder) return real / absolute.filename();
  return real.has_filename() ? real : real.parent_path();
}

}  // namespace

Located locate(const std::string& path, const std::string& root_option, bool must_exist) {
  if (must_exist && !is_present(path)) throw Error(fmt::format("{}: no such file or folder", path));
  const fs::path real = real_path(path);
  fs::path root = is_folder(real) ? real : real.parent_path();
  if (!root_option.empty()) {
    if (!is_folder(root_option)) throw Error(fmt::format("--root {}: no such folder", root_option));
    root = real_path(root_option);
  } else if (const std::string repository = enclosing_repository(root); !repository.empty()) {
    root = repository;
  }
  const fs::path relative = real.lexically_relative(root);
  if (relative.empty() || *relative.begin() == "..") {
    throw Error(fmt::format("{} lies outside the audit root {}", path, root.string()));
  }
  return {root, relative == "." ? std::string() : relative.string()};
}

}  // namespace benchaudit::engine
