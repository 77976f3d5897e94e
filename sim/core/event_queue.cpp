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

inline void EventQueue::replay(std::uint32_t slot, std::uint64_t at) {
  Winner* const tree = tree_.data();
  std::uint64_t winner = slot;
  std::size_t node = slots_.size() + slot;
  for (; node > 1; node /= 2) {
    tree[node].at = at;
    tree[node].slot = winner;
    const Winner& rival = tree[node ^ 1U];
    auto loses = static_cast<std::uint64_t>(rival.at < at);
    if (rival.at == at) [[unlikely]]
      loses = static_cast<std::uint64_t>(slots_[rival.slot].order < slots_[winner].order);
    winner ^= (winner ^ rival.slot) & -loses;
    at = std::min(at, rival.at);
  }
  tree[1].at = at;
  tree[1].slot = winner;
}

EventQueue::Winner EventQueue::runner_up() const {
  std::uint64_t at = first_vacant;
  std::uint64_t slot = firing_;
  for (std::size_t node = slots_.size() + firing_; node > 1; node /= 2) {
    const Winner& rival = tree_[node ^ 1U];
    slot ^= (slot ^ rival.slot) & -static_cast<std::uint64_t>(rival.at < at);
    at = std::min(at, rival.at);
  }
  return {at, slot};
}

[[gnu::noinline]] void EventQueue::grow() {
  const auto before = static_cast<std::uint32_t>(slots_.size());
  const std::vector<Winner> leaves(tree_.begin() + before, tree_.end());
  slots_.resize(2 * slots_.size());
  tree_.assign(2 * slots_.size(), {});
  std::ranges::copy(leaves, tree_.begin() + std::ssize(slots_));
  for (std::uint32_t slot = 2 * before; slot-- > before;) {
    tree_[slots_.size() + slot] = {first_vacant + slot, slot};
    slots_[slot].order = std::exchange(next_vacant_, slot);
  }
  for (std::size_t node = slots_.size(); --node > 0;) {
    tree_[node] = std::ranges::min(tree_[2 * node], tree_[2 * node + 1], {}, [&](const Winner& each) {
      return std::pair{each.at, slots_[each.slot].order};
    });
  }
}

inline std::uint32_t EventQueue::take_slot() {
  if (firing_ != Timer::idle) return std::exchange(firing_, Timer::idle);
  if (next_vacant_ == Timer::idle) [[unlikely]]
    grow();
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
  const std::uint64_t at = tree_[1].at;
  if (at >= first_vacant) return false;
  Timer& timer = *slots_[tree_[1].slot].timer;
  now_ = Instant{} + Duration::from_ticks(static_cast<std::int64_t>(at));
  firing_ = std::exchange(timer.slot_, Timer::idle);
  ++fired_;
  if (slots_.size() > owners_in_a_cache) prefetch_bytes(slots_[runner_up().slot].timer, usual_owner_bytes);
  timer.action_();
  if (firing_ != Timer::idle) vacate(std::exchange(firing_, Timer::idle));
  return true;
}

void EventQueue::advance_to(Instant at) {
  ensure(now_ <= at && at <= next_time(), "the clock skips no event");
  now_ = at;
}

}  // namespace racksim
