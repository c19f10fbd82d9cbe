#include "engine/setup.h"

#include <fmt/core.h>

#include "checks/manifest/signature.h"
#include "engine/roots.h"
#include "engine/settings_file.h"
#include "util/file.h"
#include "util/log.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

constexpr std::uint64_t k_largest_setup_file = std::uint64_t{1} << 28U;

/// Finds the files that the settings and the flags name.
class SetupFiles {
 public:
  SetupFiles(const Source* trusted, std::string root, const Options& options)
      : trusted_(trusted), root_(std::move(root)), from_base_(!options.changed_since.empty()) {}

  /// A path in the settings file: inside the root.
  void add_configured(const std::string& path, std::vector<packs::PackFile>& files) const {
    const auto resolved = resolve_path("", path);
    if (!resolved) throw Error(fmt::format("{}: {} lies outside the audit root", k_settings_file, path));
    add(*trusted_, *resolved, files);
  }

  /// A path on the command line: anywhere on disk.
  void add_flagged(const std::string& path, std::vector<packs::PackFile>& files) const {
    if (from_base_ && trusted_ != nullptr) {
      const Located located = locate(path, "", false);
      if (located.root == root_) {
        if (trusted_->stat(located.path)) {
          add(*trusted_, located.path, files);
        } else {
          log_warning(fmt::format("{} is not in the base revision, so it is not used", path));
        }
        return;
      }
    }
    if (const auto folder = open_folder(path); folder && (*folder)->list("")) {
      add(**folder, "", files);
      return;
    }
    auto text = read_file(path);
    if (!text) throw Error(fmt::format("{}: {}", path, text.error().message));
    files.push_back({path, std::move(*text)});
  }

 private:
  /// A file, or every .toml file of a folder.
  static void add(const Source& source, const std::string& path, std::vector<packs::PackFile>& files) {
    if (const auto entry = source.stat(path); entry && entry->type == Entry::Type::folder) {
      for (const Entry& child : source.list(path).value_or(std::vector<Entry>())) {
        if (extension(child.name) == ".toml" && child.name != k_settings_file &&
            child.type != Entry::Type::folder) {
          add(source, join_path(path, child.name), files);
        }
      }
      return;
    }
    auto text = source.read(path, k_largest_setup_file);
    if (!text) throw Error(fmt::format("{}: {}", source.display(path), text.error().message));
    files.push_back({source.display(path), std::move(*text)});
  }

  const Source* trusted_;
  std::string root_;
  bool from_base_;
};

std::vector<std::string> split_selectors(const std::vector<std::string>& given, std::string_view flag,
                                         std::vector<Mention>& mentions) {
  std::vector<std::string> selectors;
  for (const std::string& list : given) {
    for (const std::string_view selector : split(list, ',')) {
      selectors.emplace_back(trim(selector));
      mentions.push_back({selectors.back(), std::string(flag)});
    }
  }
  return selectors;
}

/// A settings file may have come with the bundle whose seal is in question, so it cannot silence that check.
void keep_seals_checked(Settings& settings) {
  const auto mutes = [](std::string_view selector) {
    return family_of(selector) == "manifest" || family_of(selector) == "input";
  };
  std::erase_if(settings.ignore, mutes);
  std::erase_if(settings.severities, [&](const auto& entry) { return mutes(entry.first); });
  std::erase_if(settings.waivers, [&](const Waiver& waiver) { return mutes(waiver.rule); });
  if (!settings.select.empty()) settings.select.emplace_back("manifest");
  settings.include.clear();
  settings.exclude.clear();
  settings.baseline.clear();
}

void apply_flags(SettingsFile& file, const Options& options) {
  Settings& settings = file.settings;
  if (!options.public_key.empty()) keep_seals_checked(settings);
  if (!options.select.empty()) {
    settings.select = split_selectors(options.select, "--select", file.mentions);
    // Flags win: what the command line selects, the file cannot ignore.
    std::erase_if(settings.ignore, [&](const std::string& ignored) {
      return std::find(settings.select.begin(), settings.select.end(), ignored) != settings.select.end();
    });
  }
  for (std::string& selector : split_selectors(options.ignore, "--ignore", file.mentions))
    settings.ignore.push_back(std::move(selector));
  settings.builtin_packs = settings.builtin_packs && options.builtin_packs;
  settings.replay = settings.replay && options.replay;
  settings.allow_exec = options.allow_exec;
  settings.keep_claims = options.keep_claims;
  if (!options.public_key.empty()) {
    auto pem = read_file(options.public_key);
    if (!pem) throw Error(fmt::format("--key {}: {}", options.public_key, pem.error().message));
    if (const auto key = manifest::Key::from_public_pem(*pem); !key) {
      throw Error(fmt::format("--key {}: {}", options.public_key, key.error().message));
    }
    settings.public_key_pem = std::move(*pem);
  }
}

std::shared_ptr<const Auditor> make_auditor(SettingsFile file, const SetupFiles& files,
                                            const Options& options) {
  apply_flags(file, options);
  std::vector<packs::PackFile> user_packs;
  for (const std::string& path : file.settings.rule_packs) files.add_configured(path, user_packs);
  for (const std::string& path : options.rule_packs) files.add_flagged(path, user_packs);
  auto auditor = std::make_shared<const Auditor>(std::move(file.settings), user_packs);
  if (!file.mentions.empty()) {
    // A rule of a built-in pack may be named even while those packs are switched off.
    std::vector<const Rule*> rules = auditor->rules();
    const packs::PackSet switched_off(!auditor->settings().builtin_packs, {});
    for (const Rule* rule : switched_off.rules()) rules.push_back(rule);
    check_mentions(file.mentions, rules);
  }
  return auditor;
}

}  // namespace

void configure(Workspace& workspace, const Source& trusted, const std::string& root, const Options& options,
               AuditorCache& cache) {
  const SetupFiles files(&trusted, root, options);
  const std::string name(k_settings_file);
  if (const auto text = trusted.read(name, k_largest_setup_file)) {
    SettingsFile file = parse_settings(*text, trusted.display(name));
    file.settings.root = root;
    workspace.auditor = make_auditor(std::move(file), files, options);
  } else if (text.error().kind != Failure::Kind::missing) {
    throw Error(fmt::format("{}: {}", trusted.display(name), text.error().message));
  } else {
    if (!cache || !options.changed_since.empty()) cache = make_auditor({}, files, options);
    workspace.auditor = cache;
  }

  std::vector<packs::PackFile> baseline;
  const std::string& configured = workspace.auditor->settings().baseline;
  if (options.use_baseline && !options.baseline.empty()) {
    files.add_flagged(options.baseline, baseline);
  } else if (options.use_baseline && !configured.empty()) {
    files.add_configured(configured, baseline);
  }
  if (!baseline.empty()) {
    workspace.baseline_name = std::move(baseline.front().name);
    workspace.baseline = std::move(baseline.front().text);
  }
}

std::shared_ptr<const Auditor> auditor_without_root(const Options& options) {
  return make_auditor({}, SetupFiles(nullptr, {}, options), options);
}

}  // namespace benchaudit::engine
