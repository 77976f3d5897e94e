#include "models/serving/fleet_outages.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

bool has_cache_on(const Request& request, NodeId node) {
  for (const KvSource* source = request.sequence.source.get(); source != nullptr;
       source = source->next.get()) {
    if (std::ranges::count(source->nodes, node) > 0) return true;
  }
  return false;
}

bool has_cache_on(const Request& request, const std::vector<NodeId>& nodes) {
  return request.sequence.source &&
         std::ranges::any_of(nodes, [&](NodeId node) { return has_cache_on(request, node); });
}

}  // namespace

FleetOutages::FleetOutages(Fleet& fleet, const RackContext& context, FleetOwner& owner)
    : fleet_{&fleet},
      replicas_{&fleet.replicas()},
      context_{context},
      owner_{&owner},
      availability_{spec(),
                    *context.events,
                    *context.fabric,
                    replicas_->mover(),
                    {[this](std::size_t replica) { return replicas_->roster().outstanding(replica) > 0; },
                     [this] { follow_availability(); }}} {
  for (std::size_t replica = 0; replica < replicas_->size(); ++replica)
    replicas_->set_in_service(replica, availability_.serves(replica));
  if (!spec().autoscale) return;
  autoscaler_.emplace(*spec().autoscale, spec().working_replicas(), *context.events, availability_,
                      [this] { return fleet_->load(false).in_flight() + fleet_->deferred(); });
}

std::vector<std::size_t> FleetOutages::replicas_on(NodeId node) {
  std::vector<std::size_t> found;
  for (std::size_t replica = 0; replica < replicas_->size(); ++replica) {
    if (std::ranges::count(spec().replicas[replica], node) > 0 ||
        std::ranges::count(availability_.hosts_of(replica), node) > 0)
      found.push_back(replica);
  }
  return found;
}

void FleetOutages::require_migration(std::size_t replica, const Origin& origin) const {
  if (spec().llm() == nullptr) return;
  const std::vector<NodeId>& from = spec().replicas[replica];
  for (const std::vector<NodeId>& to : spec().replicas) {
    if (&to == &from ||
        std::ranges::equal(from, to, [&](NodeId a, NodeId b) { return context_.fabric->connected(a, b); }))
      continue;
    throw LayoutError{origin,
                      "no path carries a KV cache from {} to {}; add links, or use 'requests: finish'",
                      context_.topology->nodes[from.front()].name, context_.topology->nodes[to.front()].name};
  }
}

void FleetOutages::begin_outage(std::size_t replica, const Outage& outage) {
  availability_.begin(replica, outage);
  if (!outage.for_good || !fleet_->holds_requests()) return;
  for (RoutedRequest* request : owner_->requests_in_flight()) {
    if (request->transit.in_flight && request->routing.fleet == fleet_ &&
        request->replica == Request::no_replica && !can_ever_serve(*request))
      fleet_->fail(*request, no_replica_ending);
  }
}

// Blocks kept for a migrant would be in the way of the new requests, among which may be the migrant itself.
void FleetOutages::end_outage(std::size_t replica, const Outage& outage) {
  if (outage.migrates) {
    for (RoutedRequest* request : owner_->requests_in_flight()) {
      if (request->routing.fleet == fleet_ && has_cache_on(*request, spec().replicas[replica]) &&
          !request->sequence.source->on_loaded)
        request->let_go_of_source();
    }
  }
  availability_.end(replica, outage);
}

void FleetOutages::restart(std::size_t replica) {
  (*replicas_)[replica].replica->wipe();
  availability_.drop_weights(replica);
}

void FleetOutages::lose(std::size_t replica, const Ending& ending) {
  restart(replica);
  const std::vector<RoutedRequest*> requests = owner_->requests_in_flight();
  const auto is_here = [&](const RoutedRequest& request) {
    return request.routing.fleet == fleet_ && request.replica == replica;
  };
  for (RoutedRequest* request : requests) {
    if (is_here(*request) && request->routing.stage == Routing::Stage::replica)
      request->routing.stage = Routing::Stage::inbound;
  }
  for (RoutedRequest* request : requests) {
    if (request->transit.in_flight && (is_here(*request) || has_cache_on(*request, spec().replicas[replica])))
      request->routing.fleet->fail(*request, ending);
  }
  fleet_->on_room();
}

void FleetOutages::lose_store(NodeId node, const Ending& ending) {
  // The drives' index is in the host's memory.
  if (const std::optional<NodeId> drives = context_.topology->nodes[node].drives) lose_store(*drives, ending);
  OffloadStore* store = replicas_->store_at(node);
  if (store == nullptr) return;
  store->forget_segments();
  for (RoutedRequest* request : owner_->requests_in_flight()) {
    if (request->transit.in_flight && request->routing.fleet == fleet_ && has_cache_on(*request, node))
      fleet_->fail(*request, ending);
  }
  fleet_->on_room();
}

void FleetOutages::when(std::size_t replica, Milestone milestone, std::function<void()> action) {
  fleet_->mind_room();
  watches_.push_back({replica, milestone, std::move(action)});
  check_watches();
}

bool FleetOutages::reached(const Watch& watch) const {
  if (watch.milestone == Milestone::started) return !availability_.starting(watch.replica);
  return replicas_->roster().outstanding(watch.replica) == 0 &&
         !(*replicas_)[watch.replica].replica->lends_cache();
}

void FleetOutages::review_soon() {
  if (!review_.pending()) context_.events->schedule(review_, context_.events->now(), Phase::completion);
}

// An event of its own, so that replicas which leave together do not pass requests to each other.
void FleetOutages::review() {
  for (std::size_t replica = 0; replica < replicas_->size(); ++replica) {
    if (should_evacuate(replica) && !std::exchange((*replicas_)[replica].evacuating, true))
      (*replicas_)[replica].replica->set_evacuating(true);
  }
  fleet_->on_room();
  for (Watch& watch : std::exchange(watches_, {})) {
    if (reached(watch)) {
      watch.action();
    } else {
      watches_.push_back(std::move(watch));
    }
  }
}

// With nowhere to go, its requests are better off where they are.
bool FleetOutages::should_evacuate(std::size_t replica) const {
  if (!availability_.migrates(replica)) return false;
  for (std::size_t other = spec().reserved_for.size(); other < replicas_->size(); ++other) {
    if (availability_.serves(other)) return true;
  }
  return false;
}

bool FleetOutages::can_ever_serve(const Request& request) const {
  for (std::size_t replica = 0; replica < replicas_->size(); ++replica) {
    if (replicas_->roster().open_to(replica, request) && !availability_.gone_for_good(replica)) return true;
  }
  return false;
}

bool FleetOutages::any_reached() const {
  return std::ranges::any_of(watches_, [&](const Watch& watch) { return reached(watch); });
}

void FleetOutages::follow_availability() {
  const Cause waited_for = fleet_->held_cause();
  for (std::size_t replica = 0; replica < replicas_->size(); ++replica) {
    replicas_->set_in_service(replica, availability_.serves(replica));
    Station& station = (*replicas_)[replica];
    if (station.evacuating == should_evacuate(replica)) continue;
    if (std::exchange(station.evacuating, false)) {
      station.replica->set_evacuating(false);
    } else {
      review_soon();
    }
  }
  fleet_->on_roster_changed(waited_for);
}

}  // namespace racksim
