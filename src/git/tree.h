// One folder of a commit.
#pragma once

#include <memory>
#include <string_view>

#include "git/object.h"
#include "util/function_ref.h"

struct git_tree;

namespace benchaudit::git {

/// Immutable, so any thread may read it. The default is an empty folder.
class Tree {
 public:
  Tree() = default;
  explicit Tree(std::shared_ptr<const git_tree> tree) : tree_(std::move(tree)) {}

  std::size_t size() const;
  Item find(std::string_view name) const;
  void for_each(FunctionRef<void(std::string_view, const Item&)> visit) const;
  /// Visits each name under which `other` holds something else, or nothing, or which only `other` has. A name
  /// that is a folder in one and a file in the other is visited twice.
  void for_each_difference(const Tree& other, FunctionRef<void(std::string_view)> visit) const;

 private:
  std::shared_ptr<const git_tree> tree_;
};

}  // namespace benchaudit::git
