#pragma once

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
  explicit TimedPool(std::function<void(std::uint32_t)> on_timer) : on_timer_{std::move(on_timer)} {}
  TimedPool(const TimedPool&) = delete;
  TimedPool& operator=(const TimedPool&) = delete;

  /// The slot of a free item, as its last user left it.
  std::uint32_t take() {
    if (free_.empty()) {
      const auto slot = static_cast<std::uint32_t>(entries_.size());
      entries_.push_back(std::make_unique<Entry>([this, slot] { on_timer_(slot); }));
      return slot;
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void give_back(std::uint32_t slot) { free_.push_back(slot); }

  Item& operator[](std::size_t slot) { return entries_[slot]->item; }
  const Item& operator[](std::size_t slot) const { return entries_[slot]->item; }
  Timer& timer(std::size_t slot) { return entries_[slot]->timer; }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t in_use() const { return entries_.size() - free_.size(); }

 private:
  struct Entry {
    explicit Entry(std::function<void()> action) : timer{std::move(action)} {}
    Timer timer;
    Item item{};
  };

  std::function<void(std::uint32_t)> on_timer_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::vector<std::uint32_t> free_;
};

}  // namespace racksim
