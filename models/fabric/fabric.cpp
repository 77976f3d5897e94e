#include "models/fabric/fabric.hpp"

#include "models/fabric/demands.hpp"
#include "models/fabric/messages.hpp"
#include "models/fabric/packet/packet_transfers.hpp"
#include "models/fabric/queueing_warnings.hpp"
#include "models/fabric/shared_links.hpp"
#include "models/fabric/transfers.hpp"
#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Bounds the work of one tick. Transfers' rates are max-min fair after any number of passes.
constexpr int max_passes = 64;
/// Set in the id of a transfer that is sent as packets.
constexpr std::uint32_t packet_id_flag = 1U << 31U;
constexpr double bits_per_byte = 8;

/// Then works out the energy of all the link's traffic.
void add_fluid(LinkCounters& counters, const LinkMeter::Reading& fluid, const Wire& wire) {
  const LinkProtocol& protocol = wire.protocol;
  const double packets = fluid.carried.value * wire.packets_per_byte + fluid.unfilled;
  counters.bytes += fluid.carried.value;
  counters.busy_s += fluid.busy_s;
  counters.stalled_s += fluid.stalled_s;
  counters.packets += packets;
  counters.retransmits += packets * protocol.packet_loss / (1 - protocol.packet_loss);
  counters.joules =
      (counters.bytes + counters.packets * protocol.header.value) * bits_per_byte * protocol.joules_per_bit;
}

}  // namespace

struct Fabric::Parts {
  Parts(const Topology& topology, EventQueue& events, const FabricOptions& options)
      : links{topology, events, options, [this] { settle(); }} {
    if (options.packets) packets.emplace(links, queueing, options);
  }

  /// Acts on whichever holds the transfers that cross links.
  template <class Action>
  void with_transfers(Action action) {
    if (packets) {
      action(*packets);
    } else {
      action(transfers);
    }
  }

  void settle() {
    int passes = 0;
    do {
      share_links();
    } while (demands.revise() && ++passes < max_passes);
    if (!links.solver.solved()) share_links();
    demands.announce();
  }

  void share_links() {
    links.solver.solve();
    queueing.follow_rates();
    with_transfers([](auto& moving) { moving.follow_rates(); });
  }

  [[nodiscard]] TransferBacklog backlog(LinkId link) const {
    return packets ? packets->backlog(link) : transfers.backlog(link);
  }

  [[nodiscard]] LinkMeter recorded() const {
    LinkMeter meter = links.meter;
    transfers.add_unbooked(meter);
    demands.add_unbooked(meter);
    messages.add_unbooked(meter);
    return meter;
  }

  /// Adds the packets' counts, or the flows' expected ones, to what the meter has.
  [[nodiscard]] std::vector<LinkCounters> read(const LinkMeter& meter) const {
    std::vector<LinkCounters> counters(links.graph.links().size());
    const std::vector<Queueing::Totals> expected = queueing.totals();
    for (LinkId link = 0; link < counters.size(); ++link) {
      const Queueing::Totals& met = expected[link];
      counters[link] = packets ? packets->counters(link)
                               : LinkCounters{.queued_s = met.queued_s,
                                              .stalled_s = met.stalled_s,
                                              .marks = met.marks,
                                              .retransmits = met.drops};
      add_fluid(counters[link], meter[link], links.wires[link]);
    }
    return counters;
  }

  SharedLinks links;
  Queueing queueing{links};
  Demands demands{links, queueing};
  Transfers transfers{links, queueing, demands};  ///< Beside `packets`, only those that cross no link.
  std::optional<PacketTransfers> packets;
  Messages messages{links, queueing, demands, [this](LinkId link) { return backlog(link); }};
};

Fabric::Fabric(const Topology& topology, EventQueue& events, const FabricOptions& options)
    : parts_{std::make_unique<Parts>(topology, events, options)} {}

Fabric::~Fabric() = default;

