#include "models/fabric/sharing/transfers.hpp"

#include <algorithm>
#include <utility>

#include "models/fabric/sharing/queueing_crowd.hpp"
#include "models/fabric/sharing/queueing_warnings.hpp"
#include "sim/core/error.hpp"
#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

/// A flow that is too slow for the clock is due here, which is an error unless something speeds it up first.
Instant horizon() { return Instant::from_seconds(horizon_seconds); }

/// How much a rate may rise before its deadline must be set again. It affects only speed.
constexpr double headroom = 1.25;

bool is_stream(Bytes bytes) { return bytes.value == unlimited; }

}  // namespace

TransferId Transfers::send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) {
  Bandwidth max_rate = transfer.max_rate.value_or(Bandwidth{unlimited});
  ensure(transfer.bytes.value >= 0 && max_rate.value > 0, "a transfer has a size and a positive rate");
  const Instant now = links_.events.now();
  const Itinerary way{links_.router, transfer, sent_, now};
  const Route& route = links_.router[way.home];
  const Framing framing = links_.wires.framing(route);
  const double unfilled = framing.unfilled(transfer.bytes);
  const Bytes padded = framing.padded(transfer.bytes, unfilled);
  const double payload_share = padded > transfer.bytes ? transfer.bytes / padded : 1;
  max_rate = max_rate / payload_share;
  Duration moving;
  if (!is_stream(transfer.bytes)) {
    moving = time_to_move(padded, std::min(route.healthy_rate, max_rate));
    if (now + moving >= horizon()) pass_horizon();
  }

  const std::uint32_t id = take_unused();
  flows_[id] = {.bytes = padded,
                .since = now,
                .stage = Stage::moving,
                .sequence = sent_++,
                .way = way,
                .max_rate = max_rate,
                .payload_share = payload_share,
                .unfilled = unfilled,
                .sent = now,
                .unloaded = moving + route.latency,
                .listener = &listener,
                .tag = tag};
  flows_[id].queued = transfer.software.added_to(moving);
  flows_[id].unloaded += flows_[id].queued;
  if (way.cut_since) return TransferId{id};
  if (!is_stream(transfer.bytes) && moving == Duration{}) {
    start_arriving(id);
    arm();
  } else if (!route.stripes.empty()) {
    if (!framing.ideal && !is_stream(padded))
      flows_[id].queued +=
          newcomer_wait(links_, queueing_, load_, links_.router[way.route], transfer.traffic_class, padded);
    join_links(id);
  } else if (transfer.max_rate) {
    set_rate(id, max_rate);
    arm();
  }
  return TransferId{id};
}

Bytes Transfers::stop(TransferId transfer) {
  const auto id = static_cast<std::uint32_t>(transfer);
  ensure(id < flows_.size() && flows_[id].stage != Stage::unused, "only an undelivered transfer is stopped");
  const Bytes moved = moved_by_now(flows_[id]);
  leave_links(flows_[id], moved);
  retire(id);
  arm();
  return moved * flows_[id].payload_share;
}

void Transfers::follow_rates() {
  const ClassShare& solver = links_.solver;
  for (const VariableId variable : solver.moved()) {
    const std::uint32_t owner = solver.owner(variable);
    if (owner != standing_owner) set_rate(owner, Bandwidth{solver.rate(variable)});
  }
  run_ahead_.follow_rates();
  arm();
}

void Transfers::book(LinkId link) {
  run_ahead_.recall(link);
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner != standing_owner) book(flows_[owner], moved_by_now(flows_[owner]));
  }
}

void Transfers::restripe(LinkId link) {
  ClassShare& solver = links_.solver;
  for (const FairShare::Member& member : solver.all_members(link)) {
    const std::uint32_t owner = solver.owner(member.variable);
    if (owner != standing_owner)
      solver.set_terms(member.variable, links_.router[flows_[owner].way.route].stripes);
  }
}

