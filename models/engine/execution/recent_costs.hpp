// The costs of steps that were worked out lately. Batches keep to a few sizes, and many workloads' prompts to
// a few thousand lengths, so most steps have been seen before. The table grows with its misses, up to a
// limit.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "models/engine/execution/step_cost.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {

class RecentCosts {
 public:
  /// All that the cost of a step with at most one chunk depends on. It is never all zeros.
  struct Key {
    std::uint32_t decoding = 0;
    std::uint32_t chunk_tokens = 0;
    std::uint64_t chunk_cached = 0;
    std::uint64_t other_tokens = 0;
    std::uint32_t largest_batch = 0;
    std::uint32_t flags = 0;

    [[nodiscard]] bool matches(const Key& other) const {
      return ((decoding ^ other.decoding) | (chunk_tokens ^ other.chunk_tokens) |
              (chunk_cached ^ other.chunk_cached) | (other_tokens ^ other.other_tokens) |
              (largest_batch ^ other.largest_batch) | (flags ^ other.flags)) == 0;
    }
  };

  /// Only what differs between steps is kept: the bursts of so many channels, and `per_token` if it varies.
  explicit RecentCosts(std::size_t channels = most_channels, bool per_token_varies = true)
      : cost_bytes_{per_token_varies ? sizeof(StepCost)
                                     : offsetof(StepCost, bursts) + channels * sizeof(Burst)},
        lines_each_{(sizeof(Key) + cost_bytes_ + sizeof(Line) - 1) / sizeof(Line)},
        lines_(places_ * lines_each_) {}

  /// False once it is as large as it may be and still mostly misses, which costs more than working out.
  [[nodiscard]] bool pays() const { return credit_ > 0; }

  /// A hint, for the key and those with up to `more` further sequences. A large table does not fit a
  /// processor's cache.
  void prefetch(const Key& key, std::size_t more) const {
    prefetch_bytes(&lines_[first_line_of(key)], (1 + more) * lines_each_ * sizeof(Line));
  }

  /// The result lasts until the next call.
  const StepCost& of(const Key& key, std::invocable auto work_out) {
    if (const Line* entry = &lines_[first_line_of(key)]; key_in(entry).matches(key)) [[likely]] {
      credit_ += misses_that_a_hit_pays_for;
      std::memcpy(static_cast<void*>(&latest_), reinterpret_cast<const std::byte*>(entry) + sizeof(Key),
                  cost_bytes_);
      return latest_;
    }
    if (--credit_ == 0) {
      resize(1);
    } else if (++misses_ > places_ && places_ < most_places) {
      resize(4 * places_);
    }
    latest_ = work_out();
    auto* entry = reinterpret_cast<std::byte*>(&lines_[first_line_of(key)]);
    std::memcpy(entry, &key, sizeof(Key));
    std::memcpy(entry + sizeof(Key), &latest_, cost_bytes_);
    return latest_;
  }

 private:
  static constexpr std::size_t most_places = 32768;
  static constexpr std::int64_t misses_that_a_hit_pays_for = 2;

  /// An entry is a key and the start of its cost, in whole cache lines.
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes{};
  };

  static Key key_in(const Line* entry) {
    Key key;
    std::memcpy(static_cast<void*>(&key), entry, sizeof(Key));
    return key;
  }

  /// Linear, so that neighbouring batches and lengths do not collide.
  [[nodiscard]] std::size_t first_line_of(const Key& key) const {
    const std::size_t place = key.decoding + 37 * (key.chunk_tokens + key.chunk_cached) +
                              67 * key.other_tokens + 8191 * std::size_t{key.largest_batch} +
                              5003 * std::size_t{key.flags};
    return (place & (places_ - 1)) * lines_each_;
  }

  void resize(std::size_t places) {
    places_ = places;
    const std::vector<Line> before = std::exchange(lines_, std::vector<Line>(places * lines_each_));
    for (std::size_t line = 0; line < before.size(); line += lines_each_) {
      if (const Key key = key_in(&before[line]); !key.matches({}))
        std::copy_n(&before[line], lines_each_, &lines_[first_line_of(key)]);
    }
  }

  std::size_t cost_bytes_;
  std::size_t lines_each_;
  std::size_t places_ = 2;
  std::vector<Line> lines_;
  std::size_t misses_ = 0;
  std::int64_t credit_ = 2 * most_places;
  StepCost latest_;
};

}  // namespace racksim
