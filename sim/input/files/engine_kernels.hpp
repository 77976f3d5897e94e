// Rows of kernels that were timed inside an engine: matrix products, a layer's routed experts, and paged or
// latent attention.
#pragma once

#include "models/hardware/device_spec.hpp"
#include "models/neural/measured_kernel.hpp"
#include "sim/input/files/measurements.hpp"

namespace racksim {

/// The row is of one of those kinds, or of plain GEMM.
MeasuredKernel kernel_of(const Measurement& row, const DeviceSpec& device);

/// The file's rows but for those that name another device or engine. It is an error if none is left.
MeasuredKernels read_kernel_table(const std::filesystem::path& file, const Origin& named_at,
                                  const DeviceSpec& device, std::string_view engine);

}  // namespace racksim
