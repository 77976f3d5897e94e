// Links that carry one packet at a time, and the queues between them.
//  - A forwarding node keeps, at each input and for each class, a lane for each destination; with
//    `shared_input`, one lane for them all. Each lane has the link's buffer as credits, which come back one
//    latency after a packet has left it. A pause acts as credits that always cover the round trip.
//  - An output serves its lanes and senders in turn, within the class that the arbiter picks. A burst
//    cannot crowd out the other senders by having many legs: their turns grow with those and with what they
//    offer.
//  - Packets cut through, so a lone transfer takes what a fluid one would.
// Parallel links are one link with their total rate and buffer. A packet joins its next lane as it is sent,
// marked with when it will be there, so that a hop costs one event.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include <boost/container/deque.hpp>

#include "models/fabric/packet/class_arbiter.hpp"
#include "models/fabric/packet/flow.hpp"
#include "models/fabric/sharing/shared_links.hpp"
#include "sim/core/random.hpp"

namespace racksim {

struct VirtualLane {
  LinkId link = 0;  ///< That fills it.
  double room = 0;  ///< With what is on the way.
  Credits credits;
  boost::container::deque<Packet> packets;
  double bytes = 0;
  Instant free_at;  ///< A shared input gives out one packet at a time.
};

class PacketNetwork {
 public:
  /// `on_drained` hears of a flow with no packet left to carry.
  PacketNetwork(SharedLinks& links, const FabricOptions& options,
                std::function<void(PacketFlow&)> on_drained);

  /// For packets that cross `link` toward a `destination` beyond it.
  VirtualLane& lane(LinkId link, ClassId traffic_class, VertexId destination, double packet_bytes);

  /// Lets the sender take turns while it has packets.
  void enlist(Sender& sender);
  void withdraw(Sender& sender);

  /// Standing demands or capacities may have changed.
  void follow_rates() { ++shares_; }

  /// Refuses work that would take the run past its limit of packet-hops.
  void check_budget(double more_hops, LinkId link) const;

  [[nodiscard]] LinkCounters counters(LinkId link) const;
  /// Returns the number of packets in lanes.
  [[nodiscard]] std::int64_t audit() const;

 private:
  struct ClassQueue {
    std::vector<Feed> feeds;  ///< The least recently served first.
    Credits in_flight;        ///< Limits a long link, however many lanes it fills.
    std::size_t chosen = 0;   ///< The feed that would go next, and its packet.
    Packet packet;
  };

  struct Port {
    Port(PacketNetwork& network, LinkId id, std::span<const TrafficClass> classes);

    LinkId link;
    const Wire* wire;
    Timer timer;
    Instant wake_at;
    Instant busy_until;
    double spare_ticks = 0;  ///< Rounding carried to the next packet.
    double ticks_per_byte = 0;
    std::uint64_t rated_at = 0;  ///< The value of `shares_` for which that holds.
    std::size_t feeds = 0;
    std::vector<ClassQueue> queues;
    ClassArbiter arbiter;
    std::optional<Instant> stalled_since;
    LinkCounters counters;
  };

  /// What a look at a link's feeds found in the way.
  struct Obstacles {
    Instant retry = Instant::never();
    bool no_credits = false;
  };

  Port& port(LinkId link) { return ports_[link] ? *ports_[link] : open_port(link); }
  Port& open_port(LinkId link);
  void wake(Port& port, Instant at);
  void serve(Port& port);
  bool find_packet(const Port& port, ClassQueue& queue, Obstacles& obstacles);
  bool has_credits(const Port& port, ClassQueue& queue, const Packet& packet, Obstacles& obstacles);
  void transmit(Port& port, ClassId traffic_class);
  Duration occupy(Port& port, const Packet& packet, Duration waited);
  [[nodiscard]] double packets_in_a_turn(const ClassQueue& queue, const Sender& sender) const;
  static void end_turn(Port& port, ClassQueue& queue, bool stays, double packets = 1);
  bool leave_lane(Port& port, VirtualLane& lane);
  void list_head(VirtualLane& lane, ClassId traffic_class);
  void forward(Port& port, Packet packet, Duration on_wire);
  void leave_network(const Packet& packet, std::optional<Instant> arrival);
  void update_rate(Port& port) const;
  void check_deadlock(const VirtualLane& start) const;

  SharedLinks& links_;
  double max_hops_;
  bool has_bursts_;
  std::function<void(PacketFlow&)> on_drained_;
  RandomStream errors_;
  std::vector<std::unique_ptr<Port>> ports_;  ///< Made on first use.
  std::map<std::tuple<LinkId, ClassId, VertexId>, VirtualLane> lanes_;
  std::vector<ClassId> ready_;
  std::uint64_t shares_ = 1;
  double hops_ = 0;
};

}  // namespace racksim
