#include "packs/pack_set.h"

namespace benchaudit::packs {

struct PackSet::Packs {};
PackSet::PackSet(bool, const std::vector<PackFile>&) {}
PackSet::~PackSet() = default;
bool PackSet::recognises(const Document&) const {
  return false;
}
void PackSet::run(Receipt&) const {}
std::vector<const Rule*> PackSet::rules() const {
  return {};
}

}  // namespace benchaudit::packs
