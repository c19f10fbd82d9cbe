// Compares a stated value with the result of an expression, under the tolerance model.
#pragma once

#include "packs/session.h"

namespace benchaudit::packs {

enum class Relation { equal, at_least, at_most };

struct Judgement {
  enum Status { agrees, differs, undecided, failed };
  Status status = agrees;  ///< When `undecided`, the session's trace says why.
  Scalar computed;         ///< Set when it differs.
};

/// Plain numbers are tried first; intervals are worked out only if they disagree.
Judgement judge(Session& session, const Check& check, Value stated, Relation relation, Expression expression);
/// Whether two values of receipts can be roundings of the same one.
bool repeats(const Receipt& receipt, Value a, Value b);

}  // namespace benchaudit::packs
