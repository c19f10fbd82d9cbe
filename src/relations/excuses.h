// The honest situations in which a relation need not hold.
#pragma once

#include <string_view>

#include "relations/search.h"

namespace benchaudit::relations {

/// One value before the judge.
struct Hearing {
  Search& search;
  const Trial& trial;
  Cell cell;
  Support like;
  Support kin;  ///< Of the relations of other fields that vouch for this one.

  const Place& claim() const { return *trial.claim; }
  const Relation& relation() const { return trial.relation; }
  Value value() const { return trial.claim->cells[cell]; }
};

struct Excuse {
  enum class Effect : std::uint8_t {
    unbinds,       ///< The value is unverifiable, whether it fits or not.
    explains,      ///< A value that does not fit is unverifiable.
    leaves_doubt,  ///< A value that does not fit gets a warning, and no error.
  };
  std::string_view reason;
  Effect effect;
  Fit up_to;  ///< It does not apply where the names fit better than this.
  bool (*applies)(const Hearing&);
};

/// The first that applies; null if none does.
const Excuse* excuse_for(const Hearing& hearing, bool holds);

}  // namespace benchaudit::relations
