// One kernel of one layer on one device, as it was timed inside an engine.
#pragma once

#include <cstdint>
#include <vector>

#include "models/neural/layer_work.hpp"

namespace racksim {

struct MeasuredKernel {
  enum class Kind : std::uint8_t { gemm, experts, prefill_attention, decode_attention };

  Kind kind = Kind::gemm;
  LlmShard shard;  ///< One layer of that kind; for a product, only its `weights`.
  Matrix matrix;   ///< Of a product.
  std::int64_t batch = 1;
  std::int64_t tokens = 1;  ///< Of each prompt or context; the rows of a product.
  double seconds = 0;
  double launch_s = 0;  ///< The part of that which a server does not pay for each layer.
};

using MeasuredKernels = std::vector<MeasuredKernel>;

}  // namespace racksim
