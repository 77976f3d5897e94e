#include "models/fabric/packet/packet_transfers.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Ideal links have no packets of their own.
constexpr double ideal_packet_bytes = 4096;
/// More than any run may send, and exact as a double.
constexpr std::int64_t endless = std::int64_t{1} << 50;

/// The id of a flow that no longer belongs to a transfer.
constexpr std::uint32_t replaced_id = UINT32_MAX;

/// Set in the id of a transfer that is sent as packets.
constexpr std::uint32_t packet_id_flag = 1U << 31U;

bool is_local(TransferId transfer) { return (static_cast<std::uint32_t>(transfer) & packet_id_flag) == 0; }
std::uint32_t entry_of(TransferId transfer) { return static_cast<std::uint32_t>(transfer) & ~packet_id_flag; }
bool is_stream(Bytes bytes) { return bytes.value == unlimited; }

}  // namespace

PacketTransfers::PacketTransfers(SharedLinks& links, Queueing& queueing, const Demands& demands,
                                 const FabricOptions& options)
    : links_{links},
      queueing_{queueing},
      local_{links, queueing, demands},
      network_{links, options, [this](PacketFlow& flow) { on_drained(flow); }},
      phases_{options.seed, "fabric.stripes"} {}

TransferId PacketTransfers::send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) {
  if (!(transfer.bytes.value > 0) || transfer.from == transfer.to)
    return local_.send(transfer, listener, tag);
  const Bandwidth max_rate = transfer.max_rate.value_or(Bandwidth{unlimited});
  ensure(max_rate.value > 0, "a transfer has a positive rate");
  const Itinerary way{links_.router, transfer, sent_, links_.events.now()};
  const Route& route = links_.router[way.home];
  Duration unloaded;
  Duration software;
  if (!is_stream(transfer.bytes)) {
    double hops = 0;
    for (const Term& stripe : route.stripes) hops += stripe.coefficient;
    network_.check_budget(hops * transfer.bytes.value / packet_bytes(route),
                          route.stripes.front().constraint);
    const Framing framing = links_.wires.framing(route);
    const Bytes padded = framing.padded(transfer.bytes, framing.unfilled(transfer.bytes));
    const Duration moving =
        std::max(time_to_move(padded, route.healthy_rate), time_to_move(transfer.bytes, max_rate));
    software = transfer.software.added_to(moving);
    unloaded = route.latency + moving + software;
  }

  Entry& entry = take_unused();
  const std::uint32_t id = entry.flow.id;
  entry = {.flow = {id, transfer.traffic_class, transfer.bytes, transfer.burst},
           .undelivered = true,
           .way = way,
           .max_rate = max_rate,
           .sequence = sent_++,
           .sent_at = links_.events.now(),
           .unloaded = unloaded,
           .software = software,
           .listener = &listener,
           .tag = tag};
  if (!way.cut_since) start_flow(entry);
  return TransferId{id | packet_id_flag};
}

bool PacketTransfers::waits_for_path(TransferId transfer) const {
  return is_local(transfer) ? local_.waits_for_path(transfer)
                            : entries_[entry_of(transfer)].way.cut_since.has_value();
}

void PacketTransfers::start_flow(Entry& entry) {
  PacketFlow& flow = entry.flow;
  const Route& route = links_.router[entry.way.route];
  const Bandwidth cap = entry.way.cap(links_.router, entry.max_rate);
  const VariableId shadow = links_.solver.add(route.stripes, flow.traffic_class, cap.value, flow.id);
  entry.shadow = shadow;
  queueing_.add(shadow, entry.way.route, flow.traffic_class, flow.bytes, cap);
  links_.request_settle();
  cut(flow, route);
  lay_steps(flow, route);
  deal(entry);
}

void PacketTransfers::replace_flow(Entry& entry) {
  for (Sender& sender : entry.flow.senders) network_.withdraw(sender);
  leave_links(entry);
  PacketFlow& old = replaced_.emplace_back(std::move(entry.flow));
  for (Sender& sender : old.senders) sender.flow = &old;
  const Bytes kept = std::clamp(old.sent - std::exchange(entry.lost, Bytes{}), Bytes{}, old.arrived);
  entry.way.add_lost(links_.router, old.sent - kept, entry.max_rate);
  entry.earlier += kept;
  entry.booked = {};
  entry.flow = {std::exchange(old.id, replaced_id), old.traffic_class, old.bytes - kept, old.burst};
  old.stopped = true;
}

