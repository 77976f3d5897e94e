// The time of fused attention.
#pragma once

#include "models/device/kernel.hpp"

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

/// With the kernel's fixed cost.
KernelTime attention_time(const DeviceSpec& device, const AttentionShape& shape);

/// The arithmetic rate that attention approaches over long prompts.
FlopRate attention_rate(const DeviceSpec& device, Precision precision);

/// What so many more bytes of keys and values add to a large decode kernel.
double decode_read_seconds(const DeviceSpec& device, Bytes bytes);

}  // namespace racksim
