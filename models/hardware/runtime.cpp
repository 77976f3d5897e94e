#include "models/hardware/runtime.hpp"

#include <cmath>

namespace racksim {

double Runtime::immaturity(Date date) const {
  return launched ? std::exp2(-std::chrono::duration<double>{date - *launched}.count() / half_life_s) : 0;
}

EngineSpec engine_on(EngineSpec engine, const Runtime& runtime, double immaturity, double core_speed) {
  using Speeds = KernelSpeeds;
  const auto aged = [&](double gap) {
    return (1 + gap * immaturity) / (1 + gap * runtime.latest_immaturity());
  };
  const double slower = runtime.kernel_time * aged(runtime.kernel_gap);
  const double dearer = runtime.overhead_time * aged(runtime.overhead_gap);
  for (const auto speed :
       {&Speeds::gemm, &Speeds::experts, &Speeds::expert_read, &Speeds::expert_rows, &Speeds::elementwise,
        &Speeds::prompt_attention, &Speeds::decode_attention, &Speeds::recurrence})
    engine.speeds.*speed *= runtime.speeds.*speed / slower;
  // These multiply one of those above.
  for (const auto speed : {&Speeds::gemm_read, &Speeds::gemm_8bit, &Speeds::gemm_block, &Speeds::gemm_4bit,
                           &Speeds::experts_8bit, &Speeds::experts_block, &Speeds::experts_4bit,
                           &Speeds::experts_widened, &Speeds::narrow_expert_read, &Speeds::latent_attention,
                           &Speeds::latent_read, &Speeds::indexer, &Speeds::sparse_attention})
    engine.speeds.*speed *= runtime.speeds.*speed;

  FixedCosts& fixed = engine.fixed;
  for (const auto cost : {&FixedCosts::attention_s, &FixedCosts::latent_s, &FixedCosts::indexer_s,
                          &FixedCosts::sparse_s, &FixedCosts::recurrence_s, &FixedCosts::experts_s})
    fixed.*cost = (fixed.*cost + runtime.fixed.*cost * fixed.kernel_share) * dearer;
  const double newer = runtime.sparse_time * aged(runtime.sparse_gap);
  engine.speeds.sparse_attention /= newer;
  fixed.sparse_s *= newer;
  fixed.kernel_share *= runtime.fixed.kernel_share * dearer;
  fixed.launch_s *= dearer;
  engine.collective_wait_s = (engine.collective_wait_s + runtime.collective_wait_s) * dearer;

  HostCosts& host = engine.host;
  host.eager_sparse_s += runtime.eager_sparse_s * newer;
  for (const auto cost :
       {&HostCosts::step_s, &HostCosts::sequence_s, &HostCosts::prefill_s, &HostCosts::prompt_s,
        &HostCosts::handoff_s, &HostCosts::first_use_s, &HostCosts::draft_s, &HostCosts::rank_sync_s,
        &HostCosts::schedule_s, &HostCosts::schedule_sequence_s})
    host.*cost /= core_speed;
  for (const auto cost : {&HostCosts::eager_launch_s, &HostCosts::eager_layer_s, &HostCosts::eager_sparse_s,
                          &HostCosts::piecewise_launch_s})
    host.*cost *= runtime.launch_cost / core_speed;
  for (const auto cost : {&FrontEndSpec::request_s, &FrontEndSpec::token_s, &FrontEndSpec::chunk_s})
    engine.front_end.*cost /= core_speed;
  return engine;
}

}  // namespace racksim
