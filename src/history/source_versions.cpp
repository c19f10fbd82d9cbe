#include "history/source_versions.h"

#include "history/lineage.h"
#include "util/path.h"

namespace benchaudit::history {

void SourceVersions::add_turns(const std::string& path, Algorithm algorithm, const std::string& digest,
                               std::vector<const git::Change*>& turns) const {
  const Turns& all =
      turns_.get(join_path(algorithm_name(algorithm), path), [&] { return turns_of(path, algorithm); });
  for (const std::string& key : {digest, std::string()}) {
    if (const auto found = all.find(key); found != all.end())
      turns.insert(turns.end(), found->second.begin(), found->second.end());
  }
}

SourceVersions::Turns SourceVersions::turns_of(const std::string& path, Algorithm algorithm) const {
  Turns turns;
  for (const git::Change& change : must_read(history_.changes(path))) {
    std::vector<git::Item> versions = change.before;
    versions.push_back(change.after);
    for (const git::Item& version : versions) {
      const git::Digests digests =
          version.is_file() ? session_.contents().digests(version.id, algorithm).value_or(git::Digests())
                            : git::Digests();
      turns[digests.stored].push_back(&change);
      for (const std::string& other : {digests.with_crlf, digests.lfs_oid}) {
        if (!other.empty() && other != digests.stored) turns[other].push_back(&change);
      }
    }
  }
  return turns;
}

}  // namespace benchaudit::history
