#include "models/device/gemm.hpp"

#include <algorithm>

namespace racksim {

KernelTime gemm_time(const DeviceSpec& device, const GemmShape& shape) {
  const double weight_bytes = element_bytes(shape.weights);
  const Flops work{2 * shape.batch * shape.m * shape.n * shape.k};
  const Bytes moved{shape.batch * (shape.n * shape.k * weight_bytes +
                                   shape.m * (shape.n + shape.k) * std::max(2.0, weight_bytes))};
  return fixed_cost(device) +
         overlap(work / (peak_for(device, shape.weights) * device.architecture.gemm.efficiency),
                 read_seconds(device, moved));
}

}  // namespace racksim
