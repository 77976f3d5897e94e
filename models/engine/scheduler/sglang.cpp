// After SGLang's srt/managers/scheduler.py, srt/environ.py and srt/disaggregation/decode.py. It keeps room
// for a share of each request's remaining tokens, which falls while nothing is retracted. It retracts short
// answers with long prompts first. Left out: after a retraction the real share starts from an estimate.
#include <algorithm>
#include <cmath>

#include "models/engine/scheduler/scheduler.hpp"

namespace racksim {

void schedule_as_sglang(const BatchLimits& limits, LaneView& lane, BatchPlan& plan) {
  constexpr double first_share = 0.7;
  constexpr double last_share = 0.098;
  constexpr double decay_steps = 600;
  constexpr std::int64_t most_counted = 4096;
  constexpr Headroom in_decode_pool{1, 512};
  const double decayed = std::min(1.0, real(lane.calm_steps()) / decay_steps);
  const Headroom headroom{std::lerp(first_share, last_share, decayed), most_counted};
  schedule_continuously(limits, limits.decode_pool ? in_decode_pool : headroom, Victim::least_generated, lane,
                        plan);
}

}  // namespace racksim
