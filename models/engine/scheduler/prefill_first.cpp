// Continuous batching in which prompts and decodes never share a step, and prompts go first.
#include "models/engine/scheduler/scheduler.hpp"

namespace racksim {

void schedule_prefill_first(const BatchLimits& limits, LaneView& lane, BatchPlan& plan) {
  if (!make_room_to_decode(lane, plan)) return;
  add_prefill_chunks(limits, limits.max_tokens, lane, plan);
  plan.decodes = plan.chunks.empty() && lane.counts().decoding > 0;
}

}  // namespace racksim
