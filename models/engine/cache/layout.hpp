// How many blocks a sequence's cache takes: some for every `block_size` tokens, some more for those in the
// window, and some for its recurrent state. A block is the largest size that divides all three.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "models/neural/llm_memory.hpp"

namespace racksim {

/// Nearly every block size is one, which saves a slow division.
constexpr bool is_power_of_two(std::int64_t block_size) { return (block_size & (block_size - 1)) == 0; }

/// `tokens` is zero or more.
constexpr std::int64_t whole_blocks(std::int64_t tokens, std::int64_t block_size) {
  if (!is_power_of_two(block_size)) return tokens / block_size;
  return tokens >> std::countr_zero(static_cast<std::uint64_t>(block_size));
}

constexpr std::int64_t past_whole_blocks(std::int64_t tokens, std::int64_t block_size) {
  return is_power_of_two(block_size) ? tokens & (block_size - 1) : tokens % block_size;
}

constexpr std::int64_t blocks_holding(std::int64_t tokens, std::int64_t block_size) {
  return whole_blocks(tokens + block_size - 1, block_size);
}

struct KvLayout {
  std::int64_t block_size = 1;
  std::int64_t full_blocks = 1;    ///< For each `block_size` tokens.
  std::int64_t window_blocks = 0;  ///< For each `block_size` tokens of the window.
  std::int64_t window = 0;         ///< Tokens, rounded up to blocks.
  std::int64_t state_blocks = 0;
  std::int64_t draft_blocks = 0;  ///< Further states, one for each drafted token that may be rejected.
  Bytes block_bytes;              ///< On each device.
  bool chunked = false;           ///< The window's blocks are freed at each multiple of it.

  /// The model has at least one layer that caches tokens.
  static KvLayout of(const LlmShard& shard, std::int64_t block_size, std::int64_t drafted = 0) {
    const CacheSize size = cache_size(shard);
    const auto whole = [](Bytes bytes) { return static_cast<std::int64_t>(std::ceil(bytes.value)); };
    const std::int64_t full = whole(size.per_token * real(block_size));
    const std::int64_t windowed = whole(size.per_window_token * real(block_size));
    const std::int64_t state = whole(size.per_sequence);
    const std::int64_t block = std::gcd(std::gcd(full, windowed), state);
    return {
        block_size,         full / block,
        windowed / block,   windowed > 0 ? blocks_holding(shard.shape.window, block_size) * block_size : 0,
        state / block,      drafted * (state / block),
        Bytes{real(block)}, windowed > 0 && shard.shape.chunked};
  }

  /// For each `block_size` tokens, while the window fills.
  [[nodiscard]] std::int64_t growth() const { return full_blocks + window_blocks; }

  /// The first token that the window of such a sequence still holds.
  [[nodiscard]] std::int64_t window_start(std::int64_t tokens) const {
    return chunked ? tokens / window * window : std::max<std::int64_t>(0, tokens - window);
  }
  [[nodiscard]] std::int64_t full_window_blocks() const { return window_blocks * (window / block_size); }
  /// What a sequence gives back as it grows from one length to another.
  [[nodiscard]] std::int64_t blocks_freed(std::int64_t from, std::int64_t to) const {
    return chunked ? (to / window - from / window) * full_window_blocks() : 0;
  }
  [[nodiscard]] bool has_checkpoints() const { return window_blocks + state_blocks > 0; }

  /// To send a sequence elsewhere.
  [[nodiscard]] std::int64_t blocks_to_move(std::int64_t tokens) const {
    const std::int64_t whole = full_blocks * blocks_holding(tokens, block_size) + state_blocks;
    if (window_blocks == 0) return whole;
    return whole + window_blocks * blocks_holding(tokens - window_start(tokens), block_size);
  }
  [[nodiscard]] std::int64_t blocks(std::int64_t tokens) const {
    return blocks_to_move(tokens) + draft_blocks;
  }

  /// The most that a sequence holds on its way from one length to another.
  [[nodiscard]] std::int64_t most_blocks(std::int64_t from, std::int64_t to) const {
    if (blocks_freed(from, to) == 0) return blocks(to);
    return blocks(to) + full_window_blocks() -
           window_blocks * blocks_holding(to - window_start(to), block_size);
  }

  /// The longest sequence that so many blocks hold.
  [[nodiscard]] std::int64_t tokens_in(std::int64_t count) const {
    constexpr std::int64_t endless = 1'000'000'000'000;
    const std::int64_t at_window = blocks(window) + blocks_freed(0, window);
    if (count < at_window) return std::max<std::int64_t>(0, count - blocks(0)) / growth() * block_size;
    return full_blocks == 0 ? endless : window + (count - at_window) / full_blocks * block_size;
  }
};

}  // namespace racksim
