#include "models/engine/batching/lane.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace racksim {

Lane::Lane(const ReplicaSpec& spec, LaneSite site, std::unique_ptr<DecodeBatch> batch,
           ReplicaOwner& its_owner)
    : decoding{std::move(batch)},
      waiting{spec.queue},
      memory{*spec.llm(), std::move(site)},
      layout{&spec.llm()->layout},
      owner{&its_owner} {}

bool Lane::admit_next(const Headroom& headroom) {
  Request& request = waiting.next(now);
  const SharedPart part = memory.match(request);
  // Those on their way out come back first, so their blocks are not for the queue.
  if (!swapping_out.empty() || !memory.fits(request, part)) return false;
  if (headroom.share > 0 && !leaves_headroom(request, part, headroom)) return false;
  if (counts().running() == 0) steps_unpreempted = 0;
  waiting.remove(request);
  waits.end_wait(request, now);
  if (request.cancelled) {
    owner->on_served(request, cancelled_ending);
    return true;
  }
  if (request.preemptions == 0 && !owner->may_start(request)) return true;
  request.sequence.seniority = started++;
  memory.hold(request, part);
  if (!request.sequence.source) {
    prefilling.push_back(&request);
    return true;
  }
  loading.push_back(&request);
  memory.fetch(request, [this, &request] {
    std::erase(loading, &request);
    prefilling.push_back(&request);
    has_cancelled = has_cancelled || request.cancelled;
  });
  return true;
}

bool Lane::leaves_headroom(const Request& request, const SharedPart& part, const Headroom& headroom,
                           std::int64_t leaving_blocks) const {
  const std::int64_t running = counts().running();
  if (running == 0) return true;
  const auto reserved = [&](std::int64_t left) {
    return static_cast<std::int64_t>(std::ceil(headroom.share * real(std::min(left, headroom.most_tokens))));
  };
  const std::int64_t most_each =
      layout->growth() * blocks_holding(reserved(longest_answer), layout->block_size);
  if (memory.fits(request, part, (running + 1) * most_each - leaving_blocks)) return true;
  std::int64_t blocks = -step_blocks;
  const auto add = [&](std::int64_t cached, std::int64_t left) {
    blocks += layout->most_blocks(cached, cached + reserved(left)) - layout->blocks(cached);
  };
  const auto add_unstarted = [&](const Request* each) {
    add(prompt_tokens(*each), each->sequence.last - each->sequence.generated - 1);
  };
  add_unstarted(&request);
  std::ranges::for_each(loading, add_unstarted);
  std::ranges::for_each(prefilling, add_unstarted);
  decoding->visit([&](const Request& member, std::int64_t generated) {
    add(member.shape.input_tokens + generated - 1, member.sequence.last - generated);
  });
  return memory.fits(request, part, std::max<std::int64_t>(0, blocks) - leaving_blocks);
}

Request* Lane::victim_of(Victim victim) const {
  const auto rank = [&](const Request& request) { return waiting.preempts() ? -request.priority() : 0; };
  Request* chosen = nullptr;
  for (Request* request : prefilling) {
    if (chosen == nullptr || rank(*request) >= rank(*chosen)) chosen = request;
  }
  if (chosen != nullptr && !waiting.preempts()) return chosen;
  std::tuple<int, std::int64_t, std::int64_t, std::int64_t> worst{
      chosen != nullptr ? rank(*chosen) : INT32_MIN, INT64_MAX, 0, 0};
  decoding->visit([&](Request& member, std::int64_t generated) {
    const std::int64_t seniority = member.sequence.seniority;
    const auto order = victim == Victim::youngest
                           ? std::tuple{rank(member), seniority, seniority, seniority}
                           : std::tuple{rank(member), -generated, member.shape.input_tokens, seniority};
    if (order < worst) return;
    worst = order;
    chosen = &member;
  });
  return chosen;
}

bool Lane::outranked_by(const Request& request) const {
  const Request* lowest = waiting.preempts() ? victim_of(Victim::youngest) : nullptr;
  return lowest != nullptr && lowest->priority() < request.priority();
}

void Lane::preempt(Victim victim) {
  Request* chosen = victim_of(victim);
  if (chosen == nullptr) report_bug("only a lane that runs something preempts");
  steps_unpreempted = 0;
  take_out(*chosen, Cause::kv_cache);
}

bool Lane::displace(const BatchLimits& limits, const Headroom& headroom) {
  if (waiting.empty() || !outranked_by(waiting.next(now))) return false;
  Request& lowest = *victim_of(Victim::youngest);
  const Request& head = waiting.next(now);
  const SharedPart part = memory.match(head);
  const CacheCounts cache = blocks();
  bool needed = !memory.fits(head, part, cache.to_decode - cache.leaving) ||
                (headroom.share > 0 && !leaves_headroom(head, part, headroom, cache.leaving));
  std::int64_t places = limits.max_running - counts().running();
  std::int64_t budget = limits.max_tokens;
  for (const Request* request : waiting.by_priority()) {
    if (needed || budget <= 0 || request->priority() <= lowest.priority()) break;
    needed = places-- <= 0;
    budget -= memory.tokens_to_compute(*request);
  }
  if (needed) take_out(lowest, Cause::queue);
  return needed;
}

void Lane::take_out(Request& request, Cause cause) {
  const bool decodes = std::erase(prefilling, &request) == 0;
  if (decodes) decoding->take(request);
  ++request.preemptions;
  ++preemptions;
  request.sequence.preempted_for = cause;
  const auto on_out = [this, &request] {
    std::erase(swapping_out, &request);
    waiting.resume(request);
  };
  if (decodes && memory.swap_out(request, cached_tokens(request), on_out)) {
    swapping_out.push_back(&request);
    return;
  }
  // Blocks that were given up for want of blocks are soon taken, but these may well outlast the wait.
  if (decodes && cause != Cause::kv_cache) memory.keep_for_later(request, cached_tokens(request));
  memory.release(request, decodes ? cached_tokens(request) : prompt_tokens(request));
  waiting.resume(request);
}

void Lane::drop_cancelled() {
  for (Request* request : decoding->by_seniority()) {
    if (!request->cancelled) continue;
    decoding->take(*request);
    memory.release(*request, cached_tokens(*request));
    owner->on_served(*request, cancelled_ending);
  }
  for (Request* request : std::exchange(prefilling, {})) {
    if (!request->cancelled) {
      prefilling.push_back(request);
      continue;
    }
    memory.release(*request, prompt_tokens(*request));
    request->charge(Cause::queue, now);
    owner->on_served(*request, cancelled_ending);
  }
}

bool Lane::accounts_for_its_blocks() const {
  std::int64_t count = step_blocks + memory.cache().shared_held();
  decoding->visit([&](const Request& member, std::int64_t generated) {
    count += layout->blocks(member.shape.input_tokens + generated - 1) - member.sequence.shared.blocks;
  });
  for (const auto* requests : {&prefilling, &loading}) {
    for (const Request* request : *requests)
      count += layout->blocks(prompt_tokens(*request)) - request->sequence.shared.blocks;
  }
  return count + memory.leaving_blocks() == memory.cache().held();
}

}  // namespace racksim
