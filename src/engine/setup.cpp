#include "engine/setup.h"

#include <fmt/core.h>

#include <filesystem>

#include "checks/manifest/signature.h"
#include "engine/changed_paths.h"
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
  SetupFiles(const Source* trusted, std::string root, const Options& options,
             const std::vector<std::string>& changed = {})
      : trusted_(trusted),
        root_(std::move(root)),
        from_base_(trusted != nullptr && !options.changed_since.empty()),
        changed_(changed),
        is_changed_(changed_.includes(k_settings_file)) {}

  bool packs_read_files = false;

  /// Whether the change edits the settings, or a file that was asked for.
  bool is_changed() const { return is_changed_; }

  /// A path in the settings file: inside the root.
  void add_configured(const std::string& path, std::vector<packs::PackFile>& files) {
    const auto resolved = resolve_path("", path);
    if (!resolved) throw Error(fmt::format("{}: {} lies outside the audit root", k_settings_file, path));
    note_use(*resolved);
    add(*trusted_, *resolved, files);
  }

  /// A path on the command line: anywhere on disk.
  void add_flagged(const std::string& path, std::vector<packs::PackFile>& files) {
    if (const auto inside = place_in_change(path)) {
      if (trusted_->stat(*inside)) {
        add(*trusted_, *inside, files);
      } else {
        log_warning(fmt::format("{} is not in the base revision, so it is not used", path));
      }
    } else if (const auto folder = open_folder(path); folder && (*folder)->list("")) {
      add(**folder, "", files);
    } else {
      auto text = read_file(path);
      if (!text) throw Error(fmt::format("{}: {}", path, text.error().message));
      files.push_back({path, std::move(*text)});
    }
  }

  Result<std::string> read_key(const std::string& path) {
    const auto inside = place_in_change(path);
    if (!inside) return read_file(path);
    if (trusted_->stat(*inside)) return trusted_->read(*inside, k_largest_setup_file);
    return fail("it is not in the base revision, and a key that comes with the change proves nothing");
  }

 private:
  /// The path in the root, if the base or the change has it. A file that git ignores comes from neither.
  std::optional<std::string> place_in_change(const std::string& path) {
    if (!from_base_) return std::nullopt;
    // The path as typed comes first, since the change may have put a link on the way.
    const std::string typed = std::filesystem::absolute(path).lexically_normal().lexically_relative(root_);
    const Located real = locate(path, "", false);
    for (const auto& inside :
         {resolve_path("", typed), real.root == root_ ? std::optional(real.path) : std::nullopt}) {
      if (inside && (note_use(*inside) || trusted_->stat(*inside))) return inside;
    }
    return std::nullopt;
  }

  /// Returns whether the change edits the file, or a file of the folder.
  bool note_use(const std::string& path) {
    const bool edited = changed_.includes(path) || changed_.has_one_below(path);
    is_changed_ = is_changed_ || edited;
    return edited;
  }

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
  ChangedPaths changed_;
  bool is_changed_;
};

/// Whether the text calls `file`, `files` or a helper such as `file_text`.
bool calls_file_helper(std::string_view text) {
  constexpr std::string_view k_word = "file";
  for (std::size_t at = 0; (at = text.find(k_word, at)) != std::string_view::npos; at += k_word.size()) {
    const std::size_t next = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_ ", at);
    const bool starts_word = at == 0 || !(is_letter(text[at - 1]) || text[at - 1] == '_');
    if (starts_word && next != std::string_view::npos && contains("('\"", text.substr(next, 1)) &&
        !contains(trim(text.substr(at, next - at)), " "))
      return true;
  }
  return false;
}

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

void apply_flags(SettingsFile& file, SetupFiles& files, const Options& options) {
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
  settings.device = options.device;
  settings.keep_claims = options.keep_claims;
  if (!options.public_key.empty()) {
    auto pem = files.read_key(options.public_key);
    if (!pem) throw Error(fmt::format("--key {}: {}", options.public_key, pem.error().message));
    if (const auto key = manifest::Key::from_public_pem(*pem); !key) {
      throw Error(fmt::format("--key {}: {}", options.public_key, key.error().message));
    }
    settings.public_key_pem = std::move(*pem);
  }
}

std::shared_ptr<const Auditor> make_auditor(SettingsFile file, SetupFiles& files, const Options& options) {
  apply_flags(file, files, options);
  std::vector<packs::PackFile> user_packs;
  for (const std::string& path : file.settings.rule_packs) files.add_configured(path, user_packs);
  for (const std::string& path : options.rule_packs) files.add_flagged(path, user_packs);
  for (const packs::PackFile& pack : user_packs) files.packs_read_files |= calls_file_helper(pack.text);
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

bool configure(Workspace& workspace, const Source& trusted, const std::string& root, const Options& options,
               AuditorCache& cache) {
  SetupFiles files(&trusted, root, options, workspace.reached);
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
  workspace.packs_read_files = files.packs_read_files;
  return files.is_changed();
}

std::shared_ptr<const Auditor> auditor_without_root(const Options& options) {
  SetupFiles files(nullptr, {}, options);
  return make_auditor({}, files, options);
}

}  // namespace benchaudit::engine
