#include "models/neural/conv.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/core/units.hpp"

namespace racksim {
namespace {

constexpr std::array<std::string_view, 3> axis_names{"depth", "height", "width"};

/// The input positions from a filter's first tap to its last.
std::int64_t reach(const ConvShape& shape, std::size_t axis) {
  return shape.dilation[axis] * (shape.filter[axis] - 1) + 1;
}

std::optional<std::string> axis_problem(const ConvShape& shape, std::size_t axis) {
  const std::string_view name = axis_names.at(axis);
  if (!shape.transposed) {
    const std::int64_t padded = shape.input[axis] + 2 * shape.pad[axis];
    if (reach(shape, axis) > padded)
      return fmt::format("the filter spans {} in {}, and the padded input only {}", reach(shape, axis), name,
                         padded);
    if (shape.output_pad[axis] != 0) return "only a transposed convolution has output padding";
    return std::nullopt;
  }
  const std::int64_t limit = std::max(shape.stride[axis], shape.dilation[axis]);
  if (shape.output_pad[axis] >= limit)
    return fmt::format("the output padding in {} must be below the stride or the dilation, {}", name, limit);
  if (shape.output()[axis] < 1) return fmt::format("the padding trims the output's {} to nothing", name);
  return std::nullopt;
}

}  // namespace

double volume(const Extent& extent) { return real(extent[0]) * real(extent[1]) * real(extent[2]); }

Extent ConvShape::output() const {
  Extent size{};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const std::int64_t margin = reach(*this, axis) - 2 * pad[axis];
    size[axis] = transposed ? (input[axis] - 1) * stride[axis] + margin + output_pad[axis]
                            : (input[axis] - margin) / stride[axis] + 1;
  }
  return size;
}

double ConvShape::flops() const {
  return 2 * real(batch) * volume(transposed ? input : output()) * weight_elements();
}

double ConvShape::input_elements() const { return real(batch) * real(channels) * volume(input); }

double ConvShape::weight_elements() const { return real(filters * channels) / real(groups) * volume(filter); }

double ConvShape::output_elements() const { return real(batch) * real(filters) * volume(output()); }

ConvShape ConvShape::plain() const {
  if (!transposed) return *this;
  ConvShape mirror = *this;
  mirror.transposed = false;
  mirror.input = output();
  mirror.output_pad = {0, 0, 0};
  std::swap(mirror.channels, mirror.filters);
  if (direction == ConvDirection::forward) mirror.direction = ConvDirection::data_gradient;
  if (direction == ConvDirection::data_gradient) mirror.direction = ConvDirection::forward;
  return mirror;
}

std::optional<std::string> ConvShape::problem() const {
  if (channels % groups != 0 || filters % groups != 0)
    return fmt::format("{} groups must divide both the {} channels and the {} filters", groups, channels,
                       filters);
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    if (auto found = axis_problem(*this, axis)) return found;
  }
  return std::nullopt;
}

}  // namespace racksim