bool Fabric::connected(NodeId from, NodeId to) { return parts_->links.router.connected(from, to); }

std::optional<NodeId> Fabric::nearest(NodeKind kind, NodeId node) {
  return parts_->links.router.nearest(kind, node);
}

std::uint32_t Fabric::adapters(NodeId from, NodeId to) { return parts_->links.router.adapters(from, to); }

PatternCost Fabric::healthy_cost(std::span<const Leg> legs) {
  return parts_->links.router.healthy_cost(legs);
}

TransferId Fabric::send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) {
  if (parts_->packets && transfer.bytes.value > 0 && transfer.from != transfer.to)
    return TransferId{parts_->packets->send(transfer, listener, tag) | packet_id_flag};
  return parts_->transfers.send(transfer, listener, tag);
}

Bytes Fabric::stop(TransferId transfer) {
  const auto id = static_cast<std::uint32_t>(transfer);
  if (parts_->packets && (id & packet_id_flag) != 0) return parts_->packets->stop(id & ~packet_id_flag);
  return parts_->transfers.stop(transfer);
}

PathId Fabric::path(NodeId from, NodeId to, ClassId traffic_class) {
  return parts_->messages.path(from, to, traffic_class);
}

FabricTime Fabric::message(PathId path, Bytes bytes) { return parts_->messages.send(path, bytes); }

DemandId Fabric::add_demand(std::span<const Leg> legs, DemandListener& listener, ClassId traffic_class) {
  return parts_->demands.add(legs, listener, traffic_class);
}

void Fabric::set_load(DemandId demand, double burst_s, double other_s) {
  parts_->demands.set_load(demand, burst_s, other_s);
}

Slowdown Fabric::slowdown(DemandId demand) const { return parts_->demands.slowdown(demand); }

void Fabric::record_bursts(DemandId demand, double burst_s) {
  parts_->demands.record_bursts(demand, burst_s);
}

void Fabric::set_bandwidth(std::size_t link, Bandwidth total, std::span<const double> shares) {
  SharedLinks& links = parts_->links;
  const std::vector<LinkId> directions = links.graph.links_of(link);
  for (const LinkId direction : directions) {
    parts_->with_transfers([&](auto& moving) { moving.book(direction); });
    parts_->queueing.book(direction);
    parts_->demands.book(direction);
    parts_->messages.book(direction);
  }
  links.wires.set_bandwidth(links.graph, link, total, shares);
  for (const LinkId direction : directions) {
    links.solver.set_capacity(direction, links.graph.links()[direction].capacity.value);
    links.router.restripe(direction);
  }
  for (const LinkId direction : directions) {
    parts_->with_transfers([&](auto& moving) { moving.restripe(direction); });
    parts_->demands.restripe(direction);
  }
  links.request_settle();
}

std::vector<LinkUsage> Fabric::usage() const {
  const SharedLinks& links = parts_->links;
  const std::vector<LinkCounters> counters = parts_->read(parts_->recorded());
  std::vector<LinkUsage> usage;
  usage.reserve(counters.size());
  for (LinkId link = 0; link < counters.size(); ++link) {
    usage.push_back({links.graph.name(link), links.wires[link].healthy, Bytes{counters[link].bytes},
                     counters[link].busy_s});
  }
  return usage;
}

std::vector<LinkCounters> Fabric::counters() const {
  LinkMeter meter = parts_->recorded();
  parts_->demands.add_unrecorded(meter);
  return parts_->read(meter);
}

std::vector<std::string> Fabric::warnings() const {
  if (parts_->packets) return {};
  return flow_model_warnings(parts_->links, parts_->queueing.totals(), counters());
}

void Fabric::audit() const {
  const SharedLinks& links = parts_->links;
  ensure(links.solver.solved() || links.settle.pending(), "every change to the links is followed by a solve");
  links.solver.audit();
  parts_->transfers.audit();
  if (parts_->packets) parts_->packets->audit();
}

}  // namespace racksim
