// The device that a kernel probe runs on, and the figures that every such probe reports.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/device/kernels/kernel.hpp"
#include "sim/cli/probe/probe.hpp"

namespace racksim::cli {

namespace option {

inline constexpr Option device{"device", "NAME", "A name from `racksim catalog devices`."};
inline constexpr Option dtype{"dtype", "PRECISION", "Such as bf16, fp8 or mxfp4."};

}  // namespace option

struct ProbedDevice {
  DeviceSpec spec;
  Precision stored = Precision::bf16;
  Precision arithmetic = Precision::bf16;
  bool calibrated = false;  ///< Its architecture was fitted to this very device.
  std::vector<std::string> warnings;
};

/// Reads `--device` with `--set` applied, and `--dtype`.
ProbedDevice open_device(const Arguments& arguments);

Precision option_precision(const Arguments& arguments);

/// Refuses a precision that the device cannot multiply even widened, and adds a warning if it is widened.
Precision checked_arithmetic(const DeviceSpec& device, Precision stored, std::vector<std::string>& warnings);

/// A size of a tensor, which is a whole number from 1 on.
double option_extent(const Arguments& arguments, std::string_view name);

struct ProbedKernel {
  KernelTime time;
  KernelLimits limits;
  Flops work;
  Bytes moved;
};

ProbeAnswer kernel_answer(std::string_view what, const ProbedDevice& device, const ProbedKernel& kernel);

std::string_view calibration_of(const ProbedDevice& device);

}  // namespace racksim::cli
