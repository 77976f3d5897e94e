#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sim/core/event_queue.hpp"

namespace racksim {

/// Reusable items that never move, each with a timer, so that memory follows the most in use at once.
template <class Item>
class TimedPool {
 public:
  /// `on_timer` is called with the slot whose timer fired.
  explicit TimedPool(std::invocable<std::uint32_t> auto on_timer)
      : action_of_{[on_timer](std::uint32_t slot) { return Action{[on_timer, slot] { on_timer(slot); }}; }} {}
  TimedPool(const TimedPool&) = delete;
  TimedPool& operator=(const TimedPool&) = delete;

  /// The slot of a free item, as its last user left it.
  std::uint32_t take() {
    ++in_use_;
    if (free_.empty()) {
      const auto slot = static_cast<std::uint32_t>(entries_.size());
      entries_.push_back(std::make_unique<Entry>(action_of_(slot)));
      return slot;
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void give_back(std::uint32_t slot) {
    --in_use_;
    free_.push_back(slot);
  }

  Item& operator[](std::size_t slot) { return entries_[slot]->item; }
  const Item& operator[](std::size_t slot) const { return entries_[slot]->item; }
  Timer& timer(std::size_t slot) { return entries_[slot]->timer; }

  /// What finding its item reads.
  void prefetch_slot(std::size_t slot) const { prefetch_bytes(&entries_[slot]); }
  /// What `take` reads.
  void prefetch(int stage) const {
    if (free_.empty()) return;
    if (stage == 0) {
      prefetch_bytes(&free_.back());
      prefetch_bytes(entries_.data());
    } else {
      prefetch_bytes(entries_[free_.back()].get(), sizeof(Entry));
    }
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t in_use() const { return in_use_; }

 private:
  using Action = std::function<void()>;

  struct Entry {
    explicit Entry(Action action) : timer{std::move(action)} {}
    Item item{};
    Timer timer;
  };

  std::function<Action(std::uint32_t)> action_of_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::vector<std::uint32_t> free_;
  std::size_t in_use_ = 0;
};

}  // namespace racksim
