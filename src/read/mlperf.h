// The logs of MLPerf Inference's LoadGen. Their trees are described in docs/formats.md.
#pragma once

#include <cstdint>
#include <string_view>

#include "read/draft.h"

namespace benchaudit::read {

enum class MlperfLog : std::uint8_t {
  none,
  summary,
  detail,
  old_detail,       ///< Free text, before version 1.0.
  accuracy_report,  ///< accuracy.txt, with the digest of the responses.
  responses,        ///< mlperf_log_accuracy.json, which submitters cut down on purpose.
};

MlperfLog mlperf_log_kind(std::string_view head, std::string_view path);
Reading read_mlperf(Draft& draft, MlperfLog kind, std::string_view path);

}  // namespace benchaudit::read
