#include "models/fabric/sharing/queueing.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "models/fabric/sharing/queueing_course.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {
namespace {

/// Rates that differ by less are the same but for rounding.
constexpr double same_rate = 1e-6;
/// What a large switch with one queue an input can pass of uniform traffic (Karol, Hluchyj and Morgan, 1987).
constexpr double fifo_limit = 2 - std::numbers::sqrt2;
/// A window that halves when it is full averages this much of its peak.
constexpr double sawtooth_mean = 0.75;
constexpr std::uint64_t untracked = UINT64_MAX;

}  // namespace

Queueing::Queueing(const SharedLinks& links)
    : links_{links},
      link_count_{links.graph.links().size()},
      states_(link_count_),
      totals_(states_.size()),
      rooms_(states_.size() * links.solver.classes()),
      round_robins_(rooms_.size()),
      crowded_inputs_(links.graph.vertices().size()) {}

double Queueing::turn_s(const Wire& wire, const Crowd& crowd) {
  const double load = crowd.ahead / wire.rate.value;
  const double packets_ahead = load < 1 ? std::min(load / (1 - load), crowd.users) : crowd.users;
  const Bytes ahead = wire.packet * ((packets_ahead + crowd.behind / wire.rate.value) / 2);
  return std::min(ahead, wire.buffer) / wire.rate;
}

double Queueing::waits_a_second(const Wire& wire, double rate, int flows) {
  const double others = flows - 1;
  return turn_s(wire, {.ahead = rate * others / flows, .users = others}) * rate * wire.packets_per_byte;
}

NodeId Queueing::lane_of(LinkId link, NodeId destination) const {
  return links_.wires[link].shared_input ? 0 : destination;
}

const Queueing::Backlog* Queueing::find_backlog(LinkId link, ClassId traffic_class,
                                                NodeId destination) const {
  for (const Backlog& backlog : states_[link].backlogs) {
    if (!backlog.is_of(traffic_class, lane_of(link, destination))) continue;
    return links_.graph.links()[link].to == links_.graph.vertex_of(destination) ? nullptr : &backlog;
  }
  return nullptr;
}

double Queueing::backlog_s(LinkId link, ClassId traffic_class, NodeId destination, Bytes bytes) const {
  const Backlog* known = find_backlog(link, traffic_class, destination);
  if (known == nullptr) return 0;
  const Backlog backlog = after(link, *known, (links_.events.now() - states_[link].since).seconds());
  // Sharing already charges the newcomer for as many bytes of each of them as it has itself.
  const double uncharged = backlog.left() - backlog.shares * bytes.value;
  return std::max(0.0, std::min(backlog.bytes, uncharged)) / drain_rate(backlog);
}

double Queueing::spare_rate(LinkId link, ClassId traffic_class) {
  const Room& found = room(link, traffic_class);
  return found.spare / found.weight;
}

bool Queueing::lane_fits(LinkId link, ClassId traffic_class, NodeId destination) const {
  const Backlog* backlog = find_backlog(link, traffic_class, destination);
  if (backlog == nullptr || links_.wires[link].ideal()) return true;
  const double elapsed_s = (links_.events.now() - states_[link].since).seconds();
  return after(link, *backlog, elapsed_s).left() <= links_.wires[link].buffer.value;
}

double Queueing::peak_backlog_s(LinkId link, ClassId traffic_class, NodeId destination) const {
  const Backlog* backlog = find_backlog(link, traffic_class, destination);
  if (backlog == nullptr || backlog->surplus < -same_rate * backlog->rate) return 0;
  const double all_in_s =
      std::max(0.0, backlog->left() - backlog->bytes) / (backlog->surplus + backlog->rate);
  return std::min(limit(link, *backlog), backlog->bytes + backlog->surplus * all_in_s) / drain_rate(*backlog);
}

double Queueing::drain_rate(const Backlog& backlog) const {
  const RoundRobin& served = round_robins_[slot_of(backlog.next, backlog.traffic_class)];
  return backlog.held_next && backlog.held > 0 ? served.rate / served.lanes
                                               : backlog.rate - std::min(0.0, backlog.surplus);
}

