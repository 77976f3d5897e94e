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

template <class Item>
std::uint32_t take_unused(std::vector<Item>& items, std::vector<std::uint32_t>& unused) {
  if (unused.empty()) {
    items.emplace_back();
    return static_cast<std::uint32_t>(items.size() - 1);
  }
  const std::uint32_t id = unused.back();
  unused.pop_back();
  return id;
}

}  // namespace

std::uint32_t Transfers::new_flow(const Transfer& transfer, std::uint64_t sequence, Instant sent,
                                  TransferListener& listener, std::uint64_t tag) {
  Bandwidth max_rate = transfer.max_rate.value_or(Bandwidth{unlimited});
  ensure(transfer.bytes.value >= 0 && max_rate.value > 0, "a transfer has a size and a positive rate");
  const Itinerary way{links_.router, transfer, sequence, sent};
  const Route& route = links_.router[way.home];
  const Framing framing = links_.wires.framing(route);
  const double unfilled = framing.unfilled(transfer.bytes);
  const Bytes padded = framing.padded(transfer.bytes, unfilled);
  const double payload_share = padded > transfer.bytes ? transfer.bytes / padded : 1;
  max_rate = max_rate / payload_share;
  Duration moving;
  if (!is_stream(transfer.bytes)) {
    moving = time_to_move(padded, std::min(route.healthy_rate, max_rate));
    if (sent + moving >= horizon()) pass_horizon();
  }

  const std::uint32_t id = take_unused(flows_, unused_);
  flows_[id] = {.bytes = padded,
                .stage = Stage::moving,
                .has_packets = !framing.ideal,
                .takes_no_time = !is_stream(transfer.bytes) && moving == Duration{},
                .sequence = sequence,
                .way = way,
                .max_rate = max_rate,
                .payload_share = payload_share,
                .unfilled = unfilled,
                .sent = sent,
                .unloaded = moving + route.latency,
                .listener = &listener,
                .tag = tag};
  flows_[id].queued = transfer.software.added_to(moving);
  flows_[id].unloaded += flows_[id].queued;
  return id;
}

TransferId Transfers::send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) {
  const std::uint32_t id = new_flow(transfer, sent_++, links_.events.now(), listener, tag);
  Flow& flow = flows_[id];
  if (flow.way.cut_since) return TransferId{id};
  const Route& home = links_.router[flow.way.home];
  if (flow.takes_no_time) {
    start_arriving(id);
    arm();
  } else if (!home.stripes.empty()) {
    if (flow.has_packets && !is_stream(flow.bytes))
      flow.queued += newcomer_wait(links_, queueing_, load_, links_.router[flow.way.route],
                                   transfer.traffic_class, flow.bytes);
    join_links(id);
  } else if (transfer.max_rate) {
    const std::uint32_t bundle = new_bundle(flow, flow.max_rate);
    enter(id, bundle);
    set_rate(bundles_[bundle], flow.max_rate);
    arm();
  }
  return TransferId{id};
}

TransferId Transfers::take_over(const Transfer& transfer, const Past& past, TransferListener& listener,
                                std::uint64_t tag) {
  const std::uint32_t id = new_flow(transfer, past.sequence, past.sent, listener, tag);
  // Until the end of its first tick it would have had no rate.
  if (past.sent == links_.events.now()) {
    join_links(id);
    return TransferId{id};
  }
  const Flow& flow = flows_[id];
  const RouteId route = flow.way.route;
  const std::uint32_t bundle_id = new_bundle(flow, flow.max_rate);
  open_bundle(route) = bundle_id;
  enter(id, bundle_id);
  Bundle& bundle = bundles_[bundle_id];
  const VariableId variable =
      links_.solver.add_solved(links_.router[route].stripes, past.rate.value, bundle_id);
  bundle.variable = variable;
  bundle.since = past.sent;
  bundle.rate = past.rate;
  bundle.due_exactly = true;
  plan(bundle, past.rate);
  queueing_.add(variable, route, transfer.traffic_class, flow.bytes, flow.max_rate);
  queueing_.backdate(variable, past.sent, past.rate);
  arm();
  return TransferId{id};
}

Bytes Transfers::stop(TransferId transfer) {
  const auto id = static_cast<std::uint32_t>(transfer);
  ensure(id < flows_.size() && flows_[id].stage != Stage::unused, "only an undelivered transfer is stopped");
  const Bytes moved = moved_by_now(flows_[id]);
  leave_links(id, moved);
  retire(id);
  arm();
  return moved * flows_[id].payload_share;
}

void Transfers::follow_rates() {
  const ClassShare& solver = links_.solver;
  for (const VariableId variable : solver.moved()) {
    const std::uint32_t owner = solver.owner(variable);
    if (owner != standing_owner) set_rate(bundles_[owner], Bandwidth{solver.rate(variable)});
  }
  run_ahead_.follow_rates();
  arm();
}

