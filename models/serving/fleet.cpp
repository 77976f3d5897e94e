#include "models/serving/fleet.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "models/serving/llm_replica.hpp"
#include "models/serving/server_replica.hpp"

namespace racksim {
namespace {

void require_connected(const DeploymentSpec& spec, const Plant& plant, const std::vector<NodeId>& devices) {
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (std::size_t j = i + 1; j < devices.size(); ++j) {
      if (plant.fabric->connected(devices[i], devices[j])) continue;
      throw LayoutError{
          spec.origin,
          fmt::format("{} and {} share a replica but no path joins them; add links, or choose other devices",
                      plant.topology->nodes[devices[i]].name, plant.topology->nodes[devices[j]].name)};
    }
  }
}

}  // namespace

RequestView view_of(const Request& request, Instant now, bool left) {
  const Tenant& tenant = *request.ticket.tenant;
  return {.now = now,
          .workload = request.ticket.workload,
          .input_tokens = tenant.has_tokens ? request.ask.input_tokens : 0,
          .priority = tenant.priority,
          .weight = tenant.weight,
          .arrival = request.arrival,
          .deadline = request.deadline(),
          .output_tokens = left ? request.sequence.generated : 0};
}

Fleet::Fleet(const DeploymentSpec& spec, const Plant& plant, FleetOwner& owner)
    : spec_{&spec},
      plant_{plant},
      owner_{&owner},
      step_models_{spec.llm() != nullptr ? std::make_unique<LlmStepModels>(spec, plant.shortcuts) : nullptr},
      mover_{*plant.fabric, spec.traffic_class},
      acceptance_seeds_{plant.seed, "deployments." + spec.name + ".speculation"},
      roster_{spec, plant.seed,
              [this](std::size_t replica) {
                return stations_[replica].replica->vacancy(roster_.outstanding(replica));
              }},
      held_{spec.queue},
      availability_{spec,
                    *plant.events,
                    *plant.fabric,
                    mover_,
                    {[this](std::size_t replica) { return roster_.outstanding(replica) > 0; },
                     [this] { follow_availability(); }}} {
  for (const std::vector<NodeId>& devices : spec.replicas) stations_.push_back(make_station(devices));
  follow_availability();
  if (!spec.autoscale) return;
  autoscaler_.emplace(*spec.autoscale, spec.working_replicas(), *plant.events, availability_,
                      [this] { return load(false).in_flight(); });
}

Fleet::Station Fleet::make_station(const std::vector<NodeId>& devices) {
  Station station{.gate = Gate{spec_->admission, Scope::replica}, .way = {devices.front()}};
  const Site site{
      plant_.topology,      plant_.events, plant_.fabric,
      plant_.speeds,        devices,       plant_.fabric->nearest(NodeKind::host, devices.front()),
      spec_->traffic_class, plant_.wiring};
  if (site.host) {
    const NodeId device = devices.front();
    station.way = {device, *site.host, &plant_.hosts->at(*site.host),
                   plant_.fabric->path(*site.host, device, site.traffic_class),
                   plant_.fabric->path(device, *site.host, site.traffic_class)};
  }
  ReplicaOwner& owner = *this;
  station.replica =
      spec_->llm() != nullptr ? make_llm_replica(site) : std::make_unique<ServerReplica>(*spec_, site, owner);
  return station;
}

std::unique_ptr<Replica> Fleet::make_llm_replica(const Site& site) {
  require_connected(*spec_, plant_, site.devices);
  ReplicaOwner& owner = *this;
  const LlmSupplies supplies{step_models_.get(), &mover_,  plant_.observer,
                             &acceptance_seeds_, &stores_, plant_.shortcuts};
  return std::make_unique<LlmReplica>(*spec_, site, supplies, owner);
}

// By the decode pool, the first token is out: its deadline is behind the request, and its wait starts afresh.
RequestView Fleet::own_view_of(const Request& request, bool left) const {
  RequestView view = view_of(request, now(), left);
  view.arrival = request.routed;
  if (spec_->role == Role::decode) view.deadline = Instant::never();
  return view;
}

QueueView Fleet::load_met_by(const Request& request, bool in_detail,
                             std::optional<std::size_t> replica) const {
  QueueView queue = load(in_detail, replica);
  if (!in_detail) return queue;
  queue.overtaken = held_.overtaken_by(request);
  for (std::size_t i = replica.value_or(0); i < (replica ? *replica + 1 : stations_.size()); ++i)
    queue.overtaken += stations_[i].replica->overtaken_by(request);
  return queue;
}

void Fleet::route(Request& request) {
  request.fleet = this;
  request.routed = now();
  request.gate = Request::no_replica;
  request.started = false;
  request.at_risk = at_risk_;
  place(request);
}

void Fleet::place(Request& request) {
  if (!spec_->routing.kind->holds_requests) {
    const std::optional<std::size_t> replica = roster_.pick(request, now());
    if (!replica) {
      strand(request);
      return;
    }
    request.replica = static_cast<std::uint32_t>(*replica);
    if (admit(request)) assign(request, *replica);
    return;
  }
  if (!roster_.any_in_service() && !can_ever_serve(request)) {
    strand(request);
    return;
  }
  request.replica = Request::no_replica;
  if (!admit(request)) return;
  request.stage = Request::Stage::held;
  if (request.started) {
    held_.resume(request);
  } else {
    held_.add(request);
  }
  count_waiting(request, 1);
  on_room();
}

