// Rule packs: TOML files that recognise a kind of receipt and declare what must hold in it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "claims/receipt.h"

namespace benchaudit::packs {

struct PackFile {
  std::string name;  ///< For messages.
  std::string text;
};

/// Immutable once built, and safe to use from many threads.
class PackSet {
 public:
  /// Throws `Error`, naming the file and line, for a mistake in a pack.
  PackSet(bool with_builtin, const std::vector<PackFile>& user_packs);
  ~PackSet();

  /// Whether some pack recognises the document.
  bool recognises(const Document& document) const;
  /// Runs every pack that recognises the receipt.
  void run(Receipt& receipt) const;
  /// The rules that the packs define beyond the built-in table.
  std::vector<const Rule*> rules() const;

 private:
  struct Packs;
  std::unique_ptr<Packs> packs_;
};

}  // namespace benchaudit::packs