void Transfers::for_each_on(LinkId link, const std::function<void(std::uint32_t, double)>& visit) const {
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner == standing_owner) continue;
    for (const std::uint32_t id : mapped(bundles_[owner].members.entries(), &Bundle::Member::transfer))
      visit(id, links_.solver.weight_of_one(member));
  }
}

void Transfers::book(LinkId link) {
  run_ahead_.recall(link);
  for_each_on(link, [&](std::uint32_t id, double /*weight*/) { book(flows_[id], moved_by_now(flows_[id])); });
}

void Transfers::restripe(LinkId link) {
  ClassShare& solver = links_.solver;
  for (const FairShare::Member& member : solver.all_members(link)) {
    const std::uint32_t owner = solver.owner(member.variable);
    if (owner != standing_owner)
      solver.set_terms(member.variable, links_.router[bundles_[owner].route].stripes);
  }
}

Bytes Transfers::lose_in_flight(LinkId link, double share) {
  Bytes total;
  for_each_on(link, [&](std::uint32_t id, double weight) {
    Flow& flow = flows_[id];
    const std::uint32_t bundle = flow.bundle.value();
    const Bytes moved = moved_by_now(flow);
    const Bytes lost =
        std::min(moved, flow.way.in_flight(links_.router, bundles_[bundle].rate)) * (weight * share);
    leave(id);
    flow.booked = flow.moved = moved - lost;
    enter(id, bundle);
    flow.way.add_lost(links_.router, lost, flow.max_rate);
    total += lost;
  });
  return total;
}

