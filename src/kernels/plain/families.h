// Each file of this folder describes one family of kernels, beside their plain float64 versions.
#pragma once

#include <vector>

#include "kernels/kernel.h"

namespace benchaudit::kernels {

void add_filters(std::vector<Kernel>& table);
void add_fourier(std::vector<Kernel>& table);
void add_convolutions(std::vector<Kernel>& table);
void add_mlp_sgd(std::vector<Kernel>& table);
void add_dense_adam(std::vector<Kernel>& table);
void add_normalisations(std::vector<Kernel>& table);
void add_activations(std::vector<Kernel>& table);
void add_attention(std::vector<Kernel>& table);
void add_gemm(std::vector<Kernel>& table);
void add_ode(std::vector<Kernel>& table);
void add_hierarchy(std::vector<Kernel>& table);
void add_time_series(std::vector<Kernel>& table);
void add_classics(std::vector<Kernel>& table);

/// An input of `width` around zero, drawn from drand48.
InputPlan uniform_input(std::string_view name, Shape shape, double seed, double width = 2);
/// If the flag `backward` is set, adds the input `dy`, shaped like the first output, and one gradient per
/// input.
Plan with_backward(Plan plan, const Parameters& parameters, const std::vector<std::string_view>& gradients);
Parameter backward_parameter();

}  // namespace benchaudit::kernels
