#include "models/serving/replica_set.hpp"

#include <algorithm>

#include "models/engine/llm_replica.hpp"
#include "models/engine/server_replica.hpp"

namespace racksim {
namespace {

void require_connected(const DeploymentSpec& spec, const RackContext& context,
                       const std::vector<NodeId>& devices) {
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (std::size_t j = i + 1; j < devices.size(); ++j) {
      if (context.fabric->connected(devices[i], devices[j])) continue;
      throw LayoutError{
          spec.origin, "{} and {} share a replica but no path joins them; add links, or choose other devices",
          context.topology->nodes[devices[i]].name, context.topology->nodes[devices[j]].name};
    }
  }
}

std::int64_t front_end_processes(const DeploymentSpec& spec) {
  const LlmSpec* llm = spec.llm();
  if (llm == nullptr || !llm->engine.front_end.processes) return INT64_MAX;
  return static_cast<std::int64_t>(*llm->engine.front_end.processes) * llm->shard.data;
}

}  // namespace

ReplicaSet::ReplicaSet(const DeploymentSpec& spec, const RackContext& context, ReplicaOwner& owner)
    : spec_{&spec},
      context_{context},
      step_models_{spec.llm() != nullptr ? std::make_unique<LlmStepModels>(spec, context.shortcuts)
                                         : nullptr},
      mover_{*context.fabric, spec.traffic_class},
      acceptance_seeds_{context.seed, "deployments." + spec.name + ".speculation"},
      roster_{spec, context.seed, *this} {
  if (spec.routing.kind->reads_signals && spec.routing.signal_delay > Duration{})
    reported_loads_.assign(spec.replicas.size(), LoadHistory{spec.routing.signal_delay});
  for (const std::vector<NodeId>& devices : spec.replicas)
    stations_.push_back(make_station(spec, devices, owner));
}

void ReplicaSet::prefetch(std::size_t replica, int stage) const {
  const Station& station = stations_[replica];
  if (stage == 0) {
    prefetch_bytes(&station, sizeof(Station));
  } else if (station.way.front_end != nullptr) {
    context_.fabric->prefetch(station.way.outbound, stage - 1);
  }
}

void ReplicaSet::prefetch_after(std::size_t replica) const {
  constexpr int stages = 4;
  if (replica + stages + 1 >= size()) return;
  prefetch_bytes(&stations_[replica + stages + 1], sizeof(Station));
  for (int stage = 0; stage < stages; ++stage) {
    const Station& station = stations_[replica + static_cast<std::size_t>(stages - stage)];
    prefetch_through(*station.replica, stage, sizeof(LlmReplica));
    if (station.way.front_end == nullptr) continue;
    prefetch_through(*station.way.front_end, stage);
    if (stage < 2) context_.fabric->prefetch(station.way.inbound, stage);
  }
}

Station ReplicaSet::make_station(const DeploymentSpec& spec, const std::vector<NodeId>& devices,
                                 ReplicaOwner& owner) {
  Station station{.gate = Gate{spec.admission, Scope::replica}, .way = {devices.front()}};
  const Site site{
      context_.topology,  context_.events, context_.fabric,
      context_.speeds,    devices,         context_.fabric->nearest(NodeKind::host, devices.front()),
      spec.traffic_class, context_.wiring, stations_.size()};
  if (site.host) {
    const NodeId device = devices.front();
    station.way = {device, *site.host,
                   std::make_unique<FrontEnd>(context_.hosts->at(*site.host), front_end_processes(spec)),
                   context_.fabric->path(*site.host, device, site.traffic_class),
                   context_.fabric->path(device, *site.host, site.traffic_class)};
  }
  if (spec.llm() == nullptr) {
    station.replica = std::make_unique<ServerReplica>(spec, site, owner);
    return station;
  }
  require_connected(spec, context_, devices);
  const LlmSupplies supplies{step_models_.get(), &mover_,  context_.observer,
                             &acceptance_seeds_, &stores_, context_.shortcuts};
  station.replica = std::make_unique<LlmReplica>(spec, site, supplies, owner);
  return station;
}

OffloadStore* ReplicaSet::store_at(NodeId node) {
  const auto found = stores_.find(node);
  return found != stores_.end() ? &found->second : nullptr;
}

void ReplicaSet::set_in_service(std::size_t replica, bool in_service) {
  Station& station = stations_[replica];
  if (roster_.in_service(replica)) station.service += now() - station.since;
  station.since = now();
  roster_.set_in_service(replica, in_service);
}

QueueView ReplicaSet::load(bool in_detail, std::optional<std::size_t> replica) const {
  QueueView queue{.replicas = 0};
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
  queue.kv_share /= real(queue.replicas);
  return queue;
}

std::int64_t ReplicaSet::vacancy(std::size_t replica) const {
  return stations_[replica].replica->vacancy(roster_.outstanding(replica));
}

ReplicaSignals ReplicaSet::signals(std::size_t replica, const Request& request) {
  const Instant heard_by = Instant{} + (now() - Instant{} - spec_->routing.signal_delay);
  const CachedTokens cached =
      request.shape.prefix ? stations_[replica].replica->known_cached(request, heard_by) : CachedTokens{};
  QueueView queue = load(true, replica);
  if (!reported_loads_.empty()) queue = reported_loads_[replica].delayed(now(), queue);
  const LlmSpec* llm = spec_->llm();
  const double capacity = llm != nullptr ? real(llm->cache_tokens() * llm->shard.data) : 0;
  return {queue.waiting, queue.waiting_tokens, queue.kv_share, queue.kv_share * capacity,
          cached.in_hbm, cached.offloaded};
}

bool ReplicaSet::every_replica_has_host() const {
  return std::ranges::all_of(stations_,
                             [](const Station& station) { return station.way.front_end != nullptr; });
}

ReplicaUsage ReplicaSet::read_usage(std::size_t replica) {
  const Station& station = stations_[replica];
  ReplicaUsage usage = station.replica->read_usage();
  usage.in_service = station.service + (roster_.in_service(replica) ? now() - station.since : Duration{});
  usage.prompt_tokens = station.prompt_tokens;
  usage.cached_tokens = station.cached_tokens;
  usage.offloaded_tokens = station.offloaded_tokens;
  return usage;
}

void ReplicaSet::audit() const {
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    stations_[replica].replica->audit();
    ensure(stations_[replica].replica->running() <= roster_.outstanding(replica),
           "a replica runs only what was sent to it");
  }
}

}  // namespace racksim
