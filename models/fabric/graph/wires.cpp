#include "models/fabric/graph/wires.hpp"

#include <utility>

namespace racksim {
namespace {

/// A buffer holds at least one packet.
Bytes buffer_of(const LinkProtocol& protocol) { return std::max(protocol.buffer, protocol.max_payload); }

/// Of one of the parallel links.
Bandwidth credit_limit(const LinkSpec& spec) {
  const bool limited = !spec.protocol.ideal() && spec.protocol.flow_control == FlowControl::credits &&
                       spec.latency > Duration{};
  return Bandwidth{limited ? buffer_of(spec.protocol).value / (2 * spec.latency.seconds()) : unlimited};
}

Wire wire_of(const Link& link, const Vertex& receiver) {
  const LinkProtocol& protocol = link.protocol;
  Wire wire{protocol, link.healthy, link.healthy, link.latency, receiver.latency, receiver.shared_input};
  if (link.is_memory()) wire.node_latency = {};
  if (protocol.ideal()) return wire;
  wire.buffer = buffer_of(protocol) * link.count;
  wire.mark_above = protocol.mark_above * link.count;
  wire.packet = protocol.max_payload;
  wire.packets_per_byte = 1 / protocol.max_payload.value;
  wire.header_cost = protocol.header * protocol.payload_share(protocol.max_payload);
  return wire;
}

}  // namespace

std::optional<Topology> within_credits(const Topology& topology) {
  const auto limited = [](const LinkSpec& spec) { return credit_limit(spec) < spec.bandwidth; };
  if (std::ranges::none_of(topology.links, limited)) return std::nullopt;
  Topology usable = topology;
  for (LinkSpec& spec : usable.links) spec.bandwidth = std::min(spec.bandwidth, credit_limit(spec));
  return usable;
}

Wires::Wires(const Topology& topology, const Graph& graph)
    : topology_{topology}, spec_excess_(topology.links.size()), link_excess_(graph.links().size()) {
  wires_.reserve(graph.links().size());
  for (const Link& link : graph.links()) wires_.push_back(wire_of(link, graph.vertices()[link.to]));
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkSpec& spec = topology.links[index];
    if (credit_limit(spec) < spec.bandwidth)
      set_excess(graph, index, (spec.bandwidth - credit_limit(spec)) * spec.count);
  }
  for (Wire& wire : wires_) wire.healthy = wire.rate;
}

Framing Wires::framing(const Route& route) const {
  Framing framing;
  for (const auto& [link, fraction] : route.stripes) {
    const Wire& wire = wires_[link];
    const double tightness = route.healthy_rate * fraction / wire.healthy;
    if (!wire.ideal() && tightness > framing.tightness)
      framing = {false, wire.packet, wire.header_cost, tightness};
  }
  return framing;
}

void Wires::set_bandwidth(Graph& graph, std::size_t spec, Bandwidth total, std::span<const double> shares) {
  const LinkSpec& link = topology_.links.at(spec);
  const auto up = real(link.count - std::ranges::count(shares, 0.0));
  const Bandwidth usable = std::min(total, credit_limit(link) * std::max(1.0, up));
  graph.set_bandwidth(spec, usable, shares);
  set_excess(graph, spec, total - usable);
}

void Wires::set_excess(const Graph& graph, std::size_t spec, Bandwidth excess) {
  const std::vector<LinkId> links = graph.links_of(spec);
  const Bandwidth change = excess - std::exchange(spec_excess_[spec], excess);
  for (const LinkId link : links) {
    link_excess_[link] += change * 2 / real(links.size());
    if (!graph.links()[link].down()) wires_[link].rate = graph.links()[link].capacity + link_excess_[link];
  }
}

}  // namespace racksim
