// What the transformer operations on a matrix of [rows, columns] have in common.
#pragma once

#include "kernels/plain/families.h"

namespace benchaudit::kernels {

inline std::vector<Parameter> row_parameters(std::vector<Parameter> own = {}) {
  own.insert(own.begin(),
             {size_parameter("rows", 16, "rows of x"), size_parameter("columns", 64, "columns of x")});
  own.push_back(backward_parameter());
  return own;
}

inline std::vector<std::string_view> row_trials() {
  return {"rows=5 columns=4 backward=true", "rows=301 columns=134", "rows=1 columns=2"};
}

/// The input x and the output y, with `others` after x.
inline Plan row_plan(const Parameters& p, std::vector<InputPlan> others, double work_per_element) {
  const Shape shape{p.size("rows"), p.size("columns")};
  others.insert(others.begin(), {"x", shape, "sine", {{"step", 0.173}, {"amplitude", 1.7}}});
  return {std::move(others), {{"y", shape}}, work_per_element * element_count(shape), p.real("columns")};
}

inline InputPlan near_one_input(std::string_view name, Shape shape) {
  return {name, std::move(shape), "cosine", {{"step", 0.113}, {"amplitude", 0.2}, {"center", 1.0}}};
}

inline InputPlan slow_wave_input(std::string_view name, Shape shape, std::string_view wave) {
  return {name, std::move(shape), wave, {{"step", 0.013}}};
}

template <void (*forward)(const Call&), void (*backward)(const Call&)>
void both_passes(const Call& call) {
  forward(call);
  if (call.flag("backward")) backward(call);
}

}  // namespace benchaudit::kernels