Bytes Transfers::lose_in_flight(LinkId link, double share) {
  Bytes total;
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner == standing_owner) continue;
    Flow& flow = flows_[owner];
    const Bytes moved = moved_by_now(flow);
    const Bytes lost =
        std::min(moved, flow.way.in_flight(links_.router, flow.rate)) * (member.weight * share);
    flow.booked = flow.moved = moved - lost;
    flow.since = links_.events.now();
    flow.due_exactly = false;
    flow.way.add_lost(links_.router, lost, flow.max_rate);
    total += lost;
  }
  return total;
}

void Transfers::reroute() {
  for (std::uint32_t id = 0; id < flows_.size(); ++id) {
    Flow& flow = flows_[id];
    if (flow.stage != Stage::moving) continue;
    const std::optional<RouteId> next = links_.router.usable(flow.way.home, flow.way.hashing);
    if (next == flow.way.current()) continue;
    set_rate(id, Bandwidth{});
    plan(id, Bandwidth{});
    leave_links(flow, flow.moved);
    flow.way.take(next, links_.events.now());
    if (next && flow.bytes.value == 0) start_arriving(id);
    if (next && flow.bytes.value > 0) join_links(id);
  }
  arm();
}

void Transfers::add_holdups(Holdups& holdups, bool with_background) const {
  for (const Flow& flow : flows_) {
    if (flow.stage != Stage::unused && !is_stream(flow.bytes))
      flow.way.add_to(holdups, links_.router, with_background);
  }
}

TransferBacklog Transfers::backlog(LinkId link) const {
  TransferBacklog backlog;
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner == standing_owner) continue;
    const Flow& flow = flows_[owner];
    if (is_stream(flow.bytes) || flow.rate.value == 0) continue;
    backlog.bytes += (flow.bytes - moved_by_now(flow)) * member.weight;
    backlog.rate += flow.rate * member.weight;
  }
  return backlog;
}

void Transfers::add_unbooked(LinkMeter& meter) const {
  for (const Flow& flow : flows_) {
    if (flow.variable) meter_flow(meter, flow, moved_by_now(flow) - flow.booked);
  }
}

bool Transfers::waits_for_path(TransferId transfer) const {
  return flows_[static_cast<std::uint32_t>(transfer)].way.cut_since.has_value();
}

std::vector<LinkCounters> Transfers::counters() const {
  return mapped(queueing_.totals(), [](const Queueing::Totals& met) {
    return LinkCounters{
        .queued_s = met.queued_s, .stalled_s = met.stalled_s, .marks = met.marks, .retransmits = met.drops};
  });
}

std::vector<std::string> Transfers::warnings(const std::vector<LinkCounters>& totals) const {
  return flow_model_warnings(links_, queueing_.totals(), totals);
}

void Transfers::audit() const {
  if (!links_.solver.solved()) return;
  for (std::uint32_t id = 0; id < flows_.size(); ++id) {
    const Flow& flow = flows_[id];
    if (!flow.variable) continue;
    ensure(flow.rate.value == links_.solver.rate(*flow.variable), "a transfer moves at its fair rate");
    if (flow.rate.value == 0) continue;
    const Instant due = deadlines_.due(id);
    if (is_stream(flow.bytes) || due == horizon()) continue;
    const double at_end = flow.moved.value + flow.rate.value * (due - flow.since).seconds();
    const double slack = flow.rate.value / ticks_per_second + 1e-12 * flow.bytes.value;
    ensure(at_end <= flow.bytes.value + slack, "no transfer moves more bytes than were sent");
    ensure(!flow.due_exactly || at_end >= flow.bytes.value - slack, "a transfer ends with its last byte");
  }
  ensure(timer_.pending() == (deadlines_.first_due() != Instant::never()),
         "every transfer will be delivered");
}

Bytes Transfers::moved_by_now(const Flow& flow) const {
  return std::min(flow.bytes,
                  flow.moved + Bytes{flow.rate.value * (links_.events.now() - flow.since).seconds()});
}

std::uint32_t Transfers::take_unused() {
  if (unused_.empty()) {
    flows_.emplace_back();
    return static_cast<std::uint32_t>(flows_.size() - 1);
  }
  const std::uint32_t id = unused_.back();
  unused_.pop_back();
  return id;
}

