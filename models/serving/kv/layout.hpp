// How many blocks a sequence's KV cache takes. A block is `block_size` tokens of one group of layers. Groups
// with full attention grow with the sequence; those with a sliding window stop at the window.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "models/networks/llm.hpp"

namespace racksim {

constexpr std::int64_t blocks_holding(std::int64_t tokens, std::int64_t block_size) {
  return (tokens + block_size - 1) / block_size;
}

struct KvLayout {
  std::int64_t block_size = 1;
  std::int64_t full_groups = 1;
  std::int64_t window_groups = 0;
  std::int64_t window = 0;  ///< Tokens, rounded up to blocks.

  static KvLayout of(const LlmShape& shape, std::int64_t block_size) {
    const std::int64_t group = std::gcd(shape.layers, shape.window_layers);
    return {block_size, (shape.layers - shape.window_layers) / group, shape.window_layers / group,
            shape.window_layers > 0 ? blocks_holding(shape.window, block_size) * block_size : 0};
  }

  [[nodiscard]] std::int64_t groups() const { return full_groups + window_groups; }

  [[nodiscard]] std::int64_t blocks(std::int64_t tokens) const {
    const std::int64_t full = full_groups * blocks_holding(tokens, block_size);
    return window_groups == 0 ? full
                              : full + window_groups * blocks_holding(std::min(tokens, window), block_size);
  }

  /// The longest sequence that so many blocks hold.
  [[nodiscard]] std::int64_t tokens_in(std::int64_t count) const {
    constexpr std::int64_t endless = 1'000'000'000'000;
    if (count < blocks(window)) return count / groups() * block_size;
    return full_groups == 0 ? endless
                            : (count - window_groups * (window / block_size)) / full_groups * block_size;
  }
};

}  // namespace racksim
