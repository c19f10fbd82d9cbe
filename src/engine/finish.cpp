#include "engine/finish.h"

namespace benchaudit::engine {

void finish(Report&, const std::vector<Workspace>&, const std::vector<std::size_t>&) {}

}  // namespace benchaudit::engine
