#pragma once

#include <vector>

#include "benchaudit/render.h"
#include "history/history.h"

namespace benchaudit::history {

void render_text(const std::vector<ReceiptHistory>& histories, const Sink& sink);
void render_json(const std::vector<ReceiptHistory>& histories, const Sink& sink);

}  // namespace benchaudit::history