void Transfers::reroute() {
  for (std::uint32_t id = 0; id < flows_.size(); ++id) {
    Flow& flow = flows_[id];
    if (flow.stage != Stage::moving) continue;
    const std::optional<RouteId> next = links_.router.usable(flow.way.home, flow.way.hashing);
    if (next == flow.way.current()) continue;
    leave_links(id, moved_by_now(flow));
    deadlines_.clear(id);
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
  for_each_on(link, [&](std::uint32_t id, double weight) {
    const Flow& flow = flows_[id];
    const Bandwidth rate = bundles_[flow.bundle.value()].rate;
    if (is_stream(flow.bytes) || rate.value == 0) return;
    backlog.bytes += (flow.bytes - moved_by_now(flow)) * weight;
    backlog.rate += rate * weight;
  });
  return backlog;
}

void Transfers::add_unbooked(LinkMeter& meter) const {
  for (const Flow& flow : flows_) {
    if (flow.bundle) meter_flow(meter, flow, moved_by_now(flow) - flow.booked);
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
  for (const Bundle& bundle : bundles_) {
    if (!bundle.variable) continue;
    ensure(bundle.rate.value == links_.solver.rate(*bundle.variable), "a transfer moves at its fair rate");
    if (bundle.rate.value == 0) continue;
    const auto& [ends_at, sequence, id] = bundle.members.lowest();
    const Instant due = deadlines_.due(id);
    if (is_stream(ends_at) || due == horizon()) continue;
    const double beyond = (bundle.progress_at(due) - ends_at).value;
    const double slack = bundle.rate.value / ticks_per_second + 1e-12 * ends_at.value;
    ensure(beyond <= slack, "no transfer moves more bytes than were sent");
    ensure(!bundle.due_exactly || beyond >= -slack, "a transfer ends with its last byte");
  }
  ensure(timer_.pending() == (deadlines_.first_due() != Instant::never()),
         "every transfer will be delivered");
}

Bytes Transfers::moved_by_now(const Flow& flow) const {
  if (!flow.bundle) return flow.moved;
  return std::clamp(bundles_[*flow.bundle].progress_at(links_.events.now()) - flow.origin, flow.moved,
                    flow.bytes);
}

void Transfers::set_rate(Bundle& bundle, Bandwidth rate) {
  if (rate == bundle.rate) return;
  bundle.catch_up(links_.events.now());
  // A first rate is often the only one.
  bundle.due_exactly = std::exchange(bundle.rate, rate).value == 0 && rate > bundle.planned_rate;
  if (rate > bundle.planned_rate) plan(bundle, bundle.due_exactly ? rate : rate * headroom);
}

void Transfers::plan(Bundle& bundle, Bandwidth rate) {
  const auto [ends_at, sequence, id] = bundle.members.lowest();
  bundle.planned_rate = rate;
  // One that other classes starve waits until `set_rate` plans it again.
  if (rate.value == 0 || is_stream(ends_at)) {
    deadlines_.clear(id);
    return;
  }
  const Duration left =
      Duration::from_seconds(std::clamp((ends_at - bundle.progress) / rate, 0.0, horizon_seconds));
  const Duration wait = std::min(std::max(left, Duration::from_ticks(1)), horizon() - bundle.since);
  deadlines_.set(id, std::max(bundle.since + wait, links_.events.now()), sequence);
}

Instant Transfers::first_due() {
  while (deadlines_.first_due() != Instant::never()) {
    const std::optional<std::uint32_t> id = flows_[deadlines_.first_item()].bundle;
    if (!id || std::exchange(bundles_[*id].due_exactly, true)) break;
    plan(bundles_[*id], bundles_[*id].rate);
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

std::uint32_t Transfers::new_bundle(const Flow& flow, Bandwidth cap) {
  const std::uint32_t id = take_unused(bundles_, unused_bundles_);
  Bundle& bundle = bundles_[id];
  bundle.rate = bundle.planned_rate = {};
  bundle.traffic_class = flow.way.traffic_class;
  bundle.route = flow.way.route;
  bundle.cap = cap;
  return id;
}

std::optional<std::uint32_t>& Transfers::open_bundle(RouteId route) {
  if (route >= open_bundles_.size()) open_bundles_.resize(std::size_t{route} + 1);
  return open_bundles_[route];
}

void Transfers::enter(std::uint32_t id, std::uint32_t bundle_id) {
  Flow& flow = flows_[id];
  Bundle& bundle = bundles_[bundle_id];
  const Instant now = links_.events.now();
  const bool is_alone = bundle.members.empty();
  const Bytes progress = is_alone ? flow.moved : bundle.progress_at(now);
  flow.bundle = bundle_id;
  flow.origin = progress - flow.moved;
  const Bundle::Member member{flow.origin + flow.bytes, flow.sequence, id};
  const bool ends_first = is_alone || member.before(bundle.members.lowest());
  if (ends_first && !is_alone) deadlines_.clear(bundle.members.lowest().transfer);
  bundle.members.push(member);
  if (!ends_first) return;
  bundle.catch_up(now);
  bundle.progress = progress;
  plan(bundle, bundle.planned_rate);
}

void Transfers::leave(std::uint32_t id) {
  Bundle& bundle = bundles_[std::exchange(flows_[id].bundle, std::nullopt).value()];
  const bool was_first = bundle.members.lowest().transfer == id;
  bundle.remove(id);
  if (!was_first || bundle.members.empty()) return;
  deadlines_.clear(id);
  bundle.due_exactly = false;
  plan(bundle, bundle.planned_rate);
}

void Transfers::join_links(std::uint32_t id) {
  const Flow& flow = flows_[id];
  const Itinerary& way = flow.way;
  const std::vector<Term>& stripes = links_.router[way.route].stripes;
  const Bandwidth cap = way.cap(links_.router, flow.max_rate);
  const Bytes left = flow.bytes - flow.moved;
  const bool may_run_ahead = run_ahead_.may_run_ahead(way.route, left);
  const bool may_share = !may_run_ahead && !is_stream(left);
  std::optional<std::uint32_t>& open = open_bundle(way.route);
  const bool shares =
      may_share && open && bundles_[*open].traffic_class == way.traffic_class && bundles_[*open].cap == cap;
  const std::uint32_t bundle_id = shares ? *open : new_bundle(flow, cap);
  if (may_share) open = bundle_id;
  enter(id, bundle_id);
  Bundle& bundle = bundles_[bundle_id];
  if (bundle.variable) {
    links_.solver.set_count(*bundle.variable, stripes, static_cast<std::uint32_t>(bundle.members.size()));
  } else {
    bundle.variable = links_.solver.add(stripes, way.traffic_class, cap.value, bundle_id);
  }
  queueing_.add(*bundle.variable, way.route, way.traffic_class, left, cap);
  if (may_run_ahead) run_ahead_.add(*bundle.variable, way.route, way.traffic_class, left, cap);
  links_.request_settle();
}

void Transfers::leave_links(std::uint32_t id, Bytes moved) {
  Flow& flow = flows_[id];
  flow.moved = moved;
  if (!flow.bundle) return;
  const std::uint32_t bundle_id = *flow.bundle;
  Bundle& bundle = bundles_[bundle_id];
  leave(id);
  if (bundle.members.empty()) unused_bundles_.push_back(bundle_id);
  if (!bundle.variable) return;
  const VariableId variable = *bundle.variable;
  queueing_.remove(variable, is_stream(flow.bytes) ? Bytes{} : flow.bytes - moved);
  if (bundle.members.empty()) {
    run_ahead_.remove(variable);
    links_.solver.remove(variable);
    bundle.variable.reset();
    if (open_bundles_[bundle.route] == bundle_id) open_bundles_[bundle.route].reset();
  } else {
    links_.solver.set_count(variable, links_.router[bundle.route].stripes,
                            static_cast<std::uint32_t>(bundle.members.size()));
  }
  book(flow, moved);
  links_.request_settle();
}

void Transfers::start_arriving(std::uint32_t id) {
  Flow& flow = flows_[id];
  leave_links(id, flow.bytes);
  flow.stage = Stage::arriving;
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
