#include "models/device/kernels/attention.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {

Flops attention_flops(const AttentionShape& shape) {
  const double pairs = shape.q_len * (shape.kv_len - (shape.causal ? (shape.q_len - 1) / 2 : 0));
  return Flops{4 * shape.batch * shape.heads * shape.head_dim * pairs};
}

Bytes attention_bytes(const AttentionShape& shape) {
  return Bytes{2 * shape.batch * shape.head_dim * element_bytes(shape.precision) *
               (shape.heads * shape.q_len + shape.kv_heads * shape.kv_len)};
}

KernelTime attention_time(const DeviceSpec& device, const AttentionShape& shape) {
  const KernelLimits limits = attention_limits(device, shape);
  return KernelTime{limits.latency_s, 0} + overlap(limits.compute_s, limits.memory_s);
}

KernelLimits attention_limits(const DeviceSpec& device, const AttentionShape& shape) {
  const Architecture& architecture = device.architecture;
  const AttentionConstants& attention = architecture.attention;
  const double queries = shape.q_len * shape.heads / shape.kv_heads;  // Of one sequence, on the same keys.
  const double tiles = shape.batch * shape.kv_heads * std::ceil(queries / architecture.query_tile);
  const double rows = std::min(queries, architecture.query_tile);
  const double key_s = Flops{4 * std::max(rows, architecture.matrix_rows) * shape.head_dim * device.units} /
                       attention_rate(device, shape.precision, shape.head_dim);

  // A tile on the diagonal multiplies the masked pairs too.
  const double skipped = shape.causal ? std::max(0.0, shape.q_len - architecture.query_tile) / 2 : 0;
  const double longest_s = shape.kv_len * key_s + attention.tile_overhead_s * rows / architecture.query_tile;
  const double mean_s = longest_s - skipped * key_s;
  // Keys are split into pieces no shorter than the queries: not at all for a prompt, freely for one token.
  const double piece = std::min(1.0, shape.q_len / shape.kv_len);
  const double spread_s = waves(device, tiles, attention.tail_share * piece) * mean_s +
                          attention.causal_imbalance * (longest_s - mean_s) * piece;
  const double idle_units = std::max(0.0, 1 - tiles / device.units);

  const Bytes moved = attention_bytes(shape);
  return {.compute_s = std::max(spread_s, longest_s * piece),
          .memory_s = read_seconds(device, moved * piece) + decode_read_seconds(device, moved * (1 - piece)),
          .latency_s = architecture.kernel_overhead_s + attention.overhead_s +
                       attention.split_overhead_s * (1 - piece) * idle_units};
}

FlopRate attention_rate(const DeviceSpec& device, Precision precision, double head_dim) {
  constexpr double usual_head_dim = 128;
  const AttentionConstants& attention = device.architecture.attention;
  const FlopRate peak = peak_for(device, precision);
  const FlopRate half = half_precision_peak(device);
  // Softmax takes the same time for each pair, however quick the products beside it are.
  const double softmax =
      attention.softmax_share * (usual_head_dim / head_dim) * (half.value > 0 ? peak / half : 1);
  const double efficiency = attention.efficiency / (1 - attention.softmax_share + softmax);
  return peak * std::min(1.0, efficiency * device.clock_factor);
}

double decode_read_seconds(const DeviceSpec& device, Bytes bytes) {
  return bytes / (device.memory_bandwidth * device.architecture.attention.decode_efficiency);
}

}  // namespace racksim
