#include "models/fabric/packet/network.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Packets keep this share of a link that standing demands fill, so that none holds it for ever.
constexpr double least_share = 1e-3;
/// Beyond a round trip's worth, what a lane needs to keep a link without credits of its own busy.
constexpr double spare_packets = 4;

Origin mode_key() { return {.key = "run.fabric"}; }

Step& step_of(const Packet& packet) { return packet.sender->flow->steps[packet.step]; }

}  // namespace

PacketNetwork::Port::Port(PacketNetwork& network, LinkId id, std::span<const TrafficClass> classes)
    : link{id},
      wire{&network.links_.wires[id]},
      timer{[this, &network] { network.serve(*this); }},
      queues(classes.size(), ClassQueue{.in_flight = Credits{wire->buffer.value}}),
      arbiter{classes} {}

PacketNetwork::PacketNetwork(SharedLinks& links, const FabricOptions& options,
                             std::function<void(PacketFlow&)> on_drained)
    : links_{links},
      max_hops_{options.max_packet_hops},
      has_bursts_{options.packet_bursts},
      on_drained_{std::move(on_drained)},
      errors_{options.seed, "fabric.packet_loss"},
      ports_(links.graph.links().size()) {}

PacketNetwork::Port& PacketNetwork::open_port(LinkId link) {
  ports_[link] = std::make_unique<Port>(*this, link, links_.classes);
  return *ports_[link];
}

VirtualLane& PacketNetwork::lane(LinkId link, ClassId traffic_class, VertexId destination,
                                 double packet_bytes) {
  const Wire& wire = links_.wires[link];
  VirtualLane& lane = lanes_[{link, traffic_class, wire.shared_input ? 0 : destination}];
  const double rate = wire.healthy.value;
  const double round_trip = rate * 2 * wire.latency.seconds() + spare_packets * packet_bytes;
  double room = wire.buffer.value;
  if (wire.drops()) {
    room += rate * wire.latency.seconds();
  } else if (!wire.has_credits()) {
    room = std::max(room, round_trip);
  }
  // What is passing through the node is not in its buffer.
  room = std::ceil(room + rate * wire.node_latency.seconds());
  lane.link = link;
  if (room > lane.room) lane.credits.spend(std::exchange(lane.room, room) - room);
  return lane;
}

void PacketNetwork::enlist(Sender& sender) {
  if (!sender.has_packets()) return;
  Port& out = port(sender.flow->steps[sender.step].link);
  if (!std::exchange(sender.listed, true)) {
    out.queues[sender.flow->traffic_class].feeds.push_back({.sender = &sender});
    ++out.feeds;
  }
  wake(out, links_.events.now());
}

void PacketNetwork::withdraw(Sender& sender) {
  if (!std::exchange(sender.listed, false)) return;
  Port& out = port(sender.flow->steps[sender.step].link);
  std::erase_if(out.queues[sender.flow->traffic_class].feeds,
                [&](const Feed& feed) { return feed.sender == &sender; });
  --out.feeds;
  wake(out, links_.events.now());
}

void PacketNetwork::wake(Port& port, Instant at) {
  at = std::max(at, port.busy_until);
  if (port.timer.pending() && port.wake_at <= at) return;
  port.wake_at = at;
  links_.events.schedule(port.timer, at, Phase::settle);
}

void PacketNetwork::serve(Port& port) {
  const Instant now = links_.events.now();
  if (port.stalled_since) port.counters.stalled_s += (now - *port.stalled_since).seconds();
  port.stalled_since.reset();

  Obstacles obstacles;
  ready_.clear();
  for (ClassId id = 0; id < port.queues.size(); ++id) {
    if (find_packet(port, port.queues[id], obstacles)) ready_.push_back(id);
  }
  if (ready_.empty()) {
    if (obstacles.no_credits) port.stalled_since = now;
    wake(port, obstacles.retry);
    return;
  }
  const bool contested = ready_.size() > 1;
  const ClassId chosen = contested ? port.arbiter.choose(ready_, now.seconds()) : ready_.front();
  transmit(port, chosen);
  if (contested) port.arbiter.charge(chosen, ready_, now.seconds(), (port.busy_until - now).seconds());
  if (port.feeds > 0) wake(port, now);
}

