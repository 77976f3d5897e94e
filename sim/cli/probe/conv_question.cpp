#include "sim/cli/probe/conv_question.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "sim/core/error.hpp"

namespace racksim::cli {

std::optional<ConvEstimate> ConvQuestion::estimate(const DeviceSpec& device, const ConvShape& shape) const {
  return algorithm ? estimate_conv(device, shape, *algorithm) : estimate_conv(device, shape);
}

ConvEstimate ConvQuestion::required_estimate(const DeviceSpec& device, const ConvShape& shape) const {
  if (const std::optional<ConvEstimate> found = estimate(device, shape)) return *found;
  throw InputError({"--algorithm"},
                   "{} has no Winograd kernel for {}; those are in {}, for 2-D filters above 1x1 with no "
                   "dilation: forward with a stride of 1 or 2, or the data gradient with a stride of 1",
                   device.name, conv_text(shape),
                   device.convolution.fp16_winograd ? "fp32 and fp16" : "fp32");
}

std::vector<std::int64_t> shown_sizes(const ConvShape& shape, const Extent& extent) {
  const bool is_flat = shape.input[0] == 1 && shape.filter[0] == 1 && shape.output()[0] == 1;
  return {extent.begin() + (is_flat ? 1 : 0), extent.end()};
}

std::string conv_text(const ConvShape& shape) {
  std::string text = fmt::format("{}x{}x{} -> {}, {}", shape.batch, shape.channels,
                                 fmt::join(shown_sizes(shape, shape.input), "x"), shape.filters,
                                 fmt::join(shown_sizes(shape, shape.filter), "x"));
  const auto add = [&](std::string_view name, const Extent& extent, std::int64_t usual) {
    std::vector<std::int64_t> sizes = shown_sizes(shape, extent);
    if (std::ranges::min(sizes) == std::ranges::max(sizes)) sizes.resize(1);
    if (sizes != std::vector{usual}) text += fmt::format(" {} {}", name, fmt::join(sizes, "x"));
  };
  add("stride", shape.stride, 1);
  add("pad", shape.pad, 0);
  add("dilation", shape.dilation, 1);
  if (shape.groups > 1) text += fmt::format(" groups {}", shape.groups);
  if (shape.transposed) text += " transposed";
  add("output pad", shape.output_pad, 0);
  text += fmt::format(", {} {}", name_of(shape.precision), name_of(shape.layout));
  if (shape.direction != ConvDirection::forward) text += fmt::format(" {}", name_of(shape.direction));
  return text;
}

std::vector<ProbeFigure> part_figures(const ConvEstimate& estimate) {
  return {seconds_figure("in_compute_s", "compute", estimate.compute_s),
          seconds_figure("in_operands_s", "operands", estimate.operands_s),
          seconds_figure("in_memory_s", "memory", estimate.memory_s),
          seconds_figure("in_latency_s", "latency", estimate.latency_s),
          seconds_figure("in_overhead_s", "overhead", estimate.overhead_s),
          seconds_figure("in_transposes_s", "transposes", estimate.transposes_s)};
}

}  // namespace racksim::cli
