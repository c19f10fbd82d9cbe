#include "read/draft.h"

#include "util/text.h"

namespace benchaudit::read {

std::optional<std::string_view> Lines::next() {
  while (next_ < text_.size()) {
    const Extent line{next_, line_end(text_, next_)};
    next_ = line.end + 1;
    if (const std::string_view content = trim(line.in(text_)); !content.empty()) return content;
  }
  return std::nullopt;
}

Remark remark_at(Remark::Kind kind, std::string message, std::size_t offset) {
  return {kind, std::move(message), static_cast<std::uint32_t>(offset)};
}

void Draft::blank(Extent extent) {
  for (std::size_t i = extent.begin; i < extent.end; ++i) {
    if (text[i] != '\n') text[i] = ' ';
  }
}

void Draft::add(Remark::Kind kind, std::string_view message, std::size_t offset) {
  constexpr std::ptrdiff_t k_most_of_a_kind = 24;
  std::ptrdiff_t alike = 0;
  for (const Remark& remark : remarks_) {
    if (remark.message == message) return;
    alike += remark.kind == kind ? 1 : 0;
  }
  if (alike < k_most_of_a_kind) remarks_.push_back(remark_at(kind, std::string(message), offset));
}

Reading Draft::finish(DocumentBuilder& builder, std::string format) {
  return {builder.finish(std::move(text), std::move(format)), std::move(remarks_)};
}

Reading Draft::refuse(Remark why, std::string format) {
  return {DocumentBuilder().finish(std::move(text), std::move(format)), {std::move(why)}};
}

Reading Draft::refuse(std::string message, std::size_t offset, std::string format) {
  return refuse(remark_at(Remark::Kind::unreadable, std::move(message), offset), std::move(format));
}

Reading Draft::adopt(Reading reading) {
  reading.remarks.insert(reading.remarks.begin(), remarks_.begin(), remarks_.end());
  return reading;
}

}  // namespace benchaudit::read
