// After vLLM's v1/core/sched/scheduler.py and ATOM's model_engine/scheduler.py: a request starts once its
// prompt fits the cache, and the youngest is preempted when the cache runs out.
#include "models/engine/scheduler/scheduler.hpp"

namespace racksim {

void schedule_as_vllm(const BatchLimits& limits, LaneView& lane, BatchPlan& plan) {
  schedule_continuously(limits, {}, Victim::youngest, lane, plan);
}

}  // namespace racksim
