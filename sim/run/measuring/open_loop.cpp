#include "sim/run/measuring/open_loop.hpp"

#include <cmath>
#include <map>

#include "sim/run/result.hpp"
#include "sim/run/rough_capacity/plan.hpp"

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

bool is_open(const ArrivalSpec& arrivals) {
  const auto* replay = std::get_if<TraceArrivals>(&arrivals);
  return !std::holds_alternative<ClosedLoop>(arrivals) && !std::holds_alternative<AllAtOnce>(arrivals) &&
         (replay == nullptr || replay->trace->clients == 0);
}

OpenLoop open_loop_of(const Scenario& scenario, std::size_t entry, Fabric& fabric, const RunResult& result) {
  double offered_per_s = 0;
  for (std::size_t index = 0; index < result.workloads.size(); ++index) {
    const WorkloadSpec& workload = scenario.workloads[index];
    if (workload.target == entry && is_open(workload.source.arrivals))
      offered_per_s += result.workloads[index].offered_per_s.value_or(0);
  }
  OpenLoop loop{.backlog_span_s =
                    may_shed_load(scenario, entry) ? 0 : result.last_reported_arrival.seconds()};
  const std::size_t last = entry + (scenario.deployments[entry].role == Role::prefill ? 1 : 0);
  for (std::size_t pool = entry; pool <= last; ++pool) {
    const DeploymentSummary& ran = result.deployments[pool];
    const SeenInRun seen{mean_batch_of(scenario.deployments[pool], ran), ran.prefix_hit_share.value_or(0)};
    const QuickCapacity capacity = quick_capacity(scenario, pool, seen, fabric);
    // The run kept up, whatever a rough capacity says.
    loop.decode_load = std::min(1.0, offered_per_s / capacity.per_s.value_or(HUGE_VAL));
    if (pool == entry) loop.prefill_load = loop.decode_load;
    // By Little's law, of the time that it is busy.
    loop.step_at_capacity =
        loop.decode_load * capacity.batch / (seen.mean_batch * std::max(loop.decode_load, ran.utilisation));
  }
  return loop;
}

}  // namespace

void add_open_loops(const Scenario& scenario, Fabric& fabric, RunResult& result) {
  std::map<std::size_t, OpenLoop> by_target;
  for (std::size_t index = 0; index < result.workloads.size(); ++index) {
    WorkloadSummary& workload = result.workloads[index];
    if (!workload.band || workload.overloaded || !workload.offered_per_s ||
        !is_open(scenario.workloads[index].source.arrivals))
      continue;
    const auto [known, added] = by_target.try_emplace(scenario.workloads[index].target);
    if (added) known->second = open_loop_of(scenario, known->first, fabric, result);
    workload.open_loop = known->second;
  }
}

}  // namespace racksim