double Queueing::limit(LinkId link, const Backlog& backlog) const {
  const Wire& wire = links_.wires[link];
  if (wire.drops()) return sawtooth_mean * wire.buffer.value;
  return std::max(0.0, wire.buffer.value - backlog.rate * 2 * wire.latency.seconds());
}

Queueing::Backlog Queueing::after(LinkId link, Backlog backlog, double elapsed_s) const {
  backlog.finite_left = std::max(0.0, backlog.finite_left - (backlog.rate - backlog.stream_rate) * elapsed_s);
  backlog.bytes = std::min(
      {std::max(0.0, backlog.bytes + backlog.surplus * elapsed_s), limit(link, backlog), backlog.left()});
  return backlog;
}

void Queueing::add(VariableId variable, RouteId route, ClassId traffic_class, Bytes bytes,
                   Bandwidth max_rate) {
  bool matters = false;
  for (const Term& stripe : links_.router[route].stripes) {
    const Wire& wire = links_.wires[stripe.constraint];
    if (wire.ideal() && !wire.shared_input) continue;
    matters = true;
    Totals& totals = totals_[stripe.constraint];
    if (bytes <= wire.packet * small_packets) {
      ++totals.small_transfers;
      if (bytes <= wire.packet * short_packets) ++totals.short_transfers;
      if (bytes <= wire.packet * tiny_packets) ++totals.tiny_transfers;
    }
    if (!std::exchange(totals.used, true)) totals.first_class = traffic_class;
    if (traffic_class != totals.first_class) totals.several_classes = true;
  }
  if (!matters) return;
  if (variable >= flows_.size()) flows_.resize(std::size_t{variable} + 1);
  Flow& flow = flows_[variable];
  if (flow.count > 0) {
    recount(flow, 1, bytes);
    return;
  }
  flow = {.count = 1,
          .route = route,
          .traffic_class = traffic_class,
          .max_rate = max_rate.value,
          .left = bytes.value,
          .since = links_.events.now()};
  const std::vector<Term>& stripes = links_.router[route].stripes;
  const auto link_at = [&](std::size_t stripe) -> const Link& {
    return links_.graph.links()[stripes[stripe].constraint];
  };
  const VertexId destination = links_.graph.vertex_of(links_.router[route].to);
  while (flow.from_source < stripes.size() && link_at(flow.from_source).from == link_at(0).from)
    ++flow.from_source;
  while (flow.last_hold + 1 < stripes.size() && link_at(flow.last_hold).to != destination) ++flow.last_hold;
  listed_in_.resize(links_.solver.variable_ids(), untracked);
  listed_in_[variable] = 0;
  ++tracked_;
}

void Queueing::backdate(VariableId variable, Instant since, Bandwidth rate) {
  if (variable >= flows_.size() || flows_[variable].count == 0) return;
  Flow& flow = flows_[variable];
  flow.since = since;
  flow.motion = {rate.value};
  flow.placed = true;
  place(flow, load_of(flow));
}

void Queueing::remove(VariableId variable, Bytes left) {
  if (variable >= flows_.size() || flows_[variable].count == 0) return;
  Flow& flow = flows_[variable];
  if (flow.count > 1) {
    recount(flow, -1, left);
    return;
  }
  lift(flow);
  flow.count = 0;
  listed_in_[variable] = untracked;
  --tracked_;
}

void Queueing::catch_up(Flow& flow) const {
  const Instant now = links_.events.now();
  flow.left = std::max(
      0.0, flow.left - flow.count * flow.motion.rate * (now - std::exchange(flow.since, now)).seconds());
}

void Queueing::recount(Flow& flow, int sign, Bytes bytes) {
  catch_up(flow);
  const Load before = load_of(flow);
  flow.count += sign;
  flow.left = std::max(0.0, flow.left + sign * bytes.value);
  if (flow.placed) place(flow, load_of(flow) - before);
}

