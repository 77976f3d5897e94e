#include "sim/run/loaded_rack.hpp"

#include <numeric>

#include "sim/run/measuring/energy.hpp"

namespace racksim {

LoadedRack::LoadedRack(const Scenario& scenario, std::span<const TrafficSpec> unreported_traffic,
                       bool shortcuts)
    : scenario_{&scenario}, rack_{scenario, *this, shortcuts} {
  for (const WorkloadSpec& workload : scenario.workloads) {
    const auto index = static_cast<std::uint32_t>(targets_.size());
    Deployment& target = *targets_.emplace_back(&rack_.deployments.at(workload.target));
    auto& client = clients_.emplace_back();
    if (!workload.client.only_waits()) {
      client = std::make_unique<Client>(
          workload.client, workload.source, scenario.seed, rack_.events, target,
          [this](const Request& request, const Ending& ending) { conclude(request, ending); });
    }
    sources_.push_back(std::make_unique<RequestSource>(
        workload.source, scenario.seed, rack_.events,
        [this, index](const RequestShape& shape, bool reported) { on_arrival(index, shape, reported); },
        [this, index](const EndedSession& session) {
          targets_[index]->on_session_ended(index, session.number);
          on_session_ended(index, session);
        },
        scenario.zero));
  }
  const auto load_of = [&](const TrafficSpec& spec, std::function<void(const FlowRecord&)> on_finished) {
    return make_background_load(spec, {&scenario.topology, &rack_.events, &rack_.fabric, &rack_.speeds,
                                       scenario.seed, std::move(on_finished)});
  };
  for (const TrafficSpec& spec : scenario.traffic) {
    traffic_.push_back(
        load_of(spec, [this, index = traffic_.size()](const FlowRecord& flow) { on_flow(index, flow); }));
  }
  for (const TrafficSpec& spec : unreported_traffic)
    unreported_traffic_.push_back(load_of(spec, [](const FlowRecord& /*flow*/) {}));
  rack_.power.start([this] {
    const PowerParts joules = other_joules(scenario_->topology, rack_);
    return std::reduce(joules.begin(), joules.end());
  });
}

void LoadedRack::submit(const Ticket& ticket, const RequestShape& shape) {
  if (const auto& client = clients_[ticket.workload]) {
    client->send(ticket, shape);
  } else {
    targets_[ticket.workload]->submit(ticket, shape);
  }
}

void LoadedRack::on_ended(const Request& request, const Ending& ending) {
  on_attempt_ended(request, ending);
  if (const auto& client = clients_[request.ticket.workload]) {
    client->on_attempt_ended(request, ending);
  } else {
    conclude(request, ending);
  }
}

void LoadedRack::conclude(const Request& request, const Ending& ending) {
  on_concluded(request, ending);
  const TurnPlace& place = request.shape.place;
  const bool answered = place.in_conversation() && ending.outcome == Outcome::completed;
  sources_[request.ticket.workload]->on_request_ended(
      place, {ending.outcome, answered ? request.first_token_causes.total() : Duration{}});
}

Duration time_in_backlog(const Request& request) {
  // A long answer collects these three in every step, which is no sign of a backlog.
  const Causes& early = request.ticket.tenant->has_tokens ? request.first_token_causes : request.causes;
  return request.causes[Cause::queue] + request.causes[Cause::kv_cache] + early[Cause::host] +
         early[Cause::congestion] + early[Cause::fault];
}

}  // namespace racksim
