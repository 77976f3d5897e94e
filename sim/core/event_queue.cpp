#include "sim/core/event_queue.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {
namespace {

constexpr unsigned phase_shift = 56;
constexpr std::size_t owners_in_a_cache = 256;
constexpr std::size_t usual_owner_bytes = 640;  // From its timer on.
constexpr std::uint64_t fewest_events_between_shrinks = 1024;
constexpr std::uint64_t events_for_each_slot = 32;

}  // namespace

inline void EventQueue::replay(std::uint32_t slot, std::uint64_t at) {
  std::uint64_t* const times = times_.data();
  std::uint32_t* const winners = winners_.data();
  std::uint32_t winner = slot;
  for (std::size_t node = leaves_ + slot; node > 1; node /= 2) {
    times[node] = at;
    winners[node] = winner;
    const std::uint64_t rival_at = times[node ^ 1U];
    const std::uint32_t rival = winners[node ^ 1U];
    if (rival_at == at) [[unlikely]] {
      latest_tie_ = std::max(latest_tie_, at);
      if (slots_[rival].order < slots_[winner].order) winner = rival;
      continue;
    }
    winner ^= (winner ^ rival) & -static_cast<std::uint32_t>(rival_at < at);
    at = std::min(at, rival_at);
  }
  times[1] = at;
  winners[1] = winner;
}

std::size_t EventQueue::runner_up() const {
  std::size_t best = 0;  // No node of the tree, and always vacant.
  std::uint64_t at = first_vacant;
  for (std::size_t node = leaves_ + firing_; node > 1; node /= 2) {
    const std::uint64_t rival_at = times_[node ^ 1U];
    best ^= (best ^ node ^ 1U) & -static_cast<std::size_t>(rival_at < at);
    at = std::min(at, rival_at);
  }
  return best;
}

// Only while no event is firing in a slot of its own.
[[gnu::noinline]] void EventQueue::resize(std::size_t slots) {
  const std::vector<Slot> before = std::exchange(slots_, std::vector<Slot>(slots));
  const std::vector<std::uint64_t> times = std::exchange(times_, std::vector(2 * slots, first_vacant));
  winners_.assign(2 * slots, 0);
  leaves_ = slots;
  std::uint32_t used = 0;
  for (std::size_t slot = 0; slot < before.size(); ++slot) {
    if (times[before.size() + slot] >= first_vacant) continue;
    times_[slots + used] = times[before.size() + slot];
    slots_[used] = before[slot];
    before[slot].timer->slot_ = used++;
  }
  next_vacant_ = Timer::idle;
  for (auto slot = static_cast<std::uint32_t>(slots); slot-- > 0;) {
    winners_[slots + slot] = slot;
    if (slot < used) continue;
    times_[slots + slot] = first_vacant + slot;
    slots_[slot].order = std::exchange(next_vacant_, slot);
  }
  for (std::size_t node = slots; --node > 0;) {
    if (times_[2 * node] == times_[2 * node + 1]) latest_tie_ = std::max(latest_tie_, times_[2 * node]);
    const std::size_t first = std::ranges::min(2 * node, 2 * node + 1, {}, [&](std::size_t each) {
      return std::pair{times_[each], slots_[winners_[each]].order};
    });
    times_[node] = times_[first];
    winners_[node] = winners_[first];
  }
}

[[gnu::noinline]] void EventQueue::shrink() {
  shrink_at_ = fired_ + std::max(fewest_events_between_shrinks, events_for_each_slot * leaves_);
  const auto used = std::ranges::count_if(std::span{times_}.subspan(leaves_),
                                          [](std::uint64_t at) { return at < first_vacant; });
  if (const std::size_t enough = std::bit_ceil(static_cast<std::size_t>(used)); enough < leaves_)
    resize(enough);
}

inline std::uint32_t EventQueue::take_slot() {
  if (firing_ != Timer::idle) return std::exchange(firing_, Timer::idle);
  if (next_vacant_ == Timer::idle) [[unlikely]]
    resize(2 * leaves_);
  return std::exchange(next_vacant_, static_cast<std::uint32_t>(slots_[next_vacant_].order));
}

inline void EventQueue::vacate(std::uint32_t slot) {
  slots_[slot].order = std::exchange(next_vacant_, slot);
  replay(slot, first_vacant + slot);
}

void EventQueue::schedule_ranked(Timer& timer, Instant at, Phase phase, std::uint64_t rank) {
  if (at == Instant::never()) {
    cancel(timer);
    return;
  }
  ensure(at >= now_, "no event is scheduled in the past");
  if (!timer.pending()) timer.slot_ = take_slot();
  slots_[timer.slot_] = {&timer, (static_cast<std::uint64_t>(phase) << phase_shift) | rank};
  replay(timer.slot_, static_cast<std::uint64_t>(at.ticks()));
}

void EventQueue::cancel(Timer& timer) {
  if (timer.pending()) vacate(std::exchange(timer.slot_, Timer::idle));
}

bool EventQueue::fire_next() {
  if (fired_ == shrink_at_) [[unlikely]]
    shrink();
  const std::uint64_t at = times_[1];
  if (at >= first_vacant) return false;
  Timer& timer = *slots_[winners_[1]].timer;
  now_ = Instant{} + Duration::from_ticks(static_cast<std::int64_t>(at));
  firing_ = std::exchange(timer.slot_, Timer::idle);
  ++fired_;
  if (leaves_ > owners_in_a_cache) prefetch_bytes(slots_[winners_[runner_up()]].timer, usual_owner_bytes);
  timer.action_();
  if (firing_ != Timer::idle) vacate(std::exchange(firing_, Timer::idle));
  return true;
}

void EventQueue::advance_to(Instant at) {
  ensure(now_ <= at && at <= next_time(), "the clock skips no event");
  now_ = at;
}

}  // namespace racksim
