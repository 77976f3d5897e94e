#include "models/engine/scheduler/scheduler.hpp"

#include <algorithm>

namespace racksim {
namespace {

/// False if the step must wait for flows: of requests being swapped out, or of others still loading.
bool make_room_to_decode(Victim victim, LaneView& lane, BatchPlan& plan) {
  CacheCounts blocks = lane.blocks();
  for (; blocks.to_decode > blocks.free; blocks = lane.blocks()) {
    plan.cache_bound = true;
    const LaneCounts counts = lane.counts();
    if (blocks.to_decode <= blocks.free + blocks.leaving || counts.decoding + counts.prefilling == 1)
      return false;
    lane.preempt(victim);
    plan.preempted = plan.may_change = true;
  }
  lane.reserve_for_decoding(blocks.to_decode);
  return true;
}

void add_prefill_chunks(const BatchLimits& limits, const Headroom& headroom, std::int64_t budget,
                        LaneView& lane, BatchPlan& plan) {
  for (LaneCounts counts = lane.counts(); budget > 0;) {
    if (std::ssize(plan.chunks) < counts.prefilling) {
      budget -= plan.chunks.emplace_back(std::min(lane.prompt_left(plan.chunks.size()), budget));
    } else if (plan.preempted || counts.waiting == 0 || counts.running() >= limits.max_running ||
               (!limits.chunked_prefill && !plan.chunks.empty() && lane.next_prompt() > budget)) {
      return;
    } else if (lane.admit_next(headroom)) {
      counts = lane.counts();
    } else {
      plan.cache_bound = true;
      plan.may_change = plan.may_change || headroom.share > 0;
      return;
    }
  }
}

}  // namespace

void schedule_continuously(const BatchLimits& limits, const Headroom& headroom, Victim victim, LaneView& lane,
                           BatchPlan& plan) {
  while (limits.preempts_by_priority && limits.max_running > 0 && lane.displace(limits, headroom))
    plan.may_change = true;
  if (!make_room_to_decode(victim, lane, plan)) return;
  // What a decode pool takes in has the shape of decoding, and joins it.
  const bool mixes = !limits.prompts_first || limits.decode_pool;
  const std::int64_t decoding = lane.counts().decoding;
  add_prefill_chunks(limits, headroom, limits.max_tokens - (mixes ? decoding * limits.tokens_per_decode : 0),
                     lane, plan);
  plan.decodes = decoding > 0 && (mixes || plan.chunks.empty());
}

}  // namespace racksim
