// A heap of numbered items by the time that each is due, which may change. Ties go to the lowest rank.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/core/heap.hpp"
#include "sim/core/time.hpp"

namespace racksim {

class Deadlines {
 public:
  /// Replaces the item's deadline, if it has one.
  void set(std::uint32_t item, Instant due, std::uint64_t rank) {
    std::vector<std::size_t>& positions = heap_.tracker().of_item;
    if (item >= positions.size()) positions.resize(std::size_t{item} + 1, absent);
    if (positions[item] == absent) {
      heap_.push({due, rank, item});
    } else {
      heap_.replace(positions[item], {due, rank, item});
    }
  }

  /// Does nothing if the item has none.
  void clear(std::uint32_t item) {
    if (holds(item)) heap_.erase(std::exchange(heap_.tracker().of_item[item], absent));
  }

  [[nodiscard]] Instant due(std::uint32_t item) const {
    return holds(item) ? heap_.entries()[heap_.tracker().of_item[item]].due : Instant::never();
  }
  [[nodiscard]] Instant first_due() const { return heap_.empty() ? Instant::never() : heap_.lowest().due; }
  [[nodiscard]] std::uint32_t first_item() const { return heap_.lowest().item; }

 private:
  static constexpr std::size_t absent = SIZE_MAX;

  struct Entry {
    Instant due;
    std::uint64_t rank = 0;
    std::uint32_t item = 0;

    [[nodiscard]] bool before(const Entry& other) const {
      return pair_before(due.ticks(), rank, other.due.ticks(), other.rank);
    }
  };

  struct Positions {
    std::vector<std::size_t> of_item;
    void operator()(const Entry& entry, std::size_t position) { of_item[entry.item] = position; }
  };

  [[nodiscard]] bool holds(std::uint32_t item) const {
    return item < heap_.tracker().of_item.size() && heap_.tracker().of_item[item] != absent;
  }

  Heap<Entry, Positions> heap_;
};

}  // namespace racksim
