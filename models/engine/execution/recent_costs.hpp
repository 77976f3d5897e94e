// The costs of steps that were worked out lately. Batches keep to a few sizes, and many workloads' prompts to
// a few thousand lengths, so most steps have been seen before. The table grows with its misses, up to a
// limit.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/engine/execution/step_cost.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {

class RecentCosts {
 public:
  /// All that the cost of a step with at most one chunk depends on.
  struct Key {
    std::uint32_t decoding = UINT32_MAX;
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

  /// False once it is as large as it may be and still mostly misses, which costs more than working out.
  [[nodiscard]] bool pays() const { return credit_ > 0; }

  /// A hint. A large table does not fit a processor's cache.
  void prefetch(const Key& key) const {
    prefetch_bytes(&entries_[place_of(key)], sizeof(Key) + offsetof(StepCost, bursts) + sizeof(Burst));
  }

  const StepCost& of(const Key& key, std::invocable auto work_out) {
    if (const Entry& entry = entries_[place_of(key)]; entry.key.matches(key)) [[likely]] {
      credit_ += misses_that_a_hit_pays_for;
      return entry.cost;
    }
    if (--credit_ == 0) {
      entries_ = std::vector<Entry>(1);
      return work_out();
    }
    if (++misses_ > 2 * entries_.size() && entries_.size() < most_places) grow();
    Entry& entry = entries_[place_of(key)];
    entry.cost = work_out();
    entry.key = key;
    return entry.cost;
  }

 private:
  static constexpr std::size_t most_places = 32768;
  static constexpr std::int64_t misses_that_a_hit_pays_for = 2;

  struct alignas(256) Entry {
    Key key;
    StepCost cost;
  };

  /// Linear, so that neighbouring batches and lengths do not collide.
  [[nodiscard]] std::size_t place_of(const Key& key) const {
    return (key.chunk_tokens + key.chunk_cached + 1249 * std::size_t{key.decoding} + 67 * key.other_tokens +
            8191 * std::size_t{key.largest_batch} + 5003 * std::size_t{key.flags}) &
           (entries_.size() - 1);
  }

  void grow() {
    const std::vector<Entry> before = std::exchange(entries_, std::vector<Entry>(4 * entries_.size()));
    for (const Entry& entry : before) entries_[place_of(entry.key)] = entry;
  }

  std::vector<Entry> entries_{2};
  std::size_t misses_ = 0;
  std::int64_t credit_ = 2 * most_places;
};

}  // namespace racksim
