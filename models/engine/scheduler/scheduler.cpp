#include "models/engine/scheduler/scheduler.hpp"

#include <algorithm>

namespace racksim {

bool make_room_to_decode(LaneView& lane, BatchPlan& plan) {
  CacheCounts blocks = lane.blocks();
  for (; blocks.to_decode > blocks.free; blocks = lane.blocks()) {
    plan.cache_bound = true;
    const LaneCounts counts = lane.counts();
    if (blocks.to_decode <= blocks.free + blocks.leaving || counts.decoding + counts.prefilling == 1)
      return false;
    lane.preempt_youngest();
    plan.preempted = true;
  }
  lane.reserve_for_decoding(blocks.to_decode);
  return true;
}

void add_prefill_chunks(const BatchLimits& limits, std::int64_t budget, LaneView& lane, BatchPlan& plan) {
  while (budget > 0) {
    const LaneCounts counts = lane.counts();
    if (std::ssize(plan.chunks) < counts.prefilling) {
      budget -= plan.chunks.emplace_back(std::min(lane.prompt_left(plan.chunks.size()), budget));
    } else if (plan.preempted || counts.waiting == 0 || counts.running() >= limits.max_running) {
      return;
    } else if (!lane.admit_next()) {
      plan.cache_bound = true;
      return;
    }
  }
}

}  // namespace racksim
