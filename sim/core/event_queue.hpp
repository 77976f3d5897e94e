// The simulation's clock. Events fire in order of time, then phase, then the order of scheduling.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "sim/core/heap.hpp"
#include "sim/core/prefetch.hpp"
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
  /// In a large system, `reads` is asked for stages 0 to 2 over the events before this one.
  explicit Timer(std::function<void()> action, const Prefetcher* reads = nullptr)
      : action_{std::move(action)}, reads_{reads} {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  [[nodiscard]] bool pending() const { return place_ != idle; }

 private:
  friend class EventQueue;
  static constexpr std::uint32_t idle = UINT32_MAX;
  static constexpr std::uint32_t soon = UINT32_MAX - 1;
  std::function<void()> action_;
  const Prefetcher* reads_;
  std::uint32_t place_ = idle;  ///< One of those two, or its ticket among the later events.
  std::uint64_t order_ = 0;     ///< Among the events of its tick.
};

class EventQueue {
 public:
  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] Instant next_time() const { return next_->at; }
  [[nodiscard]] std::uint64_t fired() const { return fired_; }

  /// Sets the timer, replacing its earlier setting. Setting it to `Instant::never()` cancels it.
  void schedule(Timer& timer, Instant at, Phase phase) { schedule_ranked(timer, at, phase, sequence_++); }

  /// As `schedule`, but ties go to the lowest `rank`: for events whose order must not depend on how far
  /// ahead they were planned. A phase uses either this or `schedule`, never both.
  void schedule_ranked(Timer& timer, Instant at, Phase phase, std::uint64_t rank);

  void cancel(Timer& timer);

  /// Fires the next event; false if there is none.
  bool fire_next() { return fire_unobserved(0); }
  /// Likewise, and goes on while nobody looks and `fired()` is below `until_fired`.
  bool fire_unobserved(std::uint64_t until_fired);

  /// Nobody looks at the simulation before that time, unless an event calls `observe`.
  void unobserved_until(Instant at) { unobserved_until_ = at; }
  /// Somebody must look once this event has ended.
  void observe() { unobserved_until_ = {}; }
  /// If nothing else happens by then, moves the clock to `at` and returns true. An event may end so, and do
  /// at once what it would have scheduled.
  bool skip_to(Instant at) {
    if (at >= next_time() || at >= unobserved_until_) return false;
    now_ = at;
    ++fired_;
    return true;
  }

  /// Moves the clock to a time no later than the next event, to observe the simulation there.
  void advance_to(Instant at);

 private:
  static constexpr std::size_t most_soon = 24;

  struct SoonEvent {
    Instant at = Instant::never();
    Timer* timer = nullptr;
  };
  struct Event {
    Instant at = Instant::never();
    std::uint64_t order = 0;
    std::uint32_t ticket = 0;

    [[nodiscard]] bool before(const Event& other) const {
      return pair_before(at.ticks(), order, other.at.ticks(), other.order);
    }
  };
  /// The heap's moves are noted here and not in the timers, which lie all over the memory.
  struct Tickets {
    struct Holder {
      Timer* timer = nullptr;
      std::uint32_t position = 0;  ///< Of an unused ticket, the next such.
    };

    void operator()(const Event& event, std::size_t position) {
      holders[event.ticket].position = static_cast<std::uint32_t>(position);
    }
    std::uint32_t issue(Timer& timer);
    Holder redeem(std::uint32_t ticket);

    std::vector<Holder> holders;
    std::uint32_t unused = 0;
  };

  /// False if the event belongs among the soon ones, which then have room for it.
  bool put_off(Timer& timer, Instant at);
  void push_later(Timer& timer, Instant at);
  /// These two open a gap for an event.
  SoonEvent* make_room_from_next(Instant at, std::uint64_t order);
  SoonEvent* make_room_from_last(Instant at, std::uint64_t order);
  SoonEvent* row_start() { return &soon_[soon_.size() - most_soon - 2]; }
  /// Makes the first of the later events, if there is one, the last of the soon ones.
  void bring_forward();
  void prefetch_next_events();
  void note_first_later() { first_later_ = later_.empty() ? Instant::never() : later_.lowest().at; }

  /// The earliest events, latest first, from after `never_` up to `next_`. A small system has no more than
  /// fit here. The row grows at both ends, and so drifts toward the start of the array.
  std::array<SoonEvent, 4 * most_soon> soon_;
  SoonEvent* never_ = row_start();  ///< It bounds a search.
  SoonEvent* next_ = never_;
  Heap<Event, Tickets> later_;
  Instant first_later_ = Instant::never();
  Instant now_;
  Instant unobserved_until_;
  std::uint64_t sequence_ = 0;
  std::uint64_t fired_ = 0;
};

}  // namespace racksim
