#include "models/fabric/fabric.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "models/fabric/packet/packet_bursts.hpp"
#include "models/fabric/packet/packet_transfers.hpp"
#include "models/fabric/sharing/convoys.hpp"
#include "models/fabric/sharing/demands.hpp"
#include "models/fabric/sharing/messages.hpp"
#include "models/fabric/sharing/shared_links.hpp"
#include "models/fabric/sharing/transfers.hpp"
#include "sim/core/error.hpp"
#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

/// Bounds the work of one tick. Transfers' rates are max-min fair after any number of passes.
constexpr int max_passes = 64;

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

std::unique_ptr<Transport> make_transport(SharedLinks& links, Queueing& queueing, const Demands& demands,
                                          const FabricOptions& options) {
  if (options.packets) return std::make_unique<PacketTransfers>(links, queueing, demands, options);
  return std::make_unique<Transfers>(links, queueing, demands);
}

}  // namespace

struct Fabric::Parts {
  Parts(const Topology& topology, EventQueue& events, const FabricOptions& options)
      : links{topology, events, options, [this] { settle(); }},
        specs_down(topology.links.size()),
        resent(links.graph.links().size()),
        transport{make_transport(links, queueing, demands, options)},
        convoys{links, *transport, options.shortcuts ? dynamic_cast<Transfers*>(transport.get()) : nullptr,
                [this](LinkId link) { return demands.any_on(link) || messages.any_on(link); }} {
    if (options.packets && options.packet_bursts) packet_bursts.emplace(links, demands, *transport);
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
    transport->follow_rates();
  }

  /// Called before the link's capacity changes.
  void book(LinkId link) {
    transport->book(link);
    queueing.book(link);
    demands.book(link);
    messages.book(link);
  }

  void set_bandwidths(std::span<const LinkRate> rates) {
    convoys.split_all();
    std::map<LinkId, Bandwidth> before;
    std::set<LinkId> failing;
    bool paths_change = links.graph.any_down();
    for (const LinkRate& rate : rates) {
      const std::ptrdiff_t down = rate.total.value > 0 ? std::ranges::count(rate.shares, 0.0) : PTRDIFF_MAX;
      const bool fails = down > std::exchange(specs_down[rate.link], down);
      paths_change = paths_change || fails;
      links.outlook.set_back_at(rate.link, rate.total.value > 0 ? Instant{} : rate.back_at);
      for (const LinkId link : links.graph.links_of(rate.link)) {
        before.emplace(link, links.graph.links()[link].capacity);
        if (fails) failing.insert(link);
      }
    }
    if (paths_change) demands.book_all();
    for (const auto& [link, capacity] : before) book(link);
    for (const LinkRate& rate : rates)
      links.wires.set_bandwidth(links.graph, rate.link, rate.total, rate.shares);
    for (const LinkId link : failing) lose_in_flight(link, before.at(link));

    follow(mapped(before, [](const auto& entry) { return entry.first; }), paths_change);
  }

  void lose_in_flight(LinkId link, Bandwidth before) {
    const Bandwidth left = links.graph.links()[link].capacity;
    if (left >= before) return;
    const double share = 1 - left / before;
    Bytes lost = demands.in_flight(link) * share;
    lost += transport->lose_in_flight(link, share);
    resent[link] += lost.value * links.wires[link].packets_per_byte;
  }

  /// Called after the links' capacities have changed.
  void follow(std::span<const LinkId> changed, bool paths_change) {
    for (const LinkId link : changed) {
      // A link that is down keeps its last capacity in the solver, where nothing is left on it.
      if (!links.graph.links()[link].down())
        links.solver.set_capacity(link, links.graph.links()[link].capacity.value);
      links.router.restripe(link);
    }
    if (paths_change) {
      links.router.forget_detours();
      transport->reroute();
      messages.reroute();
      demands.reroute(changed);
    }
    for (const LinkId link : changed) {
      transport->restripe(link);
      demands.restripe(link);
    }
    messages.look_again();
    links.request_settle();
  }

  [[nodiscard]] LinkMeter recorded() const {
    LinkMeter meter = links.meter;
    transport->add_unbooked(meter);
    convoys.add_unbooked(meter);
    demands.add_unbooked(meter);
    messages.add_unbooked(meter);
    return meter;
  }

  /// Adds the packets' counts, or the flows' expected ones, to what the meter has.
  [[nodiscard]] std::vector<LinkCounters> read(const LinkMeter& meter) const {
    std::vector<LinkCounters> counters = transport->counters();
    convoys.add_waits(counters);
    for (LinkId link = 0; link < counters.size(); ++link) {
      counters[link].retransmits += resent[link];
      add_fluid(counters[link], meter[link], links.wires[link]);
    }
    return counters;
  }

