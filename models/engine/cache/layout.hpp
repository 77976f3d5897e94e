// How many blocks a sequence's KV cache takes. A block is `block_size` tokens of one group of layers. Groups
// with full attention grow with the sequence; those with a sliding window stop at the window.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

#include "models/neural/layers.hpp"

namespace racksim {

/// `tokens` is zero or more. A block is nearly always a power of two, which saves a slow division.
constexpr std::int64_t whole_blocks(std::int64_t tokens, std::int64_t block_size) {
  const auto size = static_cast<std::uint64_t>(block_size);
  if ((size & (size - 1)) != 0) return tokens / block_size;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(tokens) >>
                                   static_cast<unsigned>(std::countr_zero(size)));
}

constexpr std::int64_t past_whole_blocks(std::int64_t tokens, std::int64_t block_size) {
  return tokens - whole_blocks(tokens, block_size) * block_size;
}

constexpr std::int64_t blocks_holding(std::int64_t tokens, std::int64_t block_size) {
  return whole_blocks(tokens + block_size - 1, block_size);
}

struct KvLayout {
  std::int64_t block_size = 1;
  std::int64_t full_groups = 1;
  std::int64_t window_groups = 0;
  std::int64_t window = 0;  ///< Tokens, rounded up to blocks.

  static KvLayout of(const LlmShape& shape, std::int64_t block_size) {
    const std::vector<LayerGroup> layers = layer_groups(shape);
    const std::int64_t full = count_layers(layers, &LayerGroup::cache, CacheRule::whole_context);
    const std::int64_t windowed = count_layers(layers, &LayerGroup::cache, CacheRule::sliding_window);
    const std::int64_t group = std::gcd(full, windowed);
    return {block_size, full / group, windowed / group,
            windowed > 0 ? blocks_holding(shape.window, block_size) * block_size : 0};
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
