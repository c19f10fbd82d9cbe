// The word lists that the `change` rules read. Each is explained in rules/vocabulary/.
#pragma once

#include "model/words.h"

namespace benchaudit::change {

inline const WordList k_lower_is_better("change.lower");
inline const WordList k_higher_is_better("change.higher");
inline const WordList k_incidental("change.incidental");
inline const WordList k_surroundings("change.surroundings");
inline const WordList k_dimension("change.dimension");
inline const WordList k_condition("change.condition");
inline const WordList k_volatile("change.volatile");
inline const WordList k_case_name("failure.case_name");
inline const WordList k_tolerance("suspicious.tolerance");

}  // namespace benchaudit::change