Bytes PacketTransfers::lose_in_flight(LinkId link, double share) {
  Bytes total;
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner == standing_owner) continue;
    Entry& entry = entries_[owner];
    const Bytes in_flight =
        entry.way.in_flight(links_.router, Bandwidth{links_.solver.rate(member.variable)});
    const Bytes lost = std::min(entry.flow.sent, in_flight) * (member.weight * share);
    entry.lost += lost;
    total += lost;
  }
  return total;
}

void PacketTransfers::reroute() {
  std::erase_if(replaced_, [](const PacketFlow& flow) { return flow.in_network == 0; });
  for (Entry& entry : entries_) {
    if (!entry.undelivered || !(entry.shadow || entry.way.cut_since)) continue;
    const std::optional<RouteId> next = links_.router.usable(entry.way.home, entry.way.hashing);
    if (next == entry.way.current() && entry.lost.value == 0) continue;
    if (entry.shadow) replace_flow(entry);
    entry.way.take(next, links_.events.now());
    if (next) start_flow(entry);
  }
  local_.reroute();
}

void PacketTransfers::add_holdups(Holdups& holdups, bool with_background) const {
  local_.add_holdups(holdups, with_background);
  for (const Entry& entry : entries_) {
    if (entry.undelivered && !is_stream(entry.flow.bytes))
      entry.way.add_to(holdups, links_.router, with_background);
  }
}

PacketTransfers::Entry& PacketTransfers::take_unused() {
  if (unused_.empty()) {
    entries_.push_back({.flow = {static_cast<std::uint32_t>(entries_.size())}});
    return entries_.back();
  }
  Entry& entry = entries_[unused_.back()];
  unused_.pop_back();
  return entry;
}

double PacketTransfers::packet_bytes(const Route& route) const {
  double smallest = unlimited;
  for (const Term& stripe : route.stripes) {
    const Wire& wire = links_.wires[stripe.constraint];
    if (!wire.ideal()) smallest = std::min(smallest, wire.packet.value);
  }
  return smallest == unlimited ? ideal_packet_bytes : smallest;
}

void PacketTransfers::cut(PacketFlow& flow, const Route& route) const {
  flow.latency = route.latency;
  flow.packet_bytes = flow.last_bytes = packet_bytes(route);
  flow.unsent = flow.unarrived = endless;
  if (is_stream(flow.bytes)) return;
  const double packets = std::ceil(flow.bytes.value / flow.packet_bytes);
  flow.unsent = flow.unarrived = static_cast<std::int64_t>(packets);
  flow.last_bytes = flow.bytes.value - (packets - 1) * flow.packet_bytes;
}

void PacketTransfers::lay_steps(PacketFlow& flow, const Route& route) {
  const std::vector<Link>& links = links_.graph.links();
  const VertexId source = links_.graph.vertex_of(route.from);
  const VertexId destination = links_.graph.vertex_of(route.to);
  const double window = first_window(flow, route);
  const bool from_memory = links[route.stripes.front().constraint].is_memory();
  flow.steps.reserve(route.stripes.size());
  for (std::uint32_t index = 0; index < route.stripes.size(); ++index) {
    const LinkId link = route.stripes[index].constraint;
    Step& step = flow.steps.emplace_back(Step{.link = link, .phase = phases_.uniform()});
    if (links[link].from == source && (index == 0 || !from_memory))
      flow.senders.emplace_back(flow, index, window);
    for (std::uint32_t next = index + 1; next < route.stripes.size(); ++next) {
      if (links[route.stripes[next].constraint].from == links[link].to) step.onward.push_back(next);
    }
    if (!step.onward.empty())
      step.lane = &network_.lane(link, flow.traffic_class, destination, flow.packet_bytes);
  }
}

// A round trip's worth and a buffer, which a lone flow can have outstanding without a loss.
double PacketTransfers::first_window(const PacketFlow& flow, const Route& route) const {
  double buffer = unlimited;
  for (const Term& stripe : route.stripes) {
    const Wire& wire = links_.wires[stripe.constraint];
    if (wire.drops()) buffer = std::min(buffer, wire.buffer.value);
  }
  if (buffer == unlimited) return 0;
  return std::max(buffer, 2 * flow.packet_bytes) + route.healthy_rate.value * 2 * route.latency.seconds();
}

