// A convolution's time, as an implicit matrix product.
#pragma once

#include "models/device/kernel.hpp"
#include "models/networks/conv.hpp"

namespace racksim {

/// With the quickest algorithm of a tuned library, and the kernel's fixed cost.
KernelTime conv_time(const DeviceSpec& device, const ConvShape& shape);

}  // namespace racksim
