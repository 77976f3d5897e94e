// The links of a system in use. Three kinds of traffic share them:
//  - transfers, which are flows with exact max-min rates, or else packets;
//  - standing demands, which stand for the many short bursts of a step's collectives;
//  - messages, too small to slow anything else.
// Listeners are called only from the fabric's own events, never from inside a call to it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/fabric/transfer_software.hpp"
#include "models/hardware/topology.hpp"
#include "sim/core/event_queue.hpp"

namespace racksim {

/// The time that something spent on the fabric, by cause.
struct FabricTime {
  Duration unloaded;    ///< What it would take alone on healthy links.
  Duration fault;       ///< Added by degraded links, by detours, and by waiting for a path.
  Duration congestion;  ///< Added by other traffic.

  [[nodiscard]] Duration total() const { return unloaded + fault + congestion; }
};

struct Transfer {
  NodeId from = 0;
  NodeId to = 0;
  Bytes bytes;                        ///< Infinite for a stream, which runs until it is stopped.
  std::optional<Bandwidth> max_rate;  ///< What the sender offers; without it, all that the links give.
  ClassId traffic_class = 0;
  std::optional<std::uint32_t> adapter;  ///< As a collective's flow, it keeps to this one, and to one hash.
  bool crowd = false;                    ///< See `Leg::crowd`.
  bool background = false;               ///< No request waits for it.
  TransferSoftware software;
  bool burst = false;  ///< It is one leg of a standing demand's burst, sent as packets.
};

/// Equal transfers between matching shares of two sets of nodes, such as the shards of one KV cache.
struct Convoy {
  std::span<const NodeId> from;
  std::span<const NodeId> to;
  Bytes bytes;  ///< Of each transfer.
  ClassId traffic_class = 0;
  TransferSoftware software;

  [[nodiscard]] std::size_t size() const { return std::max(from.size(), to.size()); }
  [[nodiscard]] Transfer transfer(std::size_t index) const {
    return {.from = from[index * from.size() / size()],
            .to = to[index * to.size() / size()],
            .bytes = bytes,
            .traffic_class = traffic_class,
            .software = software};
  }
};

class TransferListener {
 public:
  virtual ~TransferListener() = default;
  /// The last byte has arrived. `time` sums exactly to the time since `send`.
  virtual void on_delivered(std::uint64_t tag, const FabricTime& time) = 0;
};

/// One of the flows that run together during a burst; it carries `share` bytes for each byte of the burst.
struct Leg {
  NodeId from = 0;
  NodeId to = 0;
  double share = 1;
  bool crowd = false;  ///< It stands for so many flows that hashing spreads it as striping would.
};

/// What legs that run together cost on free, healthy links.
struct PatternCost {
  Duration latency;  ///< Of the slowest route.
  Bandwidth rate;    ///< Of the burst, at which the worst link is full.
};

/// A burst takes its unloaded time x (1 + fault + congestion), and its crossings x `queueing_s` more.
struct Slowdown {
  double fault = 0;
  double congestion = 0;
  double queueing_s = 0;   ///< What other traffic's queues add to each crossing of its slowest leg.
  double others_load = 0;  ///< The share of its busiest link that other traffic uses.
  bool blocked = false;    ///< Some leg has no path, so the burst waits.
  double detour_s = 0;     ///< The latency that longer paths add to each crossing.
  friend bool operator==(const Slowdown&, const Slowdown&) = default;
};

enum class DemandId : std::uint32_t {};

class DemandListener {
 public:
  virtual ~DemandListener() = default;
  /// `Fabric::slowdown` has changed for one of this listener's demands that is not idle.
  virtual void on_slowdown_changed() = 0;
  /// The unloaded time of the bursts that have run but are not yet recorded, for `Fabric::counters`.
  [[nodiscard]] virtual double unrecorded_burst_s(DemandId /*demand*/) const { return 0; }
};

struct FabricOptions {
  /// Switches that are an end of traffic or of a fault. Other parallel switches are treated as one.
  std::vector<NodeId> distinct_nodes;
  bool packets = false;        ///< Send transfers packet by packet.
  bool packet_bursts = false;  ///< With that, send the bursts of standing demands so too.
  std::uint64_t seed = 1;
  double max_packet_hops = 1e9;  ///< A run that needs more is a LayoutError.
  bool shortcuts = true;  ///< Without them, every message is worked out afresh, and every convoy split.
};

/// One direction of the links between two nodes, or between a node and parallel switches.
struct LinkUsage {
  std::string name;    ///< Such as `gpu3 > switch1..11`.
  Bandwidth capacity;  ///< When healthy.
  Bytes carried;       ///< Since the start.
  double busy_s = 0;   ///< Bytes over the capacity that the link had as they were carried.
};

/// A link's totals since the start. Those that count events are expected values, except in packet mode.
struct LinkCounters {
  double bytes = 0;
  double busy_s = 0;
  double packets = 0;
  double queued_s = 0;   ///< The sum of its packets' waits.
  double stalled_s = 0;  ///< Time with data to send but no credits, or paused.
  double marks = 0;
  double retransmits = 0;
  double joules = 0;
};

/// The payload rate, in each direction, of all the parallel links of `Topology::links[link]` together.
struct LinkRate {
  std::size_t link = 0;
  Bandwidth total;
  std::vector<double> shares;  ///< Of each of them; zero for one that is down. They are equal without it.
  Instant back_at;             ///< If all are down, when the first is expected back; that may be never.
};

/// The traffic that is under way.
struct Holdups {
  std::set<std::pair<NodeId, NodeId>> cut;  ///< The ends of what waits for a path that will not come back.
  std::set<NodeId> paused;                  ///< Those of them that are a demand's.
  bool moving =
      false;  ///< Whether a transfer that will end has a path, or anything waits for one that will return.
};

enum class TransferId : std::uint32_t {};
enum class ConvoyId : std::uint32_t {};
enum class PathId : std::uint32_t {};

class Fabric {
 public:
  /// `topology` and `events` must outlive the fabric.
  Fabric(const Topology& topology, EventQueue& events, const FabricOptions& options);
  Fabric(const Fabric&) = delete;
  Fabric& operator=(const Fabric&) = delete;
  ~Fabric();

