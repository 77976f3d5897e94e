#include "sim/run/settling/trial_run.hpp"

#include <algorithm>

namespace racksim {

bool is_closed(const WorkloadSpec& workload) {
  return std::holds_alternative<ClosedLoop>(workload.source.arrivals);
}

void TrialRun::run_until(Instant end) {
  EventQueue& events = rack().events;
  PowerManager& power = rack().power;
  while (std::min(events.next_time(), power.next_look()) <= end) {
    if (power.next_look() <= events.next_time()) {
      events.advance_to(power.next_look());
      power.look();
    } else {
      events.fire_next();
    }
  }
  events.advance_to(end);
}

void TrialRun::admit(std::uint32_t workload, const RequestShape& shape) {
  ++work_;
  submit({arrivals_++, workload, false, &scenario().workloads[workload].tenant}, shape);
}

void TrialRun::turn_away(std::uint32_t workload, const RequestShape& shape) {
  ++work_;
  sources()[workload]->on_request_ended(shape.place, {Outcome::unfinished});
}

std::int64_t TrialRun::healthy_backlog(std::size_t entry) const {
  constexpr std::int64_t least = 200;
  // Every transfer under way adds to the cost of the next, so a backlog of those must stay small.
  constexpr std::int64_t of_transfers = 1000;
  std::int64_t where_policies_bound_it = 100'000;
  constexpr std::int64_t batches = 2;
  const DeploymentSpec& spec = scenario().deployments[entry];
  const auto* server = std::get_if<ServerSpec>(&spec.model);
  std::int64_t backlog =
      least + batches * std::ssize(spec.replicas) *
                  (server != nullptr ? server->max_batch : std::get<LlmSpec>(spec.model).shard.data);
  const auto sheds = [&](std::size_t pool) {
    return std::ranges::any_of(scenario().deployments[pool].admission, &AdmissionSpec::sheds);
  };
  bool bounded = sheds(entry) || (spec.role == Role::prefill && sheds(entry + 1));
  for (const WorkloadSpec& workload : scenario().workloads) {
    if (workload.target != entry) continue;
    bounded =
        bounded || (workload.client.timeout && workload.client.cancel_on_timeout) ||
        (workload.source.has_sessions() && (workload.client.timeout || workload.source.give_up.after_wait));
    if (workload.source.input_bytes || workload.source.output_bytes) where_policies_bound_it = of_transfers;
    if (is_closed(workload)) backlog += std::get<ClosedLoop>(workload.source.arrivals).clients;
  }
  return backlog + (bounded ? where_policies_bound_it : 0);
}

void TrialRun::on_flow(std::size_t source, const FlowRecord& /*flow*/) {
  constexpr double requests_in_a_transfer = 10;
  const auto* training = std::get_if<Training>(&scenario().traffic[source].pattern);
  work_ += requests_in_a_transfer * (training != nullptr ? real(training->devices.size()) : 1);
}

}  // namespace racksim
