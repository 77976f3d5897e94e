// The time of fused attention. The queries that share keys are cut into tiles, and a unit walks a tile over
// the keys that it sees. With fewer queries than keys, the keys may be split among units, at the cost of a
// merge.
//
//   units = max(waves x the mean tile + imbalance x (the longest - the mean), the longest after splitting)
//   time  = fixed costs + merge + smooth max(units, bytes / bandwidth)
//
// Left out: page tables, sequences of unequal length, and masks other than the causal one.
#pragma once

#include "models/device/kernels/kernel.hpp"

namespace racksim {

struct AttentionShape {
  double batch = 1;
  double heads = 1;
  double kv_heads = 1;
  double head_dim = 128;
  double q_len = 1;
  double kv_len = 1;    ///< With the queries' own tokens.
  bool causal = false;  ///< The queries are the last `q_len` tokens, and each sees none after itself.
  Precision precision = Precision::bf16;
};

/// Two products for each pair of a query and a key that it sees.
Flops attention_flops(const AttentionShape& shape);

/// The queries, keys, values and results, each moved once.
Bytes attention_bytes(const AttentionShape& shape);

/// With the kernel's fixed cost.
KernelTime attention_time(const DeviceSpec& device, const AttentionShape& shape);

KernelLimits attention_limits(const DeviceSpec& device, const AttentionShape& shape);

/// The arithmetic rate that attention approaches over long prompts.
FlopRate attention_rate(const DeviceSpec& device, Precision precision, double head_dim = 128);

/// What so many more bytes of keys and values add to a large decode kernel.
double decode_read_seconds(const DeviceSpec& device, Bytes bytes);

}  // namespace racksim