std::span<const VariableId> Queueing::list_for_revising() {
  const ClassShare& solver = links_.solver;
  listed_in_.resize(solver.variable_ids(), untracked);
  to_revise_.resize(flows_.size() + 1);
  VariableId* end = to_revise_.data();
  // Without a branch, because the condition is as good as random.
  const auto list = [&end, listed_in = listed_in_.data(), solve = solves_](VariableId variable) {
    *end = variable;
    end += static_cast<std::size_t>(listed_in[variable] < solve);
    listed_in[variable] = std::max(listed_in[variable], solve);
  };
  for (const VariableId variable : solver.moved()) list(variable);
  // What holds a flow back can change while its rate does not.
  for (const LinkId link : solver.opened()) {
    for (ClassId traffic_class = 0; traffic_class < solver.classes(); ++traffic_class) {
      for (const FairShare::Member& member : solver.members(link, traffic_class)) list(member.variable);
    }
  }
  return {to_revise_.data(), end};
}

void Queueing::follow_rates() {
  if (tracked_ == 0) return;
  ++solves_;
  const std::span<const VariableId> listed = list_for_revising();
  // Thousands of flows do not fit a processor's cache, so each pointer is followed some turns ahead.
  constexpr std::size_t lead = 4;
  for (std::size_t index = 0; index < listed.size(); ++index) {
    if (index + 3 * lead < listed.size()) {
      const auto ahead = [&](std::size_t leads) -> const Flow& {
        return flows_[listed[index + leads * lead]];
      };
      prefetch_bytes(&ahead(3), sizeof(Flow));
      prefetch_bytes(&links_.router[ahead(2).route]);
      prefetch_bytes(links_.router[ahead(1).route].stripes.data());
    }
    revise(listed[index]);
  }
}

void Queueing::book(LinkId link) {
  for (LinkId before = 0; before < states_.size(); ++before) {
    const std::vector<Backlog>& backlogs = states_[before].backlogs;
    if (std::ranges::find(backlogs, link, &Backlog::next) != backlogs.end()) advance(before);
  }
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    if (member.variable < flows_.size()) lift(flows_[member.variable]);
  }
}

void Queueing::revise(VariableId variable) {
  Flow& flow = flows_[variable];
  const double rate = links_.solver.rate(variable);
  const bool steady = flow.placed && std::abs(rate - flow.motion.rate) <= same_rate * rate;
  Motion motion = find_motion(flow, rate);
  if (motion.held == 0 && flow.placed && flow.motion.held > 0) motion = drain(flow, rate);
  const bool held_alike = motion.held == flow.motion.held && motion.draining == flow.motion.draining;
  if (steady && held_alike && std::abs(motion.surplus - flow.motion.surplus) <= same_rate * rate) return;

  catch_up(flow);
  if (held_alike && flow.placed && rate > 0) {
    const Load before = load_of(flow);
    flow.motion = motion;
    place(flow, load_of(flow) - before);
    return;
  }
  // The new motion comes before the old one goes, so that a backlog which is in both is never dropped.
  Flow old = flow;
  flow.motion = motion;
  flow.placed = rate > 0;
  if (flow.placed) place(flow, load_of(flow));
  if (old.placed) place(old, Load{} - load_of(old));
}

Queueing::Motion Queueing::find_motion(const Flow& flow, double rate) {
  if (rate >= flow.max_rate * (1 - same_rate)) return {rate};
  const std::vector<Term>& stripes = links_.router[flow.route].stripes;
  double offered = flow.max_rate;
  std::size_t stripe = 0;
  for (; stripe < flow.last_hold; ++stripe) {
    const auto& [link, fraction] = stripes[stripe];
    const double could = room(link, flow.traffic_class).could_give(rate, fraction);
    if (could <= rate * (1 + same_rate)) break;
    offered = std::min(offered, could);
  }
  if (stripe < flow.from_source) return {rate};
  return {rate, offered - rate, stripe};
}

Queueing::Motion Queueing::drain(const Flow& flow, double rate) {
  const auto& [link, fraction] = links_.router[flow.route].stripes[flow.motion.held];
  return {rate, rate - room(link, flow.traffic_class).could_give(rate, fraction), flow.motion.held, true};
}

inline const Queueing::Room& Queueing::room(LinkId link, ClassId traffic_class) {
  Room& known = rooms_[slot_of(link, traffic_class)];
  if (known.found_in != solves_) known = find_room(link, traffic_class);
  return known;
}

