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
  if (!timer.pending()) {
    timer.position_ = heap_.size();
    heap_.push_back(entry);
  }
  settle_at(timer.position_, entry);
}

void EventQueue::cancel(Timer& timer) {
  if (!timer.pending()) return;
  const std::size_t position = std::exchange(timer.position_, Timer::idle);
  const Entry last = heap_.back();
  heap_.pop_back();
  if (position < heap_.size()) settle_at(position, last);
}

bool EventQueue::fire_next() {
  if (heap_.empty()) return false;
  Timer& timer = *heap_.front().timer;
  now_ = heap_.front().at;
  cancel(timer);
  ++fired_;
  timer.action_();
  return true;
}

void EventQueue::advance_to(Instant at) {
  ensure(now_ <= at && at <= next_time(), "the clock skips no event");
  now_ = at;
}

void EventQueue::settle_at(std::size_t position, Entry entry) {
  while (position > 0 && entry.before(heap_[(position - 1) / 2])) {
    put(position, heap_[(position - 1) / 2]);
    position = (position - 1) / 2;
  }
  for (std::size_t child = 2 * position + 1; child < heap_.size(); child = 2 * position + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].before(heap_[child])) ++child;
    if (!heap_[child].before(entry)) break;
    put(position, heap_[child]);
    position = child;
  }
  put(position, entry);
}

void EventQueue::put(std::size_t position, const Entry& entry) {
  heap_[position] = entry;
  entry.timer->position_ = position;
}

}  // namespace racksim
