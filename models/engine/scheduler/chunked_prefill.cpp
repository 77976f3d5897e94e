// Continuous batching with chunked prefill: decodes first, and prompts in the tokens that are left.
#include "models/engine/scheduler/scheduler.hpp"

namespace racksim {

void schedule_chunked_prefill(const BatchLimits& limits, LaneView& lane, BatchPlan& plan) {
  if (!make_room_to_decode(lane, plan)) return;
  const std::int64_t decoding = lane.counts().decoding;
  plan.decodes = decoding > 0;
  add_prefill_chunks(limits, limits.max_tokens - decoding * limits.tokens_per_decode, lane, plan);
}

}  // namespace racksim
