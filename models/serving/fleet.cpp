#include "models/serving/fleet.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "models/serving/fleet_outages.hpp"

namespace racksim {

RequestView view_of(const RoutedRequest& request, Instant arrival, Instant now, bool left) {
  const Tenant& tenant = *request.ticket.tenant;
  return {.now = now,
          .workload = request.ticket.workload,
          .input_tokens = tenant.has_tokens ? request.shape.input_tokens : 0,
          .priority = tenant.priority,
          .weight = tenant.weight,
          .arrival = arrival,
          .deadline = request.deadline(),
          .output_tokens = left ? request.sequence.generated : 0,
          .id = request.transit.slot,
          .turn = request.shape.place.turn,
          .opens_session = request.shape.place.opens_session(),
          .in_conversation = request.shape.place.in_conversation(),
          .deferred = request.deferred + (now - request.transit.deferred_since.value_or(now))};
}

Fleet::Fleet(const DeploymentSpec& spec, const RackContext& context, FleetOwner& owner)
    : spec_{&spec},
      events_{context.events},
      owner_{&owner},
      replicas_{spec, context, *this},
      held_{spec.queue},
      has_gates_{!replicas_[0].gate.empty()},
      deferred_{*context.events, *this},
      outages_{std::make_unique<FleetOutages>(*this, context, owner)} {}

Fleet::~Fleet() = default;

QueueView Fleet::load(bool in_detail, std::optional<std::size_t> replica) const {
  QueueView queue = replicas_.load(in_detail, replica);
  queue.waiting += std::ssize(held_) + (replica ? 0 : std::ssize(stranded_));
  if (!replica) queue.waiting_tokens += held_tokens_;
  return queue;
}

QueueView Fleet::load_met_by(const Request& request, bool in_detail,
                             std::optional<std::size_t> replica) const {
  QueueView queue = load(in_detail, replica);
  if (!in_detail) return queue;
  queue.overtaken = held_.overtaken_by(request);
  for (std::size_t i = replica.value_or(0); i < (replica ? *replica + 1 : replicas_.size()); ++i)
    queue.overtaken += replicas_[i].replica->overtaken_by(request);
  return queue;
}

// A step's chunks leave the front end one after another, so a token waits for half of the others.
Duration Fleet::relay_time(const Request& request) {
  const auto outstanding = static_cast<std::size_t>(replicas_.roster().outstanding(request.replica));
  if (outstanding < relay_times_.size()) [[likely]]
    return relay_times_[outstanding];
  const LlmSpec& llm = *spec_->llm();
  const FrontEndSpec& front_end = llm.engine.front_end;
  const std::size_t streaming =
      std::min(outstanding, static_cast<std::size_t>(llm.lane_batch() * llm.shard.data));
  while (relay_times_.size() <= streaming) {
    const double streams = real(relay_times_.size()) / real(llm.shard.data);
    relay_times_.push_back(
        Duration::from_seconds(front_end.relay_s + front_end.chunk_s + front_end.sending_s(streams) / 2));
  }
  return relay_times_[streaming];
}

// In the decode pool a request's wait starts afresh.
RequestView Fleet::own_view_of(const RoutedRequest& request, bool left) const {
  return view_of(request, request.routing.since, now(), left);
}

void Fleet::route(RoutedRequest& request) {
  request.routing = {.fleet = this, .since = now(), .stage = request.routing.stage};
  request.at_risk = outages_->expects_losses();
  place(request);
}

// A request that moves to another replica is not judged again, and stays with the gate that admitted it.
void Fleet::place(RoutedRequest& request) {
  request.replica = Request::no_replica;
  if (has_gates_ && request.routing.gate == Request::no_replica) {
    request.routing.stage = Routing::Stage::deferred;
    deferred_.offer(request);
    return;
  }
  const std::optional<std::size_t> replica =
      spec_->routing.kind->holds_requests ? std::nullopt : replicas_.roster().pick(request, now());
  pass_on(request, static_cast<std::uint32_t>(replica.value_or(Request::no_replica)));
}

// A deferred request has no replica. The router is asked anew, until it repeats itself or has had a try for
// each.
std::optional<Denial> Fleet::judge(RoutedRequest& request) {
  const bool shared = spec_->routing.kind->holds_requests;
  std::optional<Denial> denial;
  judged_at_ = Request::no_replica;
  for (std::size_t tries = request.transit.deferred_since && !shared ? replicas_.size() : 1; tries > 0;
       --tries) {
    const std::optional<std::size_t> replica =
        shared ? std::nullopt : replicas_.roster().pick(request, now());
    if (shared ? cannot_hold(request) : !replica) return std::nullopt;
    if (replica == judged_at_) break;
    judged_at_ = static_cast<std::uint32_t>(replica.value_or(0));
    Gate& gate = replicas_[judged_at_].gate;
    const Instant again = denial ? denial->ask_again_at : Instant::never();
    judged_load_ = load_met_by(request, gate.watches(), replica);
    denial = gate.denial(view_of(request, now(), now()), judged_load_);
    if (!denial || !denial->policy->defers) break;
    denial->ask_again_at = std::min(denial->ask_again_at, again);
  }
  return denial;
}

// One that no replica could take is judged when one can.
void Fleet::let_in(RoutedRequest& request) {
  request.routing.gate = judged_at_;
  if (request.routing.gate != Request::no_replica) {
    request.routing.since = now();
    gate_of(request).admit(own_view_of(request), judged_load_);
  }
  pass_on(request, request.routing.gate);
}

void Fleet::refuse(RoutedRequest& request, std::string_view reason) {
  owner_->on_left_fleet(request, {Outcome::rejected, reason});
}

bool Fleet::cannot_hold(const Request& request) const {
  return !replicas_.roster().any_in_service() && !outages_->can_ever_serve(request);
}

void Fleet::pass_on(RoutedRequest& request, std::uint32_t replica) {
  const bool shared = spec_->routing.kind->holds_requests;
  if (shared ? cannot_hold(request) : replica == Request::no_replica) {
    strand(request);
    return;
  }
  if (!shared) {
    assign(request, replica);
    return;
  }
  request.routing.stage = Routing::Stage::held;
  mind_room();
  if (request.routing.started) {
    held_.resume(request);
  } else {
    held_.add(request);
  }
  count_waiting(request, 1);
  on_room();
}

void Fleet::enqueue(RoutedRequest& request) {
  if (request.cancelled) {
    on_served(request, cancelled_ending);
    on_room();
    return;
  }
  if (replicas_[request.replica].evacuating) {
    on_displaced(request);
    on_room();
    return;
  }
  request.routing.stage = Routing::Stage::replica;
  // In a shared queue a request has been waiting for its batch since it arrived.
  request.queued = spec_->routing.kind->holds_requests ? request.arrival : now();
  replicas_[request.replica].replica->enqueue(request);
}

void Fleet::cancel(RoutedRequest& request) {
  if (request.routing.stage == Routing::Stage::replica) {
    replicas_[request.replica].replica->cancel(request);
  } else if (request.routing.stage <= Routing::Stage::held) {
    fail(request, cancelled_ending);
  }
  on_room();
}

void Fleet::assign(RoutedRequest& request, std::size_t replica) {
  request.replica = static_cast<std::uint32_t>(replica);
  request.routing.stage = Routing::Stage::inbound;
  replicas_.expect_arrivals_after(replica);
  replicas_.roster().add_outstanding(replica, 1, now());
  count_waiting(request, 1);
  replicas_.note_load(replica);
  owner_->on_assigned(request);
}

void Fleet::strand(RoutedRequest& request) {
  request.replica = Request::no_replica;
  request.routing.stage = Routing::Stage::stranded;
  count_waiting(request, 1);
  if (outages_->can_ever_serve(request)) {
    stranded_.push_back(&request);
  } else {
    on_served(request, no_replica_ending);
  }
}

void Fleet::fail(RoutedRequest& request, const Ending& ending) {
  switch (request.routing.stage) {
    case Routing::Stage::deferred:
      deferred_.remove(request);
      owner_->on_left_fleet(request, ending);
      return;
    case Routing::Stage::held:
      held_.remove(request);
      request.charge(held_cause(), now());
      break;
    case Routing::Stage::stranded:
      stranded_.erase(std::ranges::find(stranded_, &request));
      break;
    case Routing::Stage::replica:
      replicas_[request.replica].replica->evict(request);
      break;
    case Routing::Stage::inbound:
    case Routing::Stage::outbound:
      owner_->stop_crossing(request);
      break;
  }
  request.charge(Cause::fault, now());
  if (request.routing.stage == Routing::Stage::outbound) {
    owner_->on_left_fleet(request, ending);
  } else {
    on_served(request, ending);
  }
}

void Fleet::count_waiting(const RoutedRequest& request, std::int64_t sign) {
  if (request.routing.started) return;
  (request.replica == Request::no_replica ? held_tokens_ : replicas_[request.replica].waiting_tokens) +=
      sign * request.shape.input_tokens;
}

void Fleet::stop_waiting(RoutedRequest& request) {
  count_waiting(request, -1);
  request.routing.started = true;
}

bool Fleet::may_start(Request& given) {
  RoutedRequest& request = routed(given);
  if (request.routing.started) return true;
  stop_waiting(request);
  std::optional<std::string_view> reason = owner_->refusal_at_start(request);
  if (!reason && has_gates_ && gate_of(request).watches())
    reason = gate_of(request).refusal_at_start(own_view_of(request), load(true, scope_of(request)));
  on_load_changed();
  if (reason) on_served(request, {Outcome::rejected, *reason});
  return !reason;
}

void Fleet::on_first_token(Request& given) {
  RoutedRequest& request = routed(given);
  if (spec_->role != Role::decode) {
    Station& station = replicas_[request.replica];
    station.prompt_tokens += request.shape.input_tokens;
    station.cached_tokens += request.cached_tokens;
    std::ranges::transform(station.offloaded_tokens, request.offloaded_tokens,
                           station.offloaded_tokens.begin(), std::plus{});
  }
  if (has_gates_ && gate_of(request).watches()) gate_of(request).on_first_token(own_view_of(request));
  replicas_.note_load(request.replica);
  on_load_changed();
  owner_->on_first_token(request);
}

void Fleet::on_served(Request& given, const Ending& ending) {
  RoutedRequest& request = routed(given);
  stop_waiting(request);
  if (request.replica != Request::no_replica) {
    replicas_.roster().add_outstanding(request.replica, -1, now());
    replicas_.note_load(request.replica);
  }
  on_load_changed();
  if (request.routing.gate != Request::no_replica && gate_of(request).watches()) {
    gate_of(request).on_left(own_view_of(request, /*left=*/true), ending.outcome == Outcome::completed,
                             load(true, scope_of(request)));
  }
  request.routing.stage = Routing::Stage::outbound;
  owner_->on_left_fleet(request, ending);
}

void Fleet::on_displaced(Request& given) {
  RoutedRequest& request = routed(given);
  count_waiting(request, -1);
  replicas_.roster().add_outstanding(request.replica, -1, now());
  place(request);
}

void Fleet::on_roster_changed(Cause cause) {
  if (held_cause() != cause) held_.for_each([&](Request& request) { request.charge(cause, now()); });
  for (RoutedRequest* request : std::exchange(stranded_, {})) {
    count_waiting(*request, -1);
    request->charge(Cause::fault, now());
    place(*request);
  }
  on_load_changed();
  on_room();
}

void Fleet::on_room() {
  outages_->check_watches();
  if (!held_.empty()) release_held();
}

void Fleet::release_held() {
  while (!held_.empty()) {
    RoutedRequest& request = routed(held_.next(now()));
    const std::optional<std::size_t> replica = replicas_.roster().pick(request, now());
    if (!replica) return;
    held_.remove(request);
    count_waiting(request, -1);
    request.charge(request.sequence.migrating ? Cause::fault : Cause::queue, now());
    assign(request, *replica);
  }
}

}  // namespace racksim