  SharedLinks links;
  std::vector<std::ptrdiff_t> specs_down;  ///< Of each entry's parallel links; the largest number for all.
  std::vector<double> resent;              ///< Packets that were in flight on a link as it went down.
  Queueing queueing{links};
  Demands demands{links, queueing};
  std::unique_ptr<Transport> transport;
  Convoys convoys;
  std::optional<PacketBursts> packet_bursts;
  Messages messages{links, queueing, demands, [this](LinkId link) { return transport->backlog(link); }};
};

Fabric::Fabric(const Topology& topology, EventQueue& events, const FabricOptions& options)
    : parts_{std::make_unique<Parts>(topology, events, options)} {
  if (!options.shortcuts) parts_->messages.remember_nothing();
}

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
  parts_->convoys.make_way(transfer);
  return parts_->transport->send(transfer, listener, tag);
}

ConvoyId Fabric::send(const Convoy& convoy, TransferListener& listener, std::uint64_t tag) {
  return parts_->convoys.send(convoy, listener, tag);
}

void Fabric::stop(ConvoyId convoy) { parts_->convoys.stop(convoy); }

Bytes Fabric::stop(TransferId transfer) { return parts_->transport->stop(transfer); }

bool Fabric::waits_for_path(TransferId transfer) const { return parts_->transport->waits_for_path(transfer); }

PathId Fabric::path(NodeId from, NodeId to, ClassId traffic_class) {
  parts_->convoys.split_all();
  return parts_->messages.path(from, to, traffic_class);
}

FabricTime Fabric::message(PathId path, Bytes bytes) { return parts_->messages.send(path, bytes); }

void Fabric::expect_message(PathId path, Bytes bytes) { parts_->messages.expect(path, bytes); }

void Fabric::prefetch(PathId path, int stage) const { parts_->messages.prefetch(path, stage); }

DemandId Fabric::add_demand(std::span<const Leg> legs, DemandListener& listener, ClassId traffic_class) {
  parts_->convoys.split_all();
  parts_->messages.look_again();
  if (parts_->packet_bursts) return parts_->packet_bursts->add(legs, listener, traffic_class);
  return parts_->demands.add(legs, listener, traffic_class);
}

bool Fabric::set_load(DemandId demand, double burst_s, double other_s, double bursts) {
  if (!parts_->packet_bursts) return parts_->demands.set_load(demand, burst_s, other_s);
  parts_->packet_bursts->set_load(demand, burst_s, other_s, bursts);
  return true;
}

Slowdown Fabric::slowdown(DemandId demand) const {
  return parts_->packet_bursts ? parts_->packet_bursts->slowdown(demand) : parts_->demands.slowdown(demand);
}

bool Fabric::may_slow(DemandId demand) const {
  return parts_->packet_bursts || parts_->demands.may_slow(demand);
}

void Fabric::record_bursts(DemandId demand, double burst_s) {
  if (!parts_->packet_bursts) parts_->demands.record_bursts(demand, burst_s);
}

void Fabric::prefetch(DemandId demand) const {
  if (!parts_->packet_bursts) parts_->demands.prefetch(demand);
}

void Fabric::set_bandwidths(std::span<const LinkRate> rates) { parts_->set_bandwidths(rates); }

void Fabric::set_bandwidth(std::size_t link, Bandwidth total, std::span<const double> shares) {
  set_bandwidths(std::array{LinkRate{link, total, {shares.begin(), shares.end()}, Instant::never()}});
}

Holdups Fabric::holdups(bool with_background) const {
  Holdups holdups;
  parts_->transport->add_holdups(holdups, with_background);
  parts_->convoys.add_holdups(holdups);
  parts_->demands.add_holdups(holdups);
  parts_->messages.add_holdups(holdups);
  const auto will_return = [&](const std::pair<NodeId, NodeId>& ends) {
    return parts_->links.outlook.joined_at(ends.first, ends.second) != Instant::never();
  };
  if (std::erase_if(holdups.cut, will_return) > 0) holdups.moving = true;
  return holdups;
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

std::vector<std::uint32_t> Fabric::usage_places(std::size_t link) const {
  return parts_->links.graph.links_of(link);
}

std::vector<LinkCounters> Fabric::counters() const {
  LinkMeter meter = parts_->recorded();
  parts_->demands.add_unrecorded(meter);
  return parts_->read(meter);
}

std::vector<std::string> Fabric::warnings() const { return parts_->transport->warnings(counters()); }

void Fabric::audit() const {
  const SharedLinks& links = parts_->links;
  ensure(links.solver.solved() || links.settle.pending(), "every change to the links is followed by a solve");
  links.solver.audit();
  parts_->transport->audit();
}

}  // namespace racksim
