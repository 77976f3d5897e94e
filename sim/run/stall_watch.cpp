#include "sim/run/stall_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

constexpr double check_every_s = 1;
/// Beyond the scenario's own waits: where work is known to be cut off, and where replicas may be recovering.
constexpr double short_patience_s = 10;
constexpr double long_patience_s = 600;

/// The longest that clients, batching windows, autoscalers and recoveries can leave everything idle.
double own_waits_s(const Scenario& scenario) {
  double total = 0;
  for (const WorkloadSpec& workload : scenario.workloads) {
    const ClientSpec& client = workload.client;
    const double backoff_s =
        client.backoff.seconds() * std::pow(std::max(1.0, client.multiplier), client.attempts - 1);
    total += std::fmin(backoff_s, client.max_backoff ? client.max_backoff->seconds() : horizon_seconds);
    total += client.hedge_after.value_or(Duration{}).seconds();
  }
  for (const DeploymentSpec& spec : scenario.deployments) {
    if (const auto* server = std::get_if<ServerSpec>(&spec.model))
      total += std::max(server->window, server->target.value_or(Duration{})).seconds();
    if (spec.autoscale) total += spec.autoscale->every.seconds();
    total += spec.loading.start_delay.seconds();
  }
  for (const FaultSpec& fault : scenario.faults) total += fault.own_wait.seconds();
  return total;
}

}  // namespace

StallWatch::StallWatch(const Scenario& scenario, Rack& rack, std::function<bool()> expects_more)
    : scenario_{&scenario}, rack_{&rack}, expects_more_{std::move(expects_more)} {
  if (!scenario.faults.empty())
    rack.events.schedule(timer_, Instant::from_seconds(check_every_s), Phase::settle);
}

void StallWatch::watch_traffic() {
  on_traffic_ = progressed_ = true;
  if (std::exchange(stalled_, false)) rack_->events.schedule(timer_, rack_->events.now(), Phase::settle);
}

void StallWatch::check() {
  EventQueue& events = rack_->events;
  const Instant soon = events.now().after_seconds(check_every_s);
  const bool at_risk = !rack_->faults->lasting().empty() && !expects_more_();
  const Holdups holdups = at_risk ? rack_->fabric.holdups(on_traffic_) : Holdups{};
  if (!at_risk || holdups.moving) {
    progressed_ = true;
    events.schedule(timer_, std::max(soon, events.next_time()), Phase::settle);
    return;
  }
  const bool worked = !on_traffic_ && any_replica_worked(holdups);
  // Only repairs that are under way now count, or random faults would put the end off for ever.
  if (std::exchange(progressed_, false) || worked)
    quiet_from_ = std::max(events.now(), rack_->faults->last_node_repair());
  const Instant deadline = quiet_from_.after_seconds(patience_s(holdups));
  stalled_ = !worked && (events.next_time() > deadline || events.next_time() == Instant::never());
  if (stalled_) {
    events.observe();
  } else {
    events.schedule(timer_, soon, Phase::settle);
  }
}

bool StallWatch::any_replica_worked(const Holdups& holdups) {
  // A step that is paused counts as busy.
  const auto paused = [&](NodeId device) {
    return holdups.paused.contains(device) || rack_->speeds.of(device) == 0;
  };
  bool worked = false;
  std::size_t index = 0;
  for (const Fleet* fleet : rack_->fleets) {
    const auto& replicas = fleet->spec().replicas;
    busy_s_.resize(std::max(busy_s_.size(), index + replicas.size()));
    for (std::size_t replica = 0; replica < replicas.size(); ++replica) {
      const double busy_s = fleet->load(true, replica).busy_s;
      if (std::exchange(busy_s_[index++], busy_s) == busy_s || std::ranges::any_of(replicas[replica], paused))
        continue;
      const std::optional<NodeId> host = rack_->fabric.nearest(NodeKind::host, replicas[replica].front());
      worked = worked || !host || rack_->speeds.of(*host) > 0;
    }
  }
  return worked;
}

double StallWatch::patience_s(const Holdups& holdups) const {
  const auto on_replicas = [&](const FaultSpec* fault) {
    return std::ranges::any_of(fault->nodes, [&](NodeId node) {
      return scenario_->topology.nodes[node].device || scenario_->topology.nodes[node].host;
    });
  };
  if (on_traffic_ && !holdups.cut.empty()) return 0;
  const bool only_cut = !holdups.cut.empty() && std::ranges::none_of(rack_->faults->lasting(), on_replicas);
  return own_waits_s(*scenario_) + (only_cut ? short_patience_s : long_patience_s);
}

std::string StallWatch::reason() const {
  const Holdups holdups = rack_->fabric.holdups(true);
  const auto names_of = [](const auto& faults) { return join(mapped(faults, &FaultSpec::name)); };
  if (holdups.cut.empty())
    return fmt::format("nothing can go on under faults that last to the end ({})",
                       names_of(rack_->faults->lasting()));
  const auto [from, to] = *holdups.cut.begin();
  const std::string others =
      holdups.cut.size() > 1 ? ", nor for " + counted(std::ssize(holdups.cut) - 1, "other pair") : "";
  return fmt::format("the fabric stays cut ({}): no path is left from {} to {}{}",
                     names_of(rack_->faults->lasting(true)), scenario_->topology.nodes[from].name,
                     scenario_->topology.nodes[to].name, others);
}

}  // namespace racksim