// A request that moves to another replica is not judged again, and stays with the gate that admitted it.
bool Fleet::admit(Request& request) {
  if (request.gate != Request::no_replica) return true;
  request.gate = request.replica == Request::no_replica ? 0 : request.replica;
  Gate& gate = gate_of(request);
  if (gate.empty()) return true;
  const auto reason =
      gate.refusal(own_view_of(request), load_met_by(request, gate.watches(), scope_of(request)));
  if (!reason) return true;
  request.replica = Request::no_replica;
  owner_->on_left_fleet(request, {Outcome::rejected, *reason});
  return false;
}

void Fleet::enqueue(Request& request) {
  if (request.cancelled) {
    on_served(request, cancelled_ending);
    on_room();
    return;
  }
  if (stations_[request.replica].evacuating) {
    on_displaced(request);
    on_room();
    return;
  }
  request.stage = Request::Stage::replica;
  // In a shared queue a request has been waiting for its batch since it arrived.
  request.queued = spec_->routing.kind->holds_requests ? request.arrival : now();
  stations_[request.replica].replica->enqueue(request);
}

void Fleet::cancel(Request& request) {
  if (request.stage == Request::Stage::replica) {
    stations_[request.replica].replica->cancel(request);
  } else if (request.stage == Request::Stage::held || request.stage == Request::Stage::stranded) {
    fail(request, cancelled_ending);
  }
  on_room();
}

QueueView Fleet::load(bool in_detail, std::optional<std::size_t> replica) const {
  QueueView queue{
      .waiting = static_cast<std::int64_t>(held_.size()), .waiting_tokens = held_tokens_, .replicas = 0};
  if (!replica) queue.waiting += std::ssize(stranded_);
  if (replica) queue.waiting_tokens = 0;
  for (std::size_t i = replica.value_or(0); i < (replica ? *replica + 1 : stations_.size()); ++i) {
    Replica& each = *stations_[i].replica;
    const std::int64_t running = each.running();
    queue.waiting += roster_.outstanding(i) - running;
    queue.running += running;
    if (!in_detail) continue;
    queue.waiting_tokens += stations_[i].waiting_tokens;
    queue.busy_s += each.busy_time().seconds();
    if (!roster_.in_service(i)) continue;
    queue.kv_share += each.kv_share();
    ++queue.replicas;
  }
  queue.replicas = std::max<std::int64_t>(1, queue.replicas);
  queue.kv_share /= static_cast<double>(queue.replicas);
  return queue;
}

bool Fleet::every_replica_has_host() const {
  return std::ranges::all_of(stations_, [](const Station& station) { return station.way.cpu != nullptr; });
}

ReplicaUsage Fleet::read_usage(std::size_t replica) {
  const Station& station = stations_[replica];
  ReplicaUsage usage = station.replica->read_usage();
  usage.in_service = station.service + (roster_.in_service(replica) ? now() - station.since : Duration{});
  usage.prompt_tokens = station.prompt_tokens;
  usage.cached_tokens = station.cached_tokens;
  return usage;
}

void Fleet::audit() const {
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    stations_[replica].replica->audit();
    ensure(stations_[replica].replica->running() <= roster_.outstanding(replica),
           "a replica runs only what was sent to it");
  }
}

void Fleet::assign(Request& request, std::size_t replica) {
  request.replica = static_cast<std::uint32_t>(replica);
  request.stage = Request::Stage::inbound;
  roster_.add_outstanding(replica, 1, now());
  count_waiting(request, 1);
  stations_[replica].replica->expect_request();
  owner_->on_assigned(request);
}

void Fleet::count_waiting(const Request& request, std::int64_t sign) {
  if (request.started) return;
  (request.replica == Request::no_replica ? held_tokens_ : stations_[request.replica].waiting_tokens) +=
      sign * request.ask.input_tokens;
}

void Fleet::stop_waiting(Request& request) {
  count_waiting(request, -1);
  request.started = true;
}

bool Fleet::may_start(Request& request) {
  if (request.started) return true;
  stop_waiting(request);
  std::optional<std::string_view> reason = owner_->refusal_at_start(request);
  if (Gate& gate = gate_of(request); !reason && gate.watches())
    reason = gate.refusal_at_start(own_view_of(request), load(true, scope_of(request)));
  if (reason) on_served(request, {Outcome::rejected, *reason});
  return !reason;
}

void Fleet::on_first_token(Request& request) {
  Station& station = stations_[request.replica];
  station.prompt_tokens += request.ask.input_tokens;
  station.cached_tokens += request.cached_tokens;
  if (Gate& gate = gate_of(request); gate.watches()) gate.on_first_token(own_view_of(request));
  owner_->on_first_token(request);
}

void Fleet::on_served(Request& request, const Ending& ending) {
  stop_waiting(request);
  if (request.replica != Request::no_replica) roster_.add_outstanding(request.replica, -1, now());
  if (request.gate != Request::no_replica && gate_of(request).watches()) {
    gate_of(request).on_left(own_view_of(request, /*left=*/true), ending.outcome == Outcome::completed,
                             load(true, scope_of(request)));
  }
  request.stage = Request::Stage::outbound;
  owner_->on_left_fleet(request, ending);
}

void Fleet::on_room() {
  if (!watches_.empty()) [[unlikely]]
    check_watches();
  while (!held_.empty()) {
    Request& request = held_.next(now());
    const std::optional<std::size_t> replica = roster_.pick(request, now());
    if (!replica) return;
    held_.remove(request);
    count_waiting(request, -1);
    request.charge(request.sequence.migrating ? Cause::fault : Cause::queue, now());
    assign(request, *replica);
  }
}

}  // namespace racksim
