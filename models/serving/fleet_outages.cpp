// What a fleet does when replicas leave service and return.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "models/serving/fleet.hpp"

namespace racksim {
namespace {

constexpr Ending no_replica_ending{Outcome::failed, "no_replica"};

bool has_cache_on(const Request& request, NodeId node) {
  return request.sequence.source && std::ranges::count(request.sequence.source->nodes, node) > 0;
}

bool has_cache_on(const Request& request, const std::vector<NodeId>& nodes) {
  return request.sequence.source &&
         std::ranges::any_of(nodes, [&](NodeId node) { return has_cache_on(request, node); });
}

}  // namespace

std::vector<std::size_t> Fleet::replicas_on(NodeId node) {
  std::vector<std::size_t> found;
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    if (std::ranges::count(spec_->replicas[replica], node) > 0 ||
        std::ranges::count(availability_.hosts_of(replica), node) > 0)
      found.push_back(replica);
  }
  return found;
}

void Fleet::require_migration(std::size_t replica, const Origin& origin) const {
  if (spec_->llm() == nullptr) return;
  const std::vector<NodeId>& from = spec_->replicas[replica];
  for (const std::vector<NodeId>& to : spec_->replicas) {
    if (&to == &from ||
        std::ranges::equal(from, to, [&](NodeId a, NodeId b) { return plant_.fabric->connected(a, b); }))
      continue;
    throw LayoutError{
        origin,
        fmt::format("no path carries a KV cache from {} to {}; add links, or use 'requests: finish'",
                    plant_.topology->nodes[from.front()].name, plant_.topology->nodes[to.front()].name)};
  }
}

void Fleet::begin_outage(std::size_t replica, const Outage& outage) {
  availability_.begin(replica, outage);
  if (!outage.for_good || (held_.empty() && stranded_.empty())) return;
  for (Request* request : owner_->requests_in_flight()) {
    if (request->in_flight && request->fleet == this && request->replica == Request::no_replica &&
        !can_ever_serve(*request))
      fail(*request, no_replica_ending);
  }
}

// Blocks kept for a migrant would be in the way of the new requests, among which may be the migrant itself.
void Fleet::end_outage(std::size_t replica, const Outage& outage) {
  if (outage.migrates) {
    for (Request* request : owner_->requests_in_flight()) {
      if (request->fleet == this && has_cache_on(*request, spec_->replicas[replica]) &&
          !request->sequence.source->being_fetched)
        request->let_go_of_source();
    }
  }
  availability_.end(replica, outage);
}

void Fleet::restart(std::size_t replica) {
  stations_[replica].replica->wipe();
  availability_.drop_weights(replica);
}

void Fleet::lose(std::size_t replica, const Ending& ending) {
  restart(replica);
  const std::vector<Request*> requests = owner_->requests_in_flight();
  const auto is_here = [&](const Request& request) {
    return request.fleet == this && request.replica == replica;
  };
  for (Request* request : requests) {
    if (is_here(*request) && request->stage == Request::Stage::replica)
      request->stage = Request::Stage::inbound;
  }
  for (Request* request : requests) {
    if (request->in_flight && (is_here(*request) || has_cache_on(*request, spec_->replicas[replica])))
      request->fleet->fail(*request, ending);
  }
  on_room();
}

void Fleet::lose_store(NodeId node, const Ending& ending) {
  const auto store = stores_.find(node);
  if (store == stores_.end()) return;
  store->second.forget_segments();
  for (Request* request : owner_->requests_in_flight()) {
    if (request->in_flight && request->fleet == this && has_cache_on(*request, node)) fail(*request, ending);
  }
  on_room();
}

void Fleet::when(std::size_t replica, Milestone milestone, std::function<void()> action) {
  watches_.push_back({replica, milestone, std::move(action)});
  check_watches();
}

bool Fleet::reached(const Watch& watch) const {
  if (watch.milestone == Milestone::started) return !availability_.starting(watch.replica);
  return roster_.outstanding(watch.replica) == 0 && !stations_[watch.replica].replica->lends_cache();
}

void Fleet::check_watches() {
  if (std::ranges::any_of(watches_, [&](const Watch& watch) { return reached(watch); })) review_soon();
}

void Fleet::review_soon() {
  if (!review_.pending()) plant_.events->schedule(review_, now(), Phase::completion);
}

// An event of its own, so that replicas which leave together do not pass requests to each other.
void Fleet::review() {
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    if (should_evacuate(replica) && !std::exchange(stations_[replica].evacuating, true))
      stations_[replica].replica->set_evacuating(true);
  }
  on_room();
  for (Watch& watch : std::exchange(watches_, {})) {
    if (reached(watch)) {
      watch.action();
    } else {
      watches_.push_back(std::move(watch));
    }
  }
}

// With nowhere to go, its requests are better off where they are.
bool Fleet::should_evacuate(std::size_t replica) const {
  if (!availability_.migrates(replica)) return false;
  for (std::size_t other = spec_->reserved_for.size(); other < stations_.size(); ++other) {
    if (availability_.serves(other)) return true;
  }
  return false;
}

void Fleet::follow_availability() {
  const Cause waited_for = held_cause();
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    Station& station = stations_[replica];
    if (roster_.in_service(replica)) station.service += now() - station.since;
    station.since = now();
    roster_.set_in_service(replica, availability_.serves(replica));
    if (station.evacuating == should_evacuate(replica)) continue;
    if (std::exchange(station.evacuating, false)) {
      station.replica->set_evacuating(false);
    } else {
      review_soon();
    }
  }
  if (held_cause() != waited_for)
    held_.for_each([&](Request& request) { request.charge(waited_for, now()); });
  for (Request* request : std::exchange(stranded_, {})) {
    count_waiting(*request, -1);
    request->charge(Cause::fault, now());
    place(*request);
  }
  on_room();
}

bool Fleet::can_ever_serve(const Request& request) const {
  for (std::size_t replica = 0; replica < stations_.size(); ++replica) {
    if (roster_.open_to(replica, request) && !availability_.gone_for_good(replica)) return true;
  }
  return false;
}

void Fleet::strand(Request& request) {
  request.replica = Request::no_replica;
  request.stage = Request::Stage::stranded;
  count_waiting(request, 1);
  if (can_ever_serve(request)) {
    stranded_.push_back(&request);
  } else {
    on_served(request, no_replica_ending);
  }
}

void Fleet::on_displaced(Request& request) {
  count_waiting(request, -1);
  roster_.add_outstanding(request.replica, -1, now());
  place(request);
}

void Fleet::fail(Request& request, const Ending& ending) {
  switch (request.stage) {
    case Request::Stage::held:
      held_.remove(request);
      request.charge(held_cause(), now());
      break;
    case Request::Stage::stranded:
      stranded_.erase(std::ranges::find(stranded_, &request));
      break;
    case Request::Stage::replica:
      stations_[request.replica].replica->evict(request);
      break;
    case Request::Stage::inbound:
    case Request::Stage::outbound:
      owner_->stop_crossing(request);
      break;
  }
  request.charge(Cause::fault, now());
  if (request.stage == Request::Stage::outbound) {
    owner_->on_left_fleet(request, ending);
  } else {
    on_served(request, ending);
  }
}

}  // namespace racksim
