#include "tensor/opencl/runtime.h"

#include <fmt/core.h>

#include <array>
#include <mutex>

#include "tensor/choice.h"
#include "util/text.h"

namespace benchaudit::tensor {
namespace opencl {

const SharedLibrary& loader() {
  static const SharedLibrary library("libOpenCL.so.1");
  return library;
}

void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS) throw DeviceFailure(fmt::format("OpenCL gave error {} when {}", status, action));
}

}  // namespace opencl

namespace {

constexpr cl_uint k_most_listed = 32;

/// Zero if the device does not say.
template <typename Fact>
Fact fact_of(cl_device_id id, cl_device_info name) {
  Fact fact{};
  BENCHAUDIT_CL(clGetDeviceInfo)(id, name, sizeof fact, &fact, nullptr);
  return fact;
}

DeviceFacts facts_of(cl_device_id id, cl_platform_id platform) {
  using Text = std::array<char, 1024>;
  Text maker{};
  BENCHAUDIT_CL(clGetPlatformInfo)(platform, CL_PLATFORM_NAME, maker.size() - 1, maker.data(), nullptr);
  return {fmt::format("{} (OpenCL, {})", trim(fact_of<Text>(id, CL_DEVICE_NAME).data()), maker.data()),
          (fact_of<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
          fact_of<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
          static_cast<double>(fact_of<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE)),
          static_cast<double>(fact_of<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
          id};
}

std::vector<DeviceFacts> list_devices() {
  std::vector<DeviceFacts> devices;
  std::array<cl_platform_id, k_most_listed> platforms{};
  try {
    BENCHAUDIT_CL(clGetPlatformIDs)(k_most_listed, platforms.data(), nullptr);
  } catch (const Error&) {
    return devices;  // OpenCL is not installed.
  }
  for (cl_platform_id platform : platforms) {
    std::array<cl_device_id, k_most_listed> ids{};
    if (platform != nullptr)
      BENCHAUDIT_CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, k_most_listed, ids.data(), nullptr);
    for (cl_device_id id : ids) {
      if (id != nullptr) devices.push_back(facts_of(id, platform));
    }
  }
  return devices;
}

}  // namespace

const std::vector<DeviceFacts>& opencl_devices() {
  static const std::vector<DeviceFacts> devices = list_devices();
  return devices;
}

Result<Device*> open_device(const DeviceFacts& facts) {
  static std::mutex mutex;
  // Never freed: a driver may have shut down before the destructors of statics run.
  static auto* const opened = new std::map<void*, Result<Device*>>;
  const std::lock_guard lock(mutex);
  if (const auto known = opened->find(facts.handle); known != opened->end()) return known->second;
  try {
    return (*opened)[facts.handle] =
               opencl::open_device(static_cast<cl_device_id>(facts.handle), facts.name).release();
  } catch (const Error& cause) {
    return (*opened)[facts.handle] = fail(cause.what());
  }
}

}  // namespace benchaudit::tensor
