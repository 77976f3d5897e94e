// A paged KV cache: a count of equal blocks, since any free block serves as well as another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {

constexpr std::int64_t blocks_holding(std::int64_t tokens, std::int64_t block_size) {
  return (tokens + block_size - 1) / block_size;
}

class KvCache {
 public:
  explicit KvCache(std::int64_t blocks) : capacity_{blocks} {}

  [[nodiscard]] std::int64_t held() const { return held_; }
  [[nodiscard]] std::int64_t free() const { return capacity_ - held_; }

  void take(std::int64_t blocks) {
    ensure(blocks <= free(), "the KV cache holds no more than its capacity");
    held_ += blocks;
    peak_ = std::max(peak_, held_);
  }

  void release(std::int64_t blocks) {
    ensure(blocks <= held_, "only held KV blocks are released");
    held_ -= blocks;
  }

  /// The largest share held since the last reading.
  double read_peak() {
    return static_cast<double>(std::exchange(peak_, held_)) / static_cast<double>(capacity_);
  }

 private:
  std::int64_t capacity_;
  std::int64_t held_ = 0;
  std::int64_t peak_ = 0;
};

}  // namespace racksim
