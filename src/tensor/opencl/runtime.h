// OpenCL and CLBlast, loaded on first use. Whatever fails here throws `DeviceFailure`.
#pragma once

#include <CL/cl.h>

#include <memory>

#include "tensor/device.h"
#include "util/shared_library.h"

namespace benchaudit::tensor::opencl {

const SharedLibrary& loader();
void check(cl_int status, std::string_view action);

/// Compiles the primitives for the device.
std::unique_ptr<Device> open_device(cl_device_id id, std::string name);

}  // namespace benchaudit::tensor::opencl

#define BENCHAUDIT_CL(name) BENCHAUDIT_LAZY(opencl::loader(), name)
