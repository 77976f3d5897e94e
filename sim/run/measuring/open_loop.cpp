#include "sim/run/measuring/open_loop.hpp"

#include <map>

#include "sim/run/result.hpp"
#include "sim/run/rough_capacity/plan.hpp"
#include "sim/run/rough_capacity/request_mix.hpp"

namespace racksim {
namespace {

bool may_shed_load(const Scenario& scenario, std::size_t entry) {
  return !scenario.deployments[entry].admission.empty() ||
         std::ranges::any_of(scenario.workloads, [&](const WorkloadSpec& each) {
           return each.target == entry && each.client.timeout.has_value();
         });
}

/// Of one data rank; a summary's is of all those that step together.
double mean_batch_of(const DeploymentSpec& spec, const DeploymentSummary& ran) {
  const LlmSpec* llm = spec.llm();
  return ran.mean_batch.value_or(1) /
         (llm != nullptr && llm->shard.shape.experts > 0 ? real(llm->shard.data) : 1);
}

std::optional<OpenLoop> open_loop_of(const Scenario& scenario, std::size_t entry, Fabric& fabric,
                                     const RunResult& result) {
  const std::optional<double> offered_per_s = RequestMix{scenario, entry}.rate();
  if (!offered_per_s) return std::nullopt;
  const std::size_t last = entry + (scenario.deployments[entry].role == Role::prefill ? 1 : 0);
  const auto load_of = [&](std::size_t pool) {
    const DeploymentSummary& ran = result.deployments[pool];
    const SeenInRun seen{mean_batch_of(scenario.deployments[pool], ran), ran.prefix_hit_share.value_or(0)};
    // The run kept up, whatever a rough capacity says.
    return std::min(1.0, *offered_per_s / quick_capacity(scenario, pool, seen, fabric).value_or(HUGE_VAL));
  };
  OpenLoop loop{
      .prefill_load = load_of(entry),
      .backlog_span_s = may_shed_load(scenario, entry) ? 0 : result.last_reported_arrival.seconds()};
  loop.decode_load = last == entry ? loop.prefill_load : load_of(last);
  if (const LlmSpec* llm = scenario.deployments[last].llm())
    loop.fullest_batch =
        real(llm->lane_batch()) / mean_batch_of(scenario.deployments[last], result.deployments[last]);
  return loop;
}

}  // namespace

void add_open_loops(const Scenario& scenario, Fabric& fabric, RunResult& result) {
  std::map<std::size_t, std::optional<OpenLoop>> by_target;
  for (std::size_t index = 0; index < result.workloads.size(); ++index) {
    WorkloadSummary& workload = result.workloads[index];
    if (!workload.band || workload.overloaded) continue;
    const auto [known, added] = by_target.try_emplace(scenario.workloads[index].target);
    if (added) known->second = open_loop_of(scenario, known->first, fabric, result);
    workload.open_loop = known->second;
  }
}

}  // namespace racksim
