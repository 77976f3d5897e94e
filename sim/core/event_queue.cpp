#include "sim/core/event_queue.hpp"

#include "sim/core/error.hpp"

namespace racksim {
namespace {

constexpr unsigned phase_shift = 56;

}  // namespace

void EventQueue::schedule_ranked(Timer& timer, Instant at, Phase phase, std::uint64_t rank) {
  if (at == Instant::never()) {
    cancel(timer);
    return;
  }
  ensure(at >= now_, "no event is scheduled in the past");
  const Entry entry{at, (static_cast<std::uint64_t>(phase) << phase_shift) | rank, &timer};
  if (timer.pending()) {
    heap_.replace(timer.position_, entry);
  } else if (std::exchange(root_fired_, false)) {
    heap_.replace(0, entry);
  } else {
    heap_.push(entry);
  }
}

void EventQueue::cancel(Timer& timer) {
  if (timer.pending()) heap_.erase(std::exchange(timer.position_, Timer::idle));
}

bool EventQueue::fire_next() {
  if (heap_.empty()) return false;
  Timer& timer = *heap_.lowest().timer;
  now_ = heap_.lowest().at;
  heap_.lowest().at = Instant{} + Duration::from_ticks(-1);  // So that nothing passes it.
  timer.position_ = Timer::idle;
  root_fired_ = true;
  ++fired_;
  timer.action_();
  if (std::exchange(root_fired_, false)) heap_.pop();
  return true;
}

void EventQueue::advance_to(Instant at) {
  ensure(now_ <= at && at <= next_time(), "the clock skips no event");
  now_ = at;
}

}  // namespace racksim