bool PacketNetwork::find_packet(const Port& port, ClassQueue& queue, Obstacles& obstacles) {
  const Instant now = links_.events.now();
  for (queue.chosen = 0; queue.chosen < queue.feeds.size(); ++queue.chosen) {
    const Feed& feed = queue.feeds[queue.chosen];
    queue.packet = feed.lane != nullptr ? feed.lane->packets.front() : feed.sender->peek(now);
    const Instant ready = std::max(queue.packet.ready, feed.lane != nullptr ? feed.lane->free_at : now);
    if (ready > now) {
      obstacles.retry = std::min(obstacles.retry, ready);
    } else if (has_credits(port, queue, queue.packet, obstacles)) {
      return true;
    }
  }
  return false;
}

bool PacketNetwork::has_credits(const Port& port, ClassQueue& queue, const Packet& packet,
                                Obstacles& obstacles) {
  const auto cover = [&](Credits& credits) {
    if (credits.cover(packet.bytes, links_.events.now())) return true;
    obstacles = {std::min(obstacles.retry, credits.next_return()), true};
    return false;
  };
  if (port.wire->has_credits() && !cover(queue.in_flight)) return false;
  VirtualLane* lane = step_of(packet).lane;
  if (lane == nullptr || port.wire->drops() || cover(lane->credits)) return true;
  if (lane->credits.exhausted(packet.bytes)) check_deadlock(*lane);
  return false;
}

void PacketNetwork::transmit(Port& port, ClassId traffic_class) {
  const Instant now = links_.events.now();
  ClassQueue& queue = port.queues[traffic_class];
  const Packet packet = queue.packet;
  const Feed feed = queue.feeds[queue.chosen];
  // Only flows that have been stopped still have packets for a link that is down, and those are dropped.
  const bool down = links_.graph.links()[port.link].down();
  const Duration waited = feed.lane != nullptr ? now - packet.ready : Duration{};
  if (down) port.busy_until = now;
  const Duration on_wire = down ? Duration{} : occupy(port, packet, waited);
  if (feed.lane != nullptr) {
    const bool stays = leave_lane(port, *feed.lane);
    end_turn(port, queue, stays);
    if (!stays && !feed.lane->packets.empty()) list_head(*feed.lane, traffic_class);
  } else {
    const double turn = packets_in_a_turn(queue, *feed.sender);
    feed.sender->take(packet, now, 2 * turn);
    feed.sender->listed = feed.sender->has_packets();
    end_turn(port, queue, feed.sender->listed, turn);
  }
  if (down) {
    leave_network(packet, std::nullopt);
    return;
  }
  if (port.wire->has_credits()) {
    queue.in_flight.spend(packet.bytes);
    queue.in_flight.give_back(packet.bytes, port.busy_until + port.wire->latency + port.wire->latency);
  }
  forward(port, packet, on_wire);
}

Duration PacketNetwork::occupy(Port& port, const Packet& packet, Duration waited) {
  const Wire& wire = *port.wire;
  check_budget(1, port.link);
  ++hops_;
  if (port.rated_at != shares_) update_rate(port);
  // A link with larger packets than the route's joins them up, so only the last pays for a whole header.
  const double missing = packet.last ? wire.unfilled(packet.sender->flow->bytes) : 0;
  const double packets = packet.bytes * wire.packets_per_byte + missing;
  double cost = packet.bytes + missing * wire.header_cost.value;
  if (wire.has_credits() && wire.protocol.packet_loss > 0) {
    const double replays = std::floor(std::log(errors_.uniform()) / std::log(wire.protocol.packet_loss));
    port.counters.retransmits += replays * packets;
    cost *= 1 + replays;
  }

  LinkCounters& counters = port.counters;
  counters.bytes += packet.bytes;
  counters.busy_s += cost / wire.rate.value;
  counters.packets += packets;
  if (waited > Duration{}) {
    counters.queued_s += packets * waited.seconds();
    if (wire.marks_after(waited.seconds())) counters.marks += packets;
  }

  const double ticks = cost * port.ticks_per_byte + port.spare_ticks;
  const Duration on_wire = Duration::from_seconds(std::max(1.0, ticks) / ticks_per_second);
  port.spare_ticks = std::max(-1.0, ticks - real(on_wire.ticks()));
  port.busy_until = links_.events.now() + on_wire;
  return on_wire;
}

