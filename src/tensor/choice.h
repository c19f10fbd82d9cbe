// Which device a formula runs on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tensor/device.h"
#include "util/function_ref.h"
#include "util/result.h"

namespace benchaudit::tensor {

struct DeviceFacts {
  std::string name;
  bool is_gpu = false;
  bool has_float64 = false;
  double bytes = 0;
  double largest_bytes = 0;  ///< Of one tensor.
  void* handle = nullptr;
};

/// Loads OpenCL. Empty if it is not installed.
const std::vector<DeviceFacts>& opencl_devices();
/// A device stays open, or failed, until the process ends.
Result<Device*> open_device(const DeviceFacts& facts);

struct Choice {
  const DeviceFacts* device = nullptr;  ///< None for the CPU.
  std::string note;                     ///< Why a device that was in question is not used.
};

/// `wanted` is "auto", "cpu", or part of a device's name in either case. `devices` is called only if one
/// could be chosen.
Choice choose_device(std::string_view wanted, const Schedule& plan,
                     FunctionRef<const std::vector<DeviceFacts>&()> devices);

}  // namespace benchaudit::tensor
