// After TensorRT-LLM's GUARANTEED_NO_EVICT policy: a request starts only if it and all that run can finish.
#include "models/engine/scheduler/scheduler.hpp"

namespace racksim {

void schedule_as_trtllm(const BatchLimits& limits, LaneView& lane, BatchPlan& plan) {
  schedule_continuously(limits, {.share = 1}, Victim::youngest, lane, plan);
}

}  // namespace racksim