double PacketNetwork::packets_in_a_turn(const ClassQueue& queue, const Sender& sender) const {
  if (!has_bursts_ || sender.flow->burst) return 1;
  double legs = 0;
  double offered = 0;
  for (const Feed& feed : queue.feeds) {
    if (feed.sender == nullptr) continue;
    legs += feed.sender->flow->burst ? 1 : 0;
    offered += feed.sender->flow->burst ? 0 : feed.sender->offered_share();
  }
  return std::max(1.0, legs * sender.offered_share() / std::max(1.0, offered));
}

void PacketNetwork::end_turn(Port& port, ClassQueue& queue, bool stays, double packets) {
  const auto feed = queue.feeds.begin() + static_cast<std::ptrdiff_t>(queue.chosen);
  if (!stays) {
    queue.feeds.erase(feed);
    --port.feeds;
    return;
  }
  // A turn is one of the link's own packets, whatever the size of the route's.
  feed->sent_this_turn += queue.packet.bytes;
  const double turn = packets * std::max(port.wire->packet.value, queue.packet.bytes);
  if (feed->sent_this_turn < turn) return;
  const Feed served{feed->sender, feed->lane, packets > 1 ? std::fmod(feed->sent_this_turn, turn) : 0};
  *std::move(feed + 1, queue.feeds.end(), feed) = served;
}

bool PacketNetwork::leave_lane(Port& port, VirtualLane& lane) {
  const double bytes = lane.packets.front().bytes;
  lane.packets.pop_front();
  lane.bytes -= bytes;
  const Wire& wire = links_.wires[lane.link];
  if (wire.shared_input) lane.free_at = links_.events.now() + time_to_move(Bytes{bytes}, wire.rate);
  const Instant credited = port.busy_until + wire.latency;
  if (!wire.drops() && lane.credits.give_back(bytes, credited)) wake(this->port(lane.link), credited);
  return !lane.packets.empty() && step_of(lane.packets.front()).link == port.link;
}

void PacketNetwork::list_head(VirtualLane& lane, ClassId traffic_class) {
  const Packet& head = lane.packets.front();
  Port& out = port(step_of(head).link);
  out.queues[traffic_class].feeds.push_back({.lane = &lane});
  ++out.feeds;
  wake(out, std::max({head.ready, lane.free_at, links_.events.now()}));
}

void PacketNetwork::forward(Port& port, Packet packet, Duration on_wire) {
  const Wire& wire = *port.wire;
  PacketFlow& flow = *packet.sender->flow;
  Step& step = step_of(packet);
  const bool corrupt =
      !wire.has_credits() && wire.protocol.packet_loss > 0 && errors_.uniform() < wire.protocol.packet_loss;
  if (corrupt ||
      (step.lane != nullptr && wire.drops() && step.lane->bytes + packet.bytes > step.lane->room)) {
    port.counters.retransmits += packet.bytes * wire.packets_per_byte;
    leave_network(packet, std::nullopt);
    return;
  }
  if (step.lane == nullptr) {
    leave_network(packet, port.busy_until + wire.latency);
    return;
  }

  packet.step = flow.next_step(step);
  // It starts on the next link as early as it can without running out of bytes.
  const Duration overlap =
      std::min(on_wire, time_to_move(Bytes{packet.bytes}, links_.wires[step_of(packet).link].rate));
  packet.ready = port.busy_until + (wire.latency + wire.node_latency - overlap);
  VirtualLane& lane = *step.lane;
  if (!wire.drops()) lane.credits.spend(packet.bytes);
  lane.bytes += packet.bytes;
  lane.packets.push_back(packet);
  if (lane.packets.size() == 1) list_head(lane, flow.traffic_class);
}

