#include "models/fabric/sharing/run_ahead.hpp"

#include <algorithm>
#include <utility>

namespace racksim {
namespace {

/// As a share of a transfer's rate, less is only rounding.
constexpr double least_spare = 1e-6;

}  // namespace

std::size_t RunAhead::first_hop_of(RouteId route, Bytes bytes) const {
  const std::vector<Term>& stripes = links_.router[route].stripes;
  const std::vector<Link>& links = links_.graph.links();
  const VertexId source = links[stripes.front().constraint].from;
  const VertexId destination = links_.graph.vertex_of(links_.router[route].to);
  std::size_t leaving = 0;
  for (const auto& [link, fraction] : stripes) {
    if (links[link].from != source) break;
    ++leaving;
    if (links[link].to == source) continue;
    if (links[link].to == destination || bytes * fraction > links_.wires[link].buffer) return 0;
  }
  return leaving == stripes.size() ? 0 : leaving;
}

void RunAhead::add(VariableId variable, RouteId route, ClassId traffic_class, Bytes bytes,
                   Bandwidth max_rate) {
  if (variable >= flows_.size()) flows_.resize(std::size_t{variable} + 1);
  flows_[variable] = {.route = route,
                      .traffic_class = traffic_class,
                      .first_hop = first_hop_of(route, bytes),
                      .max_rate = max_rate.value,
                      .unsent = bytes.value,
                      .since = links_.events.now(),
                      .sequence = added_++};
  set_stage(variable, Stage::sending);
}

void RunAhead::remove(VariableId variable) {
  if (variable >= flows_.size() || flows_[variable].stage == Stage::untracked) return;
  set_stage(variable, Stage::untracked);
  arm();
}

void RunAhead::follow_rates() {
  if (sending_ == 0) return;
  ++solves_;
  const ClassShare& solver = links_.solver;
  for (const LinkId link : solver.opened()) {
    if (senders_[link] == 0) continue;
    for (ClassId traffic_class = 0; traffic_class < solver.classes(); ++traffic_class) {
      for (const FairShare::Member& member : solver.members(link, traffic_class)) revise(member.variable);
    }
  }
  arm();
}

void RunAhead::recall(LinkId link) {
  for (VariableId variable = 0; variable < flows_.size(); ++variable) {
    const Flow& flow = flows_[variable];
    if (flow.stage == Stage::untracked) continue;
    const std::vector<Term>& stripes = links_.router[flow.route].stripes;
    if (std::ranges::find(stripes, link, &Term::constraint) == stripes.end()) continue;
    if (flow.stage == Stage::sent) {
      links_.solver.set_terms(variable, stripes);
      links_.request_settle();
    }
    set_stage(variable, Stage::untracked);
  }
  arm();
}

std::span<const Term> RunAhead::first_hop(const Flow& flow) const {
  return std::span{links_.router[flow.route].stripes}.first(flow.first_hop);
}

void RunAhead::set_stage(VariableId variable, Stage stage) {
  Flow& flow = flows_[variable];
  const int change = int{stage == Stage::sending} - int{std::exchange(flow.stage, stage) == Stage::sending};
  if (change == 0) return;
  for (const Term& stripe : first_hop(flow)) senders_[stripe.constraint] += change;
  sending_ += change;
  deadlines_.clear(variable);
}

void RunAhead::revise(VariableId variable) {
  if (variable >= flows_.size()) return;
  Flow& flow = flows_[variable];
  if (flow.stage != Stage::sending || std::exchange(flow.revised_in, solves_) == solves_) return;
  const Instant now = links_.events.now();
  const double delivered = links_.solver.rate(variable);
  const double elapsed_s = (now - std::exchange(flow.since, now)).seconds();
  flow.unsent = std::max(0.0, flow.unsent - flow.rate * elapsed_s);
  flow.ahead = flow.ahead || (elapsed_s > 0 && flow.gaining);

  double spare = unlimited;
  for (const Term& stripe : first_hop(flow))
    spare = std::min(spare, queueing_.spare_rate(stripe.constraint, flow.traffic_class));
  const bool contended = spare <= least_spare * delivered;
  const double gain = std::min(spare, flow.max_rate - delivered);
  flow.gaining = delivered > 0 && gain > least_spare * delivered && fits(flow);
  flow.rate = delivered + (flow.gaining ? gain : 0);

  // Leaving a link with room to spare would change no rate, and is not worth an event.
  const double left_s = flow.unsent / flow.rate;
  if (flow.ahead && contended && left_s < horizon_seconds - now.seconds()) {
    deadlines_.set(variable, now + std::max(Duration::from_seconds(left_s), Duration::from_ticks(1)),
                   flow.sequence);
  } else {
    deadlines_.clear(variable);
  }
}

bool RunAhead::fits(const Flow& flow) const {
  const NodeId destination = links_.router[flow.route].to;
  return std::ranges::all_of(first_hop(flow), [&](const Term& stripe) {
    return queueing_.lane_fits(stripe.constraint, flow.traffic_class, destination);
  });
}

void RunAhead::on_due() {
  while (deadlines_.first_due() == links_.events.now()) {
    const VariableId variable = deadlines_.first_item();
    const Flow& flow = flows_[variable];
    links_.solver.set_terms(variable, std::span{links_.router[flow.route].stripes}.subspan(flow.first_hop));
    set_stage(variable, Stage::sent);
  }
  links_.request_settle();
  arm();
}

void RunAhead::arm() {
  const Instant due = deadlines_.first_due();
  if (std::exchange(armed_for_, due) != due) links_.events.schedule(timer_, due, Phase::completion);
}

}  // namespace racksim