[[gnu::noinline]] Queueing::Room Queueing::find_room(LinkId link, ClassId traffic_class) const {
  const ClassShare& solver = links_.solver;
  Room room{solves_, links_.graph.links()[link].capacity.value};
  for (ClassId each = 0; each < solver.classes(); ++each) {
    for (const FairShare::Member& member : solver.members(link, each)) {
      const double rate = solver.rate(member.variable);
      room.spare -= rate * member.weight;
      room.weight += member.weight;
      if (each == traffic_class) room.top_rate = std::max(room.top_rate, rate);
    }
  }
  return room;
}

void Queueing::lift(Flow& flow) {
  if (!std::exchange(flow.placed, false)) return;
  catch_up(flow);
  place(flow, Load{} - load_of(flow));
}

Queueing::Load Queueing::load_of(const Flow& flow) {
  const double rate = flow.count * flow.motion.rate;
  const double surplus = flow.count * flow.motion.surplus;
  return std::isinf(flow.left) ? Load{flow.count, rate, surplus, 0, flow.count, rate}
                               : Load{flow.count, rate, surplus, flow.left};
}

inline void Queueing::place(Flow& flow, const Load& change) {
  const Route& route = links_.router[flow.route];
  const Link* const links = links_.graph.links().data();
  const Instant now = links_.events.now();
  const std::int64_t destination = route.to;
  std::size_t stripe = 0;
  for (const auto [link, fraction] : route.stripes) {
    LinkState& state = states_[link];
    if (state.since != now) advance(link);
    if (change.flows != 0) {
      state.flows += change.flows;
      if (stripe >= flow.from_source) state.forwarded += change.flows;
      state.destinations += change.flows * destination;
      state.squares += change.flows * destination * destination;
    }
    state.rate = state.flows == 0 ? 0 : state.rate + fraction * change.rate;
    if (links_.wires[link].shared_input) {
      const bool crowded = state.rate > fifo_limit * links[link].capacity.value;
      crowded_inputs_[links[link].to] += int{crowded} - int{std::exchange(state.crowded, crowded)};
    }
    if (stripe < flow.motion.held &&
        links[link].from != links[route.stripes[flow.motion.held].constraint].from)
      place_backlog(flow, route, stripe, change);
    ++stripe;
  }
}

[[gnu::noinline]] Queueing::Backlog& Queueing::find_or_add_backlog(Flow& flow, const Route& route,
                                                                   std::size_t stripe) {
  const std::vector<Link>& links = links_.graph.links();
  const LinkId link = route.stripes[stripe].constraint;
  std::vector<Backlog>& backlogs = states_[link].backlogs;
  const NodeId lane = lane_of(link, route.to);
  const auto found = std::ranges::find_if(
      backlogs, [&](const Backlog& known) { return known.is_of(flow.traffic_class, lane); });
  flow.backlog_hint = static_cast<std::uint32_t>(found - backlogs.begin());
  if (found != backlogs.end()) return *found;
  const LinkId held_by = route.stripes[flow.motion.held].constraint;
  LinkId next = held_by;
  for (std::size_t later = stripe + 1; links[next].from != links[link].to; ++later)
    next = route.stripes[later].constraint;
  return backlogs.emplace_back(Backlog{flow.traffic_class, lane, next, next == held_by});
}

inline void Queueing::place_backlog(Flow& flow, const Route& route, std::size_t stripe, const Load& change) {
  const LinkId link = route.stripes[stripe].constraint;
  std::vector<Backlog>& backlogs = states_[link].backlogs;
  const bool is_where_it_was = flow.backlog_hint < backlogs.size() &&
                               backlogs[flow.backlog_hint].is_of(flow.traffic_class, lane_of(link, route.to));
  Backlog& backlog = is_where_it_was ? backlogs[flow.backlog_hint] : find_or_add_backlog(flow, route, stripe);
  const double fraction = route.stripes[stripe].coefficient;
  backlog.rate += fraction * change.rate;
  backlog.surplus += fraction * change.surplus;
  backlog.finite_left += fraction * change.finite_left;
  backlog.streams += change.streams;
  backlog.stream_rate = backlog.streams == 0 ? 0 : backlog.stream_rate + fraction * change.stream_rate;
  if (backlog.held_next && !flow.motion.draining) {
    RoundRobin& served = round_robins_[slot_of(backlog.next, flow.traffic_class)];
    if (change.flows != 0) {
      served.lanes += int{backlog.held + change.flows > 0} - int{backlog.held > 0};
      served.flows += change.flows;
    }
    served.rate = served.lanes == 0 ? 0 : served.rate + fraction * change.rate;
  }
  if (change.flows == 0) return;
  backlog.flows += change.flows;
  if (!flow.motion.draining) backlog.held += change.flows;
  backlog.shares += fraction * change.flows;
  if (backlog.flows == 0) backlogs.erase(backlogs.begin() + flow.backlog_hint);
}