// Shares the unsent packets among the senders, by the stripes as they are now.
void PacketTransfers::deal(Entry& entry) {
  PacketFlow& flow = entry.flow;
  const Route& route = links_.router[entry.way.route];
  const Bandwidth cap = entry.way.cap(links_.router, entry.max_rate);
  for (std::size_t index = 0; index < flow.steps.size(); ++index) {
    flow.steps[index].fraction = route.stripes[index].coefficient;
  }
  double due = flow.steps.front().phase;
  std::int64_t dealt = 0;
  for (Sender& sender : flow.senders) {
    const Step& step = flow.steps[sender.step];
    due += step.fraction * real(flow.unsent);
    const bool last = &sender == &flow.senders.back();
    sender.unsent = (last ? flow.unsent : std::min(flow.unsent, static_cast<std::int64_t>(due))) - dealt;
    dealt += sender.unsent;
    if (cap.value != unlimited)
      sender.pace(cap * step.fraction, links_.wires[step.link].rate, links_.events.now());
    if (sender.has_packets()) {
      network_.enlist(sender);
    } else {
      network_.withdraw(sender);
    }
  }
}

Bytes PacketTransfers::stop(TransferId transfer) {
  if (is_local(transfer)) return local_.stop(transfer);
  const std::uint32_t id = entry_of(transfer);
  ensure(id < entries_.size() && entries_[id].undelivered, "only an undelivered transfer is stopped");
  Entry& entry = entries_[id];
  entry.undelivered = false;
  entry.flow.stopped = true;
  for (Sender& sender : entry.flow.senders) network_.withdraw(sender);
  leave_links(entry);
  arrivals_.clear(id);
  arm();
  if (entry.flow.in_network == 0) unused_.push_back(id);
  return entry.earlier + entry.flow.sent;
}

void PacketTransfers::book(LinkId link) {
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner != standing_owner) book(entries_[owner]);
  }
}

void PacketTransfers::restripe(LinkId link) {
  network_.follow_rates();
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    if (owner == standing_owner) continue;
    links_.solver.set_terms(member.variable, links_.router[entries_[owner].way.route].stripes);
    deal(entries_[owner]);
  }
}

TransferBacklog PacketTransfers::backlog(LinkId link) const {
  TransferBacklog backlog;
  for (const FairShare::Member& member : links_.solver.all_members(link)) {
    const std::uint32_t owner = links_.solver.owner(member.variable);
    const Bandwidth rate{links_.solver.rate(member.variable)};
    if (owner == standing_owner || rate.value == 0 || is_stream(entries_[owner].flow.bytes)) continue;
    backlog.bytes += (entries_[owner].flow.bytes - entries_[owner].flow.sent) * member.weight;
    backlog.rate += rate * member.weight;
  }
  return backlog;
}

void PacketTransfers::book(Entry& entry) const {
  entry.way.add_moved(links_.router, entry.flow.sent - std::exchange(entry.booked, entry.flow.sent),
                      entry.max_rate);
}

void PacketTransfers::leave_links(Entry& entry) {
  if (!entry.shadow) return;
  book(entry);
  queueing_.remove(*entry.shadow);
  links_.solver.remove(*entry.shadow);
  entry.shadow.reset();
  links_.request_settle();
}

void PacketTransfers::on_drained(PacketFlow& flow) {
  if (flow.stopped) {
    if (flow.id != replaced_id) unused_.push_back(flow.id);
    return;
  }
  ensure(std::abs(flow.sent / flow.bytes - 1) < 1e-9, "a transfer ends with its last byte");
  Entry& entry = entries_[flow.id];
  leave_links(entry);
  arrivals_.set(flow.id, flow.last_arrival + entry.software, entry.sequence);
  arm();
}

void PacketTransfers::on_due() {
  const Instant now = links_.events.now();
  while (arrivals_.first_due() == now) {
    const std::uint32_t id = arrivals_.first_item();
    Entry& entry = entries_[id];
    arrivals_.clear(id);
    entry.undelivered = false;
    unused_.push_back(id);
    // The listener may send or stop, so `entry` is not used after this.
    entry.listener->on_delivered(entry.tag,
                                 entry.way.time_by_cause(links_.router, now - entry.sent_at, entry.unloaded));
  }
  arm();
}

void PacketTransfers::arm() { links_.events.schedule(timer_, arrivals_.first_due(), Phase::completion); }

std::vector<LinkCounters> PacketTransfers::counters() const {
  std::vector<LinkCounters> counters(links_.graph.links().size());
  for (LinkId link = 0; link < counters.size(); ++link) counters[link] = network_.counters(link);
  return counters;
}

void PacketTransfers::audit() const {
  local_.audit();
  std::int64_t in_network = 0;
  for (const Entry& entry : entries_) in_network += entry.flow.in_network;
  for (const PacketFlow& flow : replaced_) in_network += flow.in_network;
  ensure(in_network == network_.audit(), "no packet is lost or made up");
}

}  // namespace racksim
