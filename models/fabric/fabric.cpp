#include "models/fabric/fabric.hpp"

#include "models/fabric/demands.hpp"
#include "models/fabric/messages.hpp"
#include "models/fabric/shared_links.hpp"
#include "models/fabric/transfers.hpp"
#include "sim/core/error.hpp"

namespace racksim {
namespace {

/// Bounds the work of one tick. Transfers' rates are max-min fair after any number of passes.
constexpr int max_passes = 64;

}  // namespace

struct Fabric::Parts {
  Parts(const Topology& topology, EventQueue& events, const FabricOptions& options)
      : links{topology, events, options, [this] { settle(); }} {}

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
    transfers.follow_rates();
  }

  SharedLinks links;
  Transfers transfers{links};
  Demands demands{links};
  Messages messages{links, transfers, demands};
};

Fabric::Fabric(const Topology& topology, EventQueue& events, const FabricOptions& options)
    : parts_{std::make_unique<Parts>(topology, events, options)} {}

Fabric::~Fabric() = default;

bool Fabric::connected(NodeId from, NodeId to) { return parts_->links.router.connected(from, to); }

std::optional<NodeId> Fabric::nearest_host(NodeId node) { return parts_->links.router.nearest_host(node); }

PatternCost Fabric::healthy_cost(std::span<const Leg> legs) {
  return parts_->links.router.healthy_cost(legs);
}

TransferId Fabric::send(const Transfer& transfer, TransferListener& listener, std::uint64_t tag) {
  return parts_->transfers.send(transfer, listener, tag);
}

Bytes Fabric::stop(TransferId transfer) { return parts_->transfers.stop(transfer); }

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

void Fabric::set_bandwidth(std::size_t link, Bandwidth total) {
  SharedLinks& links = parts_->links;
  const std::vector<LinkId> directions = links.graph.links_of(link);
  for (const LinkId direction : directions) {
    parts_->transfers.book(direction);
    parts_->demands.book(direction);
    parts_->messages.book(direction);
  }
  links.graph.set_bandwidth(link, total);
  for (const LinkId direction : directions) {
    links.solver.set_capacity(direction, links.graph.links()[direction].capacity.value);
    links.router.restripe(direction);
  }
  for (const LinkId direction : directions) {
    parts_->transfers.restripe(direction);
    parts_->demands.restripe(direction);
  }
  links.request_settle();
}

std::vector<LinkUsage> Fabric::usage() const {
  LinkMeter meter = parts_->links.meter;
  parts_->transfers.add_unbooked(meter);
  parts_->demands.add_unbooked(meter);
  parts_->messages.add_unbooked(meter);
  const Graph& graph = parts_->links.graph;
  std::vector<LinkUsage> usage;
  usage.reserve(graph.links().size());
  for (LinkId link = 0; link < graph.links().size(); ++link) {
    usage.push_back({graph.name(link), graph.links()[link].healthy, meter[link].carried, meter[link].busy_s});
  }
  return usage;
}

std::vector<LinkCounters> Fabric::counters() const {
  std::vector<LinkCounters> counters;
  for (const LinkUsage& link : usage()) counters.push_back({link.carried.value, link.busy_s});
  return counters;
}

void Fabric::audit() const {
  const SharedLinks& links = parts_->links;
  ensure(links.solver.solved() || links.settle.pending(), "every change to the links is followed by a solve");
  links.solver.audit();
  parts_->transfers.audit();
}

}  // namespace racksim