void Queueing::advance(LinkId link) {
  LinkState& state = states_[link];
  const Instant now = links_.events.now();
  if (state.since == now) return;
  if (state.flows > 0) count(link, totals_);
  const double elapsed_s = (now - state.since).seconds();
  for (Backlog& backlog : state.backlogs) backlog = after(link, backlog, elapsed_s);
  state.since = now;
}

void Queueing::count(LinkId link, std::vector<Totals>& totals) const {
  const LinkState& state = states_[link];
  if (state.flows == 0) return;
  const Wire& wire = links_.wires[link];
  const double elapsed_s = (links_.events.now() - state.since).seconds();
  const bool one_destination = state.squares * state.flows == state.destinations * state.destinations;
  const bool backed_up =
      std::ranges::any_of(state.backlogs, [](const Backlog& each) { return each.held > 0; });
  const bool contended = state.crowded && crowded_inputs_[links_.graph.links()[link].to] > 1;
  if (wire.shared_input && !one_destination && (contended || backed_up)) totals[link].blocking_s += elapsed_s;
  if (wire.ideal()) return;

  if (state.forwarded > 0 && state.flows > 1)
    totals[link].queued_s += waits_a_second(wire, state.rate, state.flows) * elapsed_s;
  double full_s = 0;
  for (const Backlog& backlog : state.backlogs)
    full_s = std::max(full_s, count_backlog(link, backlog, elapsed_s, totals));
  const double idle = std::max(0.0, 1 - state.rate / links_.graph.links()[link].capacity.value);
  if (!wire.drops()) totals[link].stalled_s += idle * full_s;
}

double Queueing::count_backlog(LinkId link, const Backlog& backlog, double elapsed_s,
                               std::vector<Totals>& totals) const {
  const Wire& wire = links_.wires[link];
  const Wire& next = links_.wires[backlog.next];
  const double room = limit(link, backlog);
  const Course course{std::min(backlog.bytes, room), backlog.surplus, room, backlog.left(), backlog.rate};
  // The sum of the waits is the area under the queue (Little's law).
  totals[backlog.next].queued_s += course.byte_seconds(elapsed_s) * next.packets_per_byte;
  if (next.mark_above.value > 0) {
    const double marked_s = course.time_at_least(next.mark_above / next.rate * backlog.rate, elapsed_s);
    totals[backlog.next].marks += backlog.rate * marked_s * next.packets_per_byte;
  }
  const RoundRobin& served = round_robins_[slot_of(backlog.next, backlog.traffic_class)];
  if (backlog.held_next && backlog.held * served.lanes > served.flows && backlog.left() > wire.buffer.value)
    totals[backlog.next].shared_turns_s += elapsed_s * backlog.rate / next.rate.value;
  const double full_s = backlog.held > 0 ? course.time_at_least(room, elapsed_s) : 0;
  if (wire.drops()) {
    // A window of W packets loses one in each cycle of 3/8 W^2 (Mathis, Semke, Mahdavi and Ott, 1997).
    const double window = (wire.buffer.value + backlog.rate * 2 * wire.latency.seconds()) *
                          wire.packets_per_byte / backlog.flows;
    const double loss = std::min(1.0, 8 / (3 * window * window));
    totals[link].drops += loss * backlog.rate * full_s * wire.packets_per_byte;
  }
  return full_s;
}

std::vector<Queueing::Totals> Queueing::totals() const {
  std::vector<Totals> totals = totals_;
  for (LinkId link = 0; link < states_.size(); ++link) count(link, totals);
  return totals;
}

}  // namespace racksim
