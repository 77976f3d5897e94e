// The levels at which the fair-share solver has something to do, lowest first. Most of a small solve is spent
// here, on comparisons that no processor can predict, so unlike the standard heap it picks children without
// a branch and can replace its lowest entry in one pass.
#pragma once

#include <cstddef>
#include <vector>

namespace racksim {

/// `Entry` has a `level`.
template <class Entry>
class LevelHeap {
 public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Entry lowest() const { return entries_.front(); }

  void push(Entry entry) {
    entries_.push_back(entry);
    lift(entries_.size() - 1, entry);
  }

  void pop() {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (!entries_.empty()) replace_lowest(last);
  }

  void replace_lowest(Entry entry) {
    const std::size_t size = entries_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child + 1 < size; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(entries_[child + 1].level < entries_[child].level);
      entries_[hole] = entries_[child];
      hole = child;
    }
    if (2 * hole + 2 == size) {
      entries_[hole] = entries_.back();
      hole = size - 1;
    }
    lift(hole, entry);
  }

 private:
  void lift(std::size_t hole, Entry entry) {
    for (; hole > 0 && entry.level < entries_[(hole - 1) / 2].level; hole = (hole - 1) / 2) {
      entries_[hole] = entries_[(hole - 1) / 2];
    }
    entries_[hole] = entry;
  }

  std::vector<Entry> entries_;
};

}  // namespace racksim
