// A kernel model in which measured kernels stand in for the formula. An
// operator of a measured shape takes the formula's time, scaled by measured / formula at the nearest sizes.
// So it meets each measurement, and keeps the formula's course between and beyond them.
#pragma once

#include <memory>

#include "models/device/kernels/kernel_model.hpp"
#include "models/neural/measured_kernel.hpp"

namespace racksim {

/// What the roofline predicts for it.
double predicted_seconds(const MeasuredKernel& kernel, const DeviceSpec& device, const EngineSpec& engine);

/// The roofline, but for the shapes in `table`. `device` must outlive it.
std::unique_ptr<KernelModel> make_kernel_model(const DeviceSpec& device, const EngineSpec& engine,
                                               const MeasuredKernels& table);

/// Whether any operator of the shard has the shape of one in the table.
bool has_measured_shape(const DeviceSpec& device, const LlmShard& shard, const MeasuredKernels& table);

}  // namespace racksim
