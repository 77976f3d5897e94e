#include "models/device/attention.hpp"

namespace racksim {

KernelTime attention_time(const DeviceSpec& device, const AttentionShape& shape) {
  const double pairs = shape.q_len * (shape.kv_len - (shape.causal ? (shape.q_len - 1) / 2 : 0));
  const Flops work{4 * shape.batch * shape.heads * shape.head_dim * pairs};
  const Bytes moved{2 * shape.batch * shape.head_dim * element_bytes(shape.precision) *
                    (shape.heads * shape.q_len + shape.kv_heads * shape.kv_len)};
  return fixed_cost(device) +
         overlap(work / attention_rate(device, shape.precision), decode_read_seconds(device, moved));
}

FlopRate attention_rate(const DeviceSpec& device, Precision precision) {
  return peak_for(device, precision) * device.architecture.attention.efficiency;
}

double decode_read_seconds(const DeviceSpec& device, Bytes bytes) { return read_seconds(device, bytes); }

}  // namespace racksim
