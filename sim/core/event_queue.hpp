// The simulation's clock. Events fire in order of time, then phase, then the order of scheduling.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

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
    const std::uint64_t at = firing_ == Timer::idle ? times_[1] : times_[runner_up()];
    return Instant{} + Duration::from_ticks(static_cast<std::int64_t>(std::min(at, first_vacant - 1)));
  }
  /// Whether `next_time` is now, and quicker.
  [[nodiscard]] bool has_more_now() const {
    return (firing_ == Timer::idle || static_cast<std::uint64_t>(now_.ticks()) <= latest_tie_) &&
           next_time() == now_;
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
  /// The time of a slot without a timer is this plus its number, so that only real times tie.
  static constexpr std::uint64_t first_vacant = std::uint64_t{1} << 63U;

  struct Slot {
    Timer* timer = nullptr;
    std::uint64_t order = Timer::idle;  ///< While it is vacant, the next vacant slot.
  };

  /// The node of the earliest but for the one that is firing.
  [[nodiscard]] std::size_t runner_up() const;
  std::uint32_t take_slot();
  void vacate(std::uint32_t slot);
  void resize(std::size_t slots);
  /// Gives up the levels that only a past burst needed.
  void shrink();
  void replay(std::uint32_t slot, std::uint64_t at);

  /// A tournament tree: node i has the time and slot of the earlier of nodes 2 i and 2 i + 1, and the slots
  /// are its leaves. Unlike in a heap, every change takes the same steps, so there is no branch to
  /// mispredict.
  std::vector<std::uint64_t> times_{first_vacant, first_vacant};
  std::vector<std::uint32_t> winners_{0, 0};
  std::vector<Slot> slots_ = std::vector<Slot>(1);
  std::size_t leaves_ = 1;
  std::uint64_t latest_tie_ = 0;  ///< No two events have met in the tree with the same, later time.
  std::uint32_t next_vacant_ = 0;
  /// The event being fired keeps its slot for the first timer that it sets, which saves a replay.
  std::uint32_t firing_ = Timer::idle;
  Instant now_;
  std::uint64_t sequence_ = 0;
  std::uint64_t fired_ = 0;
  std::uint64_t shrink_at_ = 0;
};

}  // namespace racksim
