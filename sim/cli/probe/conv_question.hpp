// What `probe conv` is asked, and the words for a shape and its time that each form of answer uses.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/device/kernels/conv.hpp"
#include "sim/cli/probe/device.hpp"

namespace racksim::cli {

struct ConvQuestion {
  std::vector<ConvCalls> layers;
  std::vector<ProbedDevice> devices;
  std::optional<ConvAlgorithm> algorithm;  ///< None leaves the choice to the library.

  /// Nothing if the algorithm that was asked for has no kernel for the shape.
  [[nodiscard]] std::optional<ConvEstimate> estimate(const DeviceSpec& device, const ConvShape& shape) const;
  /// An error in that case.
  [[nodiscard]] ConvEstimate required_estimate(const DeviceSpec& device, const ConvShape& shape) const;
};

/// Without the depth, if there is none.
std::vector<std::int64_t> shown_sizes(const ConvShape& shape, const Extent& extent);

/// Such as `64x256x14x14 -> 256, 3x3 pad 1, fp16 nchw`.
std::string conv_text(const ConvShape& shape);

/// The parts of the time, by their names in the JSON.
std::vector<ProbeFigure> part_figures(const ConvEstimate& estimate);

/// Convolutions side by side on several devices, and what another layout or precision would change. The time
/// and the bound are those of the first device, over all calls.
ProbeAnswer compare_convolutions(const ConvQuestion& question);

}  // namespace racksim::cli
