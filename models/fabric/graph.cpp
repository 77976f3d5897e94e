#include "models/fabric/graph.hpp"

#include <algorithm>
#include <optional>

#include "models/fabric/twins.hpp"
#include "sim/core/error.hpp"

namespace racksim {

Graph::Graph(const Topology& topology, std::span<const NodeId> distinct_nodes)
    : topology_{topology}, vertex_of_node_(topology.nodes.size()) {
  for (const std::vector<NodeId>& group : group_twins(topology, distinct_nodes)) {
    for (const NodeId node : group) vertex_of_node_[node] = static_cast<VertexId>(vertices_.size());
    const NodeSpec& spec = topology.nodes[group.front()];
    vertices_.push_back(
        {group.front(), static_cast<std::uint32_t>(group.size()), spec.kind, spec.forwards, spec.latency});
    vertex_names_.push_back(group_name(topology, group));
  }
  add_links();
}

void Graph::add_links() {
  // A link is listed under its lower end only. That is seldom a switch, so the lists are short.
  std::vector<std::vector<LinkId>> upward_links(vertices_.size());
  for (const LinkSpec& spec : topology_.links) {
    const Bandwidth total = spec.bandwidth * spec.count;
    ensure(total.value > 0, "every link has bandwidth");
    const VertexId a = vertex_of(spec.a);
    const VertexId b = vertex_of(spec.b);
    const auto [low, high] = std::minmax(a, b);

    const auto unused = static_cast<LinkId>(links_.size());
    LinkId upward = unused;
    std::optional<LinkId> unlike;
    for (const LinkId other : upward_links[low]) {
      if (links_[other].to != high) continue;
      if (links_[other].tier == spec.tier && links_[other].latency == spec.latency) {
        upward = other;
      } else {
        unlike = other;
      }
    }
    if (upward == unused) {
      links_.push_back({low, high, spec.tier, spec.latency});
      links_.push_back({high, low, spec.tier, spec.latency});
      cables_.emplace_back();
      upward_links[low].push_back(upward);
    }
    if (unlike) cables_[*unlike / 2].shares_ends = cables_[upward / 2].shares_ends = true;

    cables_[upward / 2].specs.push_back(specs_.size());
    specs_.push_back({a == low ? upward : opposite(upward), total});
    for (const LinkId link : {upward, opposite(upward)})
      links_[link].capacity = links_[link].healthy += total;
  }
}

VertexId Graph::own_vertex_of(NodeId node) const {
  const VertexId vertex = vertex_of(node);
  ensure(vertices_[vertex].twins == 1, "a switch at an end of traffic or of a fault is a distinct node");
  return vertex;
}

void Graph::set_bandwidth(std::size_t spec, Bandwidth total) {
  const LinkId link = link_of(spec);
  ensure(total.value > 0, "a degraded link keeps some bandwidth");
  ensure(vertices_[links_[link].from].twins == 1 && vertices_[links_[link].to].twins == 1,
         "a switch at an end of a fault is a distinct node");
  specs_[spec].total = total;
  // Summed afresh, so that a repaired link has exactly its healthy capacity.
  Bandwidth capacity;
  for (const std::size_t part : cables_[link / 2].specs) capacity += specs_[part].total;
  links_[link].capacity = links_[opposite(link)].capacity = capacity;
}

std::string Graph::name(LinkId link) const {
  std::string name = vertex_names_[links_[link].from] + " > " + vertex_names_[links_[link].to];
  const Cable& cable = cables_[link / 2];
  if (cable.shares_ends) name += " (" + topology_.links[cable.specs.front()].group + ")";
  return name;
}

}  // namespace racksim