  /// These four are of the healthy system, whatever is down.
  [[nodiscard]] bool connected(NodeId from, NodeId to);
  /// The host or pool fewest hops from the node, if any can reach it; the lowest-numbered of equals.
  [[nodiscard]] std::optional<NodeId> nearest(NodeKind kind, NodeId node);
  /// How many flows a collective opens between the two: one for each link that hashed paths leave by.
  [[nodiscard]] std::uint32_t adapters(NodeId from, NodeId to);
  /// The ends of every leg must be connected.
  [[nodiscard]] PatternCost healthy_cost(std::span<const Leg> legs);

  /// The ends must be connected. While faults leave it no path, it waits.
  TransferId send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag);
  /// Ends an undelivered transfer without calling its listener, and returns the bytes that it moved.
  Bytes stop(TransferId transfer);
  /// Of an undelivered transfer.
  [[nodiscard]] bool waits_for_path(TransferId transfer) const;

  /// The listener hears once, of the transfer that is delivered last.
  ConvoyId send(const Convoy& convoy, TransferListener& listener, std::uint64_t tag);
  void stop(ConvoyId convoy);

  [[nodiscard]] PathId path(NodeId from, NodeId to, ClassId traffic_class = 0);
  /// The time of a message sent now: latency plus bytes over the share that a new flow would get.
  /// On a path that is cut it also waits until the links are expected back, or else to the horizon.
  FabricTime message(PathId path, Bytes bytes);
  /// A hint that this will be the path's next message, which is then timed while nothing waits for it.
  void expect_message(PathId path, Bytes bytes);
  void prefetch(PathId path, int stage) const;

  /// A demand starts idle.
  DemandId add_demand(std::span<const Leg> legs, DemandListener& listener, ClassId traffic_class = 0);
  /// The owner now alternates between bursts that would take `burst_s` in all on free, healthy links, and
  /// `other_s` of other work. A `burst_s` of zero is idle. Only packets depend on how many `bursts` those
  /// are. Returns `may_slow`.
  bool set_load(DemandId demand, double burst_s, double other_s, double bursts = 1);
  /// What a burst meets now. It is valid for an idle demand too, as soon as that has been given a load.
  [[nodiscard]] Slowdown slowdown(DemandId demand) const;
  /// If not, `slowdown` is nothing; this is the quicker to ask.
  [[nodiscard]] bool may_slow(DemandId demand) const;
  /// Counts finished bursts, by their unloaded time, toward the links' usage.
  void record_bursts(DemandId demand, double burst_s);
  void prefetch(DemandId demand) const;

  /// Traffic leaves links that go down, and sends again what it had in flight there; it returns with them.
  void set_bandwidths(std::span<const LinkRate> rates);
  void set_bandwidth(std::size_t link, Bandwidth total, std::span<const double> shares = {});
  [[nodiscard]] Holdups holdups(bool with_background) const;

  /// In a fixed order. Reading it changes nothing.
  [[nodiscard]] std::vector<LinkUsage> usage() const;
  /// The places in `usage` of both directions of `Topology::links[link]`.
  [[nodiscard]] std::vector<std::uint32_t> usage_places(std::size_t link) const;
  /// In the order of `usage`, and quicker. Reading it changes nothing.
  [[nodiscard]] std::vector<LinkCounters> counters() const;

  /// A sentence for each way in which the run so far went where flows and packets give different answers.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Checks, between events, that no link is over its capacity and that no byte was lost or made up.
  void audit() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace racksim
