#include "models/networks/conv.hpp"

namespace racksim {
namespace {

double volume(const Extent& extent) { return static_cast<double>(extent[0] * extent[1] * extent[2]); }

}  // namespace

Extent ConvShape::output() const {
  Extent size{};
  for (std::size_t axis = 0; axis < size.size(); ++axis)
    size[axis] = (input[axis] + 2 * pad[axis] - dilation[axis] * (filter[axis] - 1) - 1) / stride[axis] + 1;
  return size;
}

double ConvShape::flops() const {
  return 2 * static_cast<double>(batch) * volume(output()) * weight_elements();
}

double ConvShape::input_elements() const { return static_cast<double>(batch * channels) * volume(input); }

double ConvShape::weight_elements() const {
  return static_cast<double>(filters * channels) / static_cast<double>(groups) * volume(filter);
}

double ConvShape::output_elements() const { return static_cast<double>(batch * filters) * volume(output()); }

}  // namespace racksim
