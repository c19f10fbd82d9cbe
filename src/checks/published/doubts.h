// Words alone may lead to the wrong row or key. The other numbers of a subject show whether they have.
#pragma once

#include "checks/published/line_binder.h"

namespace benchaudit::published {

/// The proposals, by number of the table, that are beyond doubt or vouched for. `known` is what was bound
/// before.
Bindings without_doubtful(const Layout& layout, const Bindings& known,
                          const std::vector<std::optional<Proposal>>& proposals);

}  // namespace benchaudit::published