void PacketNetwork::leave_network(const Packet& packet, std::optional<Instant> arrival) {
  Sender& sender = *packet.sender;
  PacketFlow& flow = *sender.flow;
  --flow.in_network;
  if (flow.stopped) {
    if (flow.in_network == 0) on_drained_(flow);
  } else if (!arrival) {
    sender.lose(packet, links_.events.now() + flow.latency * 2);
    enlist(sender);
  } else {
    flow.arrived += Bytes{packet.bytes};
    flow.last_arrival = std::max(flow.last_arrival, *arrival);
    const Instant heard = *arrival + flow.latency;
    if (sender.acknowledge(packet, heard)) wake(port(flow.steps[sender.step].link), heard);
    if (--flow.unarrived == 0) on_drained_(flow);
  }
}

void PacketNetwork::update_rate(Port& port) const {
  double standing = 0;
  for (ClassId id = 0; id < port.queues.size(); ++id) {
    for (const FairShare::Member& member : links_.solver.members(port.link, id)) {
      if (links_.solver.owner(member.variable) == standing_owner)
        standing += member.weight * links_.solver.rate(member.variable);
    }
  }
  // Standing demands use credits too, so beside them a long link has only its usable rate.
  const double rate = (standing > 0 ? links_.graph.links()[port.link].capacity : port.wire->rate).value;
  const double left = rate - standing;
  port.ticks_per_byte = ticks_per_second / std::max(left, least_share * rate);
  port.rated_at = shares_;
}

void PacketNetwork::check_budget(double more_hops, LinkId link) const {
  if (hops_ + more_hops <= max_hops_) [[likely]]
    return;
  throw LayoutError{mode_key(),
                    "the traffic on {} takes this run past {:g} packet-hops, which is too "
                    "many to simulate; shorten the run, send less, or use `flow`",
                    links_.graph.name(link), max_hops_};
}

void PacketNetwork::check_deadlock(const VirtualLane& start) const {
  const VirtualLane* lane = &start;
  for (std::size_t passed = 0; passed < lanes_.size() && !lane->packets.empty(); ++passed) {
    const Packet& head = lane->packets.front();
    lane = step_of(head).lane;
    if (lane == nullptr || links_.wires[lane->link].drops() || !lane->credits.exhausted(head.bytes)) return;
    if (lane != &start) continue;
    throw LayoutError(
        mode_key(),
        "credit deadlock at {:g} s: {} is one of a ring of {} links, each waiting for room in the "
        "next; give the nodes on it a queue for each destination, or break the ring",
        links_.events.now().seconds(), links_.graph.name(start.link), passed + 1);
  }
}

LinkCounters PacketNetwork::counters(LinkId link) const {
  if (!ports_[link]) return {};
  const Port& port = *ports_[link];
  LinkCounters counters = port.counters;
  if (port.stalled_since) counters.stalled_s += (links_.events.now() - *port.stalled_since).seconds();
  return counters;
}

std::int64_t PacketNetwork::audit() const {
  constexpr double rounding_bytes = 1e-3;
  std::size_t packets = 0;
  for (const auto& [key, lane] : lanes_) {
    packets += lane.packets.size();
    ensure(lane.bytes <= lane.room + rounding_bytes, "no buffer overflows");
    ensure(links_.wires[lane.link].drops() ||
               std::abs(lane.credits.unspent() + lane.bytes - lane.room) < rounding_bytes,
           "no credit is lost or made up");
  }
  return static_cast<std::int64_t>(packets);
}

}  // namespace racksim
