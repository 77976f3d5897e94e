// The simulation's clock. Events fire in order of time, then phase, then the order of scheduling.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "sim/core/heap.hpp"
#include "sim/core/time.hpp"

namespace racksim {

/// What happens first within one tick.
enum class Phase : std::uint8_t {
  fault,       ///< Hardware changes.
  step_end,    ///< Devices finish work.
  completion,  ///< Everything else that ends, so that an arrival sees the room it leaves.
  arrival,     ///< Requests and transfers begin.
  dispatch,    ///< Devices choose work, having seen every arrival of the tick.
  settle,      ///< The fabric shares its links, once for all the changes of the tick.
};

/// One reusable event, owned by whatever it calls. It must not move, or be destroyed before the run ends
/// while it is pending.
class Timer {
 public:
  explicit Timer(std::function<void()> action) : action_{std::move(action)} {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  [[nodiscard]] bool pending() const { return slot_ != idle; }

 private:
  friend class EventQueue;
  static constexpr std::uint32_t idle = UINT32_MAX;
  std::function<void()> action_;
  std::uint32_t slot_ = idle;
};

class EventQueue {
 public:
  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] Instant next_time() const {
    if (!root_fired_) return time_at(0);
    return std::min(time_at(1), time_at(2));
  }
  [[nodiscard]] std::uint64_t fired() const { return fired_; }

  /// Sets the timer, replacing its earlier setting. Setting it to `Instant::never()` cancels it.
  void schedule(Timer& timer, Instant at, Phase phase) { schedule_ranked(timer, at, phase, sequence_++); }

  /// As `schedule`, but ties go to the lowest `rank`: for events whose order must not depend on how far
  /// ahead they were planned. A phase uses either this or `schedule`, never both.
  void schedule_ranked(Timer& timer, Instant at, Phase phase, std::uint64_t rank);

  void cancel(Timer& timer);

  /// Fires the next event; false if there is none.
  bool fire_next();

  /// Moves the clock to a time no later than the next event, to observe the simulation there.
  void advance_to(Instant at);

 private:
  struct Entry {
    Instant at;
    std::uint64_t order;
    std::uint32_t slot;

    [[nodiscard]] bool before(const Entry& other) const {
      return pair_before(at.ticks(), order, other.at.ticks(), other.order);
    }
  };

  /// The pending timers. Their positions are here and not in them, since reordering the heap would otherwise
  /// touch the memory of a dozen owners.
  struct Slots {
    struct Slot {
      Timer* timer = nullptr;
      std::size_t position = 0;  ///< While it is free, the next free slot.
    };
    std::vector<Slot> all;
    std::uint32_t first_free = Timer::idle;

    void operator()(const Entry& entry, std::size_t position) { all[entry.slot].position = position; }
    void take(Timer& timer);
    /// Returns the position that the timer had.
    std::size_t give_back(Timer& timer);
  };

  [[nodiscard]] Instant time_at(std::size_t position) const {
    return position < heap_.size() ? heap_.entries()[position].at : Instant::never();
  }

  Heap<Entry, Slots> heap_;
  /// The event being fired keeps the root until it schedules another, which is often the next to fire.
  bool root_fired_ = false;
  Instant now_;
  std::uint64_t sequence_ = 0;
  std::uint64_t fired_ = 0;
};

}  // namespace racksim
