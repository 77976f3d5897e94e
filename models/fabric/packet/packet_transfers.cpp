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

bool is_stream(Bytes bytes) { return bytes.value == unlimited; }

}  // namespace

PacketTransfers::PacketTransfers(SharedLinks& links, Queueing& queueing, const FabricOptions& options)
    : links_{links},
      queueing_{queueing},
      network_{links, options, [this](PacketFlow& flow) { on_drained(flow); }},
      phases_{options.seed, "fabric.stripes"} {}

std::uint32_t PacketTransfers::send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) {
  const Bandwidth max_rate = transfer.max_rate.value_or(Bandwidth{unlimited});
  ensure(max_rate.value > 0, "a transfer has a positive rate");
  const RouteId route_id = links_.router.find(transfer, sent_);
  const Route& route = links_.router[route_id];
  Duration unloaded;
  if (!is_stream(transfer.bytes)) {
    double hops = 0;
    for (const Term& stripe : route.stripes) hops += stripe.coefficient;
    network_.check_budget(hops * transfer.bytes.value / packet_bytes(route),
                          route.stripes.front().constraint);
    const Framing framing = links_.wires.framing(route);
    const Bytes padded = framing.padded(transfer.bytes, framing.unfilled(transfer.bytes));
    unloaded = route.latency +
               std::max(time_to_move(padded, route.healthy_rate), time_to_move(transfer.bytes, max_rate));
  }

  Entry& entry = take_unused();
  const std::uint32_t id = entry.flow.id;
  entry = {.flow = {id, transfer.traffic_class, transfer.bytes},
           .undelivered = true,
           .route = route_id,
           .shadow = links_.solver.add(route.stripes, transfer.traffic_class, max_rate.value, id),
           .max_rate = max_rate,
           .sequence = sent_++,
           .sent_at = links_.events.now(),
           .unloaded = unloaded,
           .listener = &listener,
           .tag = tag};
  queueing_.add(*entry.shadow, route_id, transfer.traffic_class, transfer.bytes, max_rate);
  links_.request_settle();
  cut(entry.flow, route);
  lay_steps(entry.flow, route);
  deal(entry);
  return id;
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
  flow.steps.reserve(route.stripes.size());
  for (std::uint32_t index = 0; index < route.stripes.size(); ++index) {
    const LinkId link = route.stripes[index].constraint;
    Step& step = flow.steps.emplace_back(Step{.link = link, .phase = phases_.uniform()});
    if (links[link].from == source) flow.senders.emplace_back(flow, index, window);
    if (links[link].to == destination) continue;
    step.lane = &network_.lane(link, flow.traffic_class, destination, flow.packet_bytes);
    for (std::uint32_t next = index + 1; next < route.stripes.size(); ++next) {
      if (links[route.stripes[next].constraint].from == links[link].to) step.onward.push_back(next);
    }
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
  const Route& route = links_.router[entry.route];
  for (std::size_t index = 0; index < flow.steps.size(); ++index) {
    flow.steps[index].fraction = route.stripes[index].coefficient;
  }
  double due = flow.steps.front().phase;
  std::int64_t dealt = 0;
  for (Sender& sender : flow.senders) {
    const Step& step = flow.steps[sender.step];
    due += step.fraction * static_cast<double>(flow.unsent);
    const bool last = &sender == &flow.senders.back();
    sender.unsent = (last ? flow.unsent : std::min(flow.unsent, static_cast<std::int64_t>(due))) - dealt;
    dealt += sender.unsent;
    if (entry.max_rate.value != unlimited)
      sender.pace(entry.max_rate * step.fraction, links_.wires[step.link].rate, links_.events.now());
    if (sender.has_packets()) {
      network_.enlist(sender);
    } else {
      network_.withdraw(sender);
    }
  }
}

Bytes PacketTransfers::stop(std::uint32_t id) {
  ensure(id < entries_.size() && entries_[id].undelivered, "only an undelivered transfer is stopped");
  Entry& entry = entries_[id];
  entry.undelivered = false;
  entry.flow.stopped = true;
  for (Sender& sender : entry.flow.senders) network_.withdraw(sender);
  leave_links(entry);
  arrivals_.clear(id);
  arm();
  if (entry.flow.in_network == 0) unused_.push_back(id);
  return entry.flow.sent;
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
    links_.solver.set_terms(member.variable, links_.router[entries_[owner].route].stripes);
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
  const Route& route = links_.router[entry.route];
  const Bytes fresh = entry.flow.sent - std::exchange(entry.booked, entry.flow.sent);
  if (route.alone_rate < route.healthy_rate) {
    entry.fault_s += fresh / std::min(route.alone_rate, entry.max_rate) -
                     fresh / std::min(route.healthy_rate, entry.max_rate);
  }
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
    unused_.push_back(flow.id);
    return;
  }
  ensure(std::abs(flow.sent / flow.bytes - 1) < 1e-9, "a transfer ends with its last byte");
  Entry& entry = entries_[flow.id];
  leave_links(entry);
  arrivals_.set(flow.id, flow.last_arrival, entry.sequence);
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
    const Duration total = now - entry.sent_at;
    const Duration unloaded = std::min(entry.unloaded, total);
    const Duration fault = std::min(Duration::from_seconds(std::max(0.0, entry.fault_s)), total - unloaded);
    // The listener may send or stop, so `entry` is not used after this.
    entry.listener->on_delivered(entry.tag, {unloaded, fault, total - unloaded - fault});
  }
  arm();
}

void PacketTransfers::arm() { links_.events.schedule(timer_, arrivals_.first_due(), Phase::completion); }

void PacketTransfers::audit() const {
  std::int64_t in_network = 0;
  for (const Entry& entry : entries_) in_network += entry.flow.in_network;
  ensure(in_network == network_.audit(), "no packet is lost or made up");
}

}  // namespace racksim
