// A heap of numbered items by the time that each is due, which may change. Ties go to the lowest rank.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/time.hpp"

namespace racksim {

class Deadlines {
 public:
  /// Replaces the item's deadline, if it has one.
  void set(std::uint32_t item, Instant due, std::uint64_t rank);
  /// Does nothing if the item has none.
  void clear(std::uint32_t item);

  [[nodiscard]] Instant due(std::uint32_t item) const {
    return holds(item) ? heap_[positions_[item]].due : Instant::never();
  }
  [[nodiscard]] Instant first_due() const { return heap_.empty() ? Instant::never() : heap_.front().due; }
  [[nodiscard]] std::uint32_t first_item() const { return heap_.front().item; }

 private:
  static constexpr std::size_t absent = SIZE_MAX;

  struct Entry {
    Instant due;
    std::uint64_t rank = 0;
    std::uint32_t item = 0;

    [[nodiscard]] bool before(const Entry& other) const {
      return due != other.due ? due < other.due : rank < other.rank;
    }
  };

  [[nodiscard]] bool holds(std::uint32_t item) const {
    return item < positions_.size() && positions_[item] != absent;
  }
  void sift(std::size_t position, Entry entry);
  void put(std::size_t position, const Entry& entry);

  std::vector<Entry> heap_;
  std::vector<std::size_t> positions_;
};

}  // namespace racksim
