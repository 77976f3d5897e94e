// A binary heap. Its time goes on comparisons that no processor can predict, so unlike the standard heap it
// picks children without a branch, and it can replace an entry in one pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace racksim {

/// Orders pairs without a branch. A `major` is above the lowest `int64_t`.
template <class Minor>
constexpr bool pair_before(std::int64_t major, Minor minor, std::int64_t other_major, Minor other_minor) {
  return major - static_cast<std::int64_t>(minor < other_minor) < other_major;
}

struct Untracked {
  void operator()(const auto& /*entry*/, std::size_t /*position*/) const {}
};

/// `Entry` has `before(other)`. `Tracker` is called with each entry that takes a new position.
template <class Entry, class Tracker = Untracked>
class Heap {
 public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Entry& lowest() const { return entries_.front(); }
  /// By position; the children of `i` are `2 i + 1` and `2 i + 2`.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] Tracker& tracker() { return tracker_; }
  [[nodiscard]] const Tracker& tracker() const { return tracker_; }

  void push(Entry entry) {
    entries_.push_back(entry);
    lift(entries_.size() - 1, entry);
  }

  void pop() {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (!entries_.empty()) replace_lowest(last);
  }

  /// For an entry that is likely to end near the bottom.
  void replace_lowest(Entry entry) {
    const std::size_t count = entries_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child + 1 < count; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(entries_[child + 1].before(entries_[child]));
      put(hole, entries_[child]);
      hole = child;
    }
    if (2 * hole + 2 == count) {
      put(hole, entries_.back());
      hole = count - 1;
    }
    lift(hole, entry);
  }

  /// For an entry that is likely to end near `position`.
  void replace(std::size_t position, Entry entry) {
    if (position > 0 && entry.before(entries_[(position - 1) / 2])) {
      lift(position, entry);
    } else {
      sink(position, entry);
    }
  }

  void erase(std::size_t position) {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (position < entries_.size()) replace(position, last);
  }

 private:
  void lift(std::size_t hole, Entry entry) {
    for (; hole > 0 && entry.before(entries_[(hole - 1) / 2]); hole = (hole - 1) / 2)
      put(hole, entries_[(hole - 1) / 2]);
    put(hole, entry);
  }

  void sink(std::size_t hole, Entry entry) {
    const std::size_t count = entries_.size();
    for (std::size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
      if (child + 1 < count) child += static_cast<std::size_t>(entries_[child + 1].before(entries_[child]));
      if (!entries_[child].before(entry)) break;
      put(hole, entries_[child]);
      hole = child;
    }
    put(hole, entry);
  }

  void put(std::size_t position, Entry entry) {
    entries_[position] = entry;
    tracker_(entry, position);
  }

  std::vector<Entry> entries_;
  [[no_unique_address]] Tracker tracker_;
};

}  // namespace racksim
