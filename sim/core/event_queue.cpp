#include "sim/core/event_queue.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {
namespace {

constexpr unsigned phase_shift = 56;
constexpr std::size_t owners_in_a_cache = 256;
constexpr std::size_t usual_owner_bytes = 640;  // From its timer on.

}  // namespace

void EventQueue::schedule_ranked(Timer& timer, Instant at, Phase phase, std::uint64_t rank) {
  if (timer.pending()) cancel(timer);
  if (at == Instant::never()) return;
  ensure(at >= now_, "no event is scheduled in the past");
  const std::uint64_t order = (static_cast<std::uint64_t>(phase) << phase_shift) | rank;
  if (next_ == &soon_.back()) {
    later_.push(soon_[1]);
    std::copy(&soon_[2], next_ + 1, &soon_[1]);
    --next_;
  }
  if (!later_.empty() && later_.lowest().before({at, order})) {
    later_.push({at, order, &timer});
    return;
  }
  Event* place = ++next_;
  for (; place[-1].at < at; --place) *place = place[-1];
  for (; place[-1].at == at && place[-1].order < order; --place) *place = place[-1];
  *place = {at, order, &timer};
  timer.place_ = Timer::soon;
}

void EventQueue::cancel(Timer& timer) {
  const std::uint32_t place = std::exchange(timer.place_, Timer::idle);
  if (place == Timer::soon) {
    Event* event = next_--;
    for (Event lifted = *event; lifted.timer != &timer;) std::swap(lifted, *--event);
  } else if (place != Timer::idle) {
    later_.erase(place);
  }
}

bool EventQueue::fire_next() {
  Timer* const timer = next_event().timer;
  if (timer == nullptr) return false;
  now_ = next_time();
  if (next_ != soon_.data()) {
    --next_;
  } else {
    later_.pop();
  }
  timer->place_ = Timer::idle;
  ++fired_;
  if (!later_.empty() && later_.size() > owners_in_a_cache)
    prefetch_bytes(later_.lowest().timer, usual_owner_bytes);
  timer->action_();
  return true;
}

void EventQueue::advance_to(Instant at) {
  ensure(now_ <= at && at <= next_time(), "the clock skips no event");
  now_ = at;
}

}  // namespace racksim
