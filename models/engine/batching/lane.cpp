#include "models/engine/batching/lane.hpp"

#include <utility>

namespace racksim {

Lane::Lane(const ReplicaSpec& spec, LaneSite site, std::unique_ptr<DecodeBatch> batch,
           ReplicaOwner& its_owner)
    : owner{&its_owner},
      memory{*spec.llm(), std::move(site)},
      waiting{spec.queue},
      decoding{std::move(batch)} {}

bool Lane::admit_next() {
  Request& request = waiting.next(now);
  const SharedPart part = memory.match(request);
  // Those on their way out come back first, so their blocks are not for the queue.
  if (!swapping_out.empty() || !memory.fits(request, part)) return false;
  waiting.remove(request);
  waits.end_wait(request, now);
  if (request.cancelled) {
    owner->on_served(request, cancelled_ending);
    return true;
  }
  if (request.preemptions == 0 && !owner->may_start(request)) return true;
  request.sequence.seniority = started++;
  const bool loads = memory.hold(request, part, [this, &request] {
    std::erase(loading, &request);
    prefilling.push_back(&request);
    has_cancelled = has_cancelled || request.cancelled;
  });
  (loads ? loading : prefilling).push_back(&request);
  return true;
}

void Lane::preempt_youngest() {
  const bool decodes = prefilling.empty();
  Request& youngest = decodes ? decoding->take_youngest() : *prefilling.back();
  if (!decodes) prefilling.pop_back();
  ++youngest.preemptions;
  ++preemptions;
  const auto on_out = [this, &youngest] {
    std::erase(swapping_out, &youngest);
    waiting.resume(youngest);
  };
  if (decodes && memory.swap_out(youngest, cached_tokens(youngest), on_out)) {
    swapping_out.push_back(&youngest);
    return;
  }
  memory.release(youngest, decodes ? cached_tokens(youngest) : prompt_tokens(youngest));
  waiting.resume(youngest);
}

void Lane::drop_cancelled() {
  while (Request* request = decoding->take_cancelled()) {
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

bool Lane::accounts_for_its_blocks(const KvLayout& layout) const {
  std::int64_t count = decoding->count_blocks() + step_blocks + memory.cache().shared_held();
  for (const auto* requests : {&prefilling, &loading}) {
    for (const Request* request : *requests)
      count += layout.blocks(prompt_tokens(*request)) - request->sequence.shared.blocks;
  }
  return count + memory.leaving_blocks() == memory.cache().held();
}

}  // namespace racksim
