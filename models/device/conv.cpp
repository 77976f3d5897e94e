#include "models/device/conv.hpp"

namespace racksim {

KernelTime conv_time(const DeviceSpec& device, const ConvShape& shape) {
  const Bytes moved{(shape.input_elements() + shape.weight_elements() + shape.output_elements()) *
                    element_bytes(shape.precision)};
  return fixed_cost(device) +
         overlap(Flops{shape.flops()} / (peak_for(device, shape.precision) * device.convolution.efficiency),
                 read_seconds(device, moved));
}

}  // namespace racksim