void Transfers::set_rate(std::uint32_t id, Bandwidth rate) {
  Flow& flow = flows_[id];
  if (rate == flow.rate) return;
  flow.moved = moved_by_now(flow);
  flow.since = links_.events.now();
  flow.rate = rate;
  flow.due_exactly = false;
  if (rate > flow.planned_rate && !is_stream(flow.bytes)) plan(id, rate * headroom);
}

void Transfers::plan(std::uint32_t id, Bandwidth rate) {
  Flow& flow = flows_[id];
  flow.planned_rate = rate;
  if (rate.value == 0) {  // Starved by other classes, until `set_rate` plans it again.
    deadlines_.clear(id);
    return;
  }
  const Duration left = Duration::from_seconds(std::min((flow.bytes - flow.moved) / rate, horizon_seconds));
  const Duration wait = std::min(std::max(left, Duration::from_ticks(1)), horizon() - flow.since);
  deadlines_.set(id, std::max(flow.since + wait, links_.events.now()), flow.sequence);
}

Instant Transfers::first_due() {
  while (deadlines_.first_due() != Instant::never()) {
    const std::uint32_t id = deadlines_.first_item();
    if (std::exchange(flows_[id].due_exactly, true)) break;
    plan(id, flows_[id].rate);
  }
  return deadlines_.first_due();
}

void Transfers::meter_flow(LinkMeter& meter, const Flow& flow, Bytes fresh) const {
  meter.book(links_.router[flow.way.route].stripes, fresh * flow.payload_share,
             flow.unfilled * (fresh / flow.bytes));
}

void Transfers::book(Flow& flow, Bytes moved) {
  const Bytes fresh = moved - std::exchange(flow.booked, moved);
  meter_flow(links_.meter, flow, fresh);
  flow.way.add_moved(links_.router, fresh, flow.max_rate);
}

void Transfers::join_links(std::uint32_t id) {
  Flow& flow = flows_[id];
  const Itinerary& way = flow.way;
  const Bandwidth cap = way.cap(links_.router, flow.max_rate);
  const VariableId variable =
      links_.solver.add(links_.router[way.route].stripes, way.traffic_class, cap.value, id);
  flow.variable = variable;
  queueing_.add(variable, way.route, way.traffic_class, flow.bytes - flow.moved, cap);
  run_ahead_.add(variable, way.route, way.traffic_class, flow.bytes - flow.moved, cap);
  links_.request_settle();
}

void Transfers::leave_links(Flow& flow, Bytes moved) {
  if (!flow.variable) return;
  queueing_.remove(*flow.variable);
  run_ahead_.remove(*flow.variable);
  links_.solver.remove(*flow.variable);
  flow.variable.reset();
  book(flow, moved);
  links_.request_settle();
}

void Transfers::start_arriving(std::uint32_t id) {
  Flow& flow = flows_[id];
  leave_links(flow, flow.bytes);
  flow.moved = flow.bytes;
  flow.stage = Stage::arriving;
  flow.due_exactly = true;
  deadlines_.set(id, links_.events.now() + links_.router[flow.way.route].latency + flow.queued,
                 flow.sequence);
}

void Transfers::retire(std::uint32_t id) {
  flows_[id].stage = Stage::unused;
  deadlines_.clear(id);
  unused_.push_back(id);
}

void Transfers::on_due() {
  const Instant now = links_.events.now();
  if (now >= horizon()) pass_horizon();
  while (first_due() == now) {
    const std::uint32_t id = deadlines_.first_item();
    const Flow& flow = flows_[id];
    if (flow.stage == Stage::moving) {
      start_arriving(id);
      continue;
    }
    retire(id);
    // The listener may send or stop, so `flow` is not used after this.
    flow.listener->on_delivered(flow.tag,
                                flow.way.time_by_cause(links_.router, now - flow.sent, flow.unloaded));
  }
  arm();
}

void Transfers::arm() {
  const Instant due = first_due();
  if (timer_.pending() && due == armed_for_) return;
  armed_for_ = due;
  links_.events.schedule(timer_, due, Phase::completion);
}

}  // namespace racksim
