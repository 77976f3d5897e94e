#include "sim/core/event_queue.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

constexpr unsigned phase_shift = 56;

}  // namespace

void EventQueue::schedule_ranked(Timer& timer, Instant at, Phase phase, std::uint64_t rank) {
  if (timer.pending()) cancel(timer);
  ensure(at >= now_, "no event is scheduled in the past");
  const std::uint64_t order = timer.order_ = (static_cast<std::uint64_t>(phase) << phase_shift) | rank;
  if ((at >= first_later_ || next_ == never_ + most_soon) && put_off(timer, at)) return;
  // Steps are long, and most other events are due so soon that they pass few others.
  SoonEvent* place =
      phase == Phase::step_end ? make_room_from_last(at, order) : make_room_from_next(at, order);
  *place = {at, &timer};
  timer.place_ = Timer::soon;
}

inline EventQueue::SoonEvent* EventQueue::make_room_from_next(Instant at, std::uint64_t order) {
  SoonEvent* place = ++next_;
  for (; place[-1].at < at; --place) *place = place[-1];
  for (; place[-1].at == at && place[-1].timer->order_ < order; --place) *place = place[-1];
  return place;
}

inline EventQueue::SoonEvent* EventQueue::make_room_from_last(Instant at, std::uint64_t order) {
  if (never_ == soon_.data()) {
    SoonEvent* const from = std::exchange(never_, row_start());
    next_ = std::copy(from, next_ + 1, never_) - 1;
  }
  SoonEvent* place = never_--;
  *never_ = {};
  next_[1].at = Instant{} + Duration::from_ticks(-1);
  for (; place[1].at > at; ++place) *place = place[1];
  for (; place[1].at == at && place[1].timer->order_ > order; ++place) *place = place[1];
  return place;
}

std::uint32_t EventQueue::Tickets::issue(Timer& timer) {
  if (unused == holders.size()) holders.push_back({nullptr, unused + 1});
  holders[unused].timer = &timer;
  return std::exchange(unused, holders[unused].position);
}

EventQueue::Tickets::Holder EventQueue::Tickets::redeem(std::uint32_t ticket) {
  return std::exchange(holders[ticket], {nullptr, std::exchange(unused, ticket)});
}

void EventQueue::push_later(Timer& timer, Instant at) {
  timer.place_ = later_.tracker().issue(timer);
  later_.push({at, timer.order_, timer.place_});
}

bool EventQueue::put_off(Timer& timer, Instant at) {
  if (at == Instant::never()) return true;
  if (next_ == never_ + most_soon) {
    push_later(*never_[1].timer, never_[1].at);
    std::copy(never_ + 2, next_ + 1, never_ + 1);
    --next_;
    note_first_later();
  }
  if (!later_.lowest().before({at, timer.order_})) return false;
  push_later(timer, at);
  return true;
}

void EventQueue::bring_forward() {
  if (later_.empty()) return;
  Timer* const timer = later_.tracker().redeem(later_.lowest().ticket).timer;
  std::copy_backward(never_ + 1, next_ + 1, next_ + 2);
  ++next_;
  never_[1] = {first_later_, timer};
  later_.pop();
  timer->place_ = Timer::soon;
  note_first_later();
}

void EventQueue::prefetch_next_events() {
  constexpr int stages = 4;  // The owner itself, and then its own three.
  constexpr std::size_t usual_bytes = 896;
  while (next_ - never_ < stages) bring_forward();
  prefetch_bytes(later_.tracker().holders[later_.lowest().ticket].timer, sizeof(Timer));
  for (int stage = 0; stage < stages; ++stage) {
    if (const Prefetcher* reads = next_[stage + 1 - stages].timer->reads_; reads != nullptr)
      prefetch_through(*reads, stage, usual_bytes);
  }
}

void EventQueue::cancel(Timer& timer) {
  const std::uint32_t place = std::exchange(timer.place_, Timer::idle);
  if (place == Timer::soon) {
    SoonEvent* event = next_--;
    for (SoonEvent lifted = *event; lifted.timer != &timer;) std::swap(lifted, *--event);
    if (next_ == never_) bring_forward();
  } else if (place != Timer::idle) {
    later_.erase(later_.tracker().redeem(place).position);
    note_first_later();
  }
}

bool EventQueue::fire_unobserved(std::uint64_t until_fired) {
  if (next_ == never_) return false;
  do {
    Timer* const timer = next_->timer;
    now_ = next_->at;
    --next_;
    if (later_.size() > 4 * replicas_in_a_cache) {
      prefetch_next_events();
    } else if (next_ == never_) {
      bring_forward();
    }
    // No processor can predict which comes next, so its call should not wait for memory as well.
    prefetch_bytes(next_->timer, sizeof(Timer));
    timer->place_ = Timer::idle;
    ++fired_;
    timer->action_();
  } while (next_time() < unobserved_until_ && fired_ < until_fired);
  return true;
}

void EventQueue::advance_to(Instant at) {
  ensure(now_ <= at && at <= next_time(), "the clock skips no event");
  now_ = at;
}

}  // namespace racksim
