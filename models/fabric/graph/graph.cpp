#include "models/fabric/graph/graph.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "models/fabric/graph/twins.hpp"
#include "sim/core/error.hpp"
#include "sim/core/mapped.hpp"

namespace racksim {

Graph::Graph(const Topology& topology, std::span<const NodeId> distinct_nodes)
    : topology_{topology}, vertex_of_node_(topology.nodes.size()) {
  for (const std::vector<NodeId>& group : group_twins(topology, distinct_nodes)) {
    for (const NodeId node : group) vertex_of_node_[node] = static_cast<VertexId>(vertices_.size());
    const NodeSpec& spec = topology.nodes[group.front()];
    vertices_.push_back({group.front(), static_cast<std::uint32_t>(group.size()), spec.kind, spec.forwards,
                         spec.latency, spec.shared_input});
    vertex_names_.push_back(group_name(topology, group));
  }
  add_links();
  add_memories();
}

void Graph::add_memories() {
  std::vector<Bandwidth> both_ways(vertices_.size());
  for (const Link& link : links_) both_ways[link.from] += link.healthy * 2;
  for (VertexId vertex = 0; vertex < vertices_.size(); ++vertex) {
    const std::optional<MemorySpec>& memory = topology_.nodes[vertices_[vertex].node].memory;
    if (!memory || !memory->bandwidth || *memory->bandwidth >= both_ways[vertex]) continue;
    vertices_[vertex].memory = static_cast<LinkId>(links_.size());
    links_.push_back({.from = vertex,
                      .to = vertex,
                      .tier = Tier::memory,
                      .healthy = *memory->bandwidth,
                      .capacity = *memory->bandwidth,
                      .count = 1});
  }
}

void Graph::add_links() {
  // A link is listed under its lower end only. That is seldom a switch, so the lists are short.
  std::vector<std::vector<LinkId>> upward_links(vertices_.size());
  std::vector<LinkId> beside;
  for (const LinkSpec& spec : topology_.links) {
    ensure(spec.bandwidth.value > 0 && spec.count > 0, "every link has bandwidth");
    std::vector<LinkId>& listed = upward_links[std::min(vertex_of(spec.a), vertex_of(spec.b))];
    const VertexId high = std::max(vertex_of(spec.a), vertex_of(spec.b));
    beside.clear();
    std::ranges::copy_if(listed, std::back_inserter(beside),
                         [&](LinkId link) { return links_[link].to == high; });

    const auto first_new = static_cast<LinkId>(links_.size());
    if (spec.hashed) {
      add_hashed(spec, beside);
    } else {
      add_striped(spec, beside);
    }
    if (first_new < links_.size()) listed.push_back(first_new);
  }
}

LinkId Graph::add_cable(const LinkSpec& spec) {
  const VertexId low = std::min(vertex_of(spec.a), vertex_of(spec.b));
  const VertexId high = std::max(vertex_of(spec.a), vertex_of(spec.b));
  Link link{.from = low,
            .to = high,
            .tier = spec.tier,
            .latency = spec.latency,
            .protocol = spec.protocol,
            .hashed = spec.hashed};
  links_.push_back(link);
  std::swap(link.from, link.to);
  links_.push_back(link);
  cables_.emplace_back();
  return static_cast<LinkId>(links_.size() - 2);
}

void Graph::add_striped(const LinkSpec& spec, std::span<const LinkId> beside) {
  const auto like = std::ranges::find_if(beside, [&](LinkId id) {
    const Link& link = links_[id];
    return !link.hashed && link.tier == spec.tier && link.latency == spec.latency &&
           link.protocol == spec.protocol;
  });
  const LinkId upward = like == beside.end() ? add_cable(spec) : *like;
  for (const LinkId other : beside) {
    if (other != upward && !links_[other].hashed)
      cables_[other / 2].shares_ends = cables_[upward / 2].shares_ends = true;
  }
  const Bandwidth total = spec.bandwidth * spec.count;
  cables_[upward / 2].specs.push_back(specs_.size());
  specs_.push_back({upward, total});
  for (const LinkId link : {upward, opposite(upward)}) {
    links_[link].capacity = links_[link].healthy += total;
    links_[link].count += spec.count;
  }
}

void Graph::add_hashed(const LinkSpec& spec, std::span<const LinkId> beside) {
  any_hashed_ = true;
  std::uint32_t earlier = 0;
  for (const LinkId other : beside) {
    earlier += links_[other].choices;
    if (earlier == 1 && links_[other].hashed) cables_[other / 2].number = 0;
  }
  const auto first = static_cast<LinkId>(links_.size());
  const auto count = static_cast<std::uint32_t>(spec.count);
  for (std::uint32_t choice = 0; choice < count; ++choice) {
    const LinkId upward = add_cable(spec);
    if (count > 1 || !beside.empty()) cables_.back().number = earlier + choice;
    for (const LinkId link : {upward, opposite(upward)}) {
      links_[link].capacity = links_[link].healthy = spec.bandwidth;
      links_[link].count = 1;
    }
  }
  links_[first].choices = links_[opposite(first)].choices = count;
  specs_.push_back({first, spec.bandwidth * spec.count});
}

std::vector<double> Graph::capacities() const {
  return mapped(links_, [](const Link& link) { return link.capacity.value; });
}

std::vector<LinkId> Graph::links_of(std::size_t spec) const {
  const LinkId first = specs_.at(spec).link;
  std::vector<LinkId> links(std::size_t{2} * std::max(links_[first].choices, 1U));
  std::iota(links.begin(), links.end(), first);
  return links;
}

VertexId Graph::own_vertex_of(NodeId node) const {
  const VertexId vertex = vertex_of(node);
  ensure(vertices_[vertex].twins == 1, "a switch at an end of traffic or of a fault is a distinct node");
  return vertex;
}

void Graph::set_bandwidth(std::size_t spec, Bandwidth total, std::span<const double> shares) {
  const LinkId link = specs_.at(spec).link;
  // A lost accelerator or host takes its links to all of a set of twins with it.
  const bool all_or_none =
      total.value == 0 || total == topology_.links[spec].bandwidth * topology_.links[spec].count;
  ensure(all_or_none || (vertices_[links_[link].from].twins == 1 && vertices_[links_[link].to].twins == 1),
         "a switch at an end of a fault is a distinct node");
  ++changes_;
  specs_[spec].total = total;
  if (links_[link].hashed) {
    const double share = total / (links_[link].healthy * links_[link].choices);
    for (const LinkId each : links_of(spec)) {
      set_capacity(each, shares.empty() ? links_[each].healthy * share : total * shares[(each - link) / 2]);
    }
    return;
  }
  // Summed afresh, so that a repaired link has exactly its healthy capacity.
  Bandwidth capacity;
  for (const std::size_t part : cables_[link / 2].specs) capacity += specs_[part].total;
  for (const LinkId each : {link, opposite(link)}) set_capacity(each, capacity);
}

void Graph::set_capacity(LinkId link, Bandwidth capacity) {
  if (links_[link].down()) --down_;
  links_[link].capacity = capacity;
  if (links_[link].down()) ++down_;
}

bool Graph::passable(LinkId link) const {
  for (std::uint32_t choice = 0; choice < std::max(links_[link].choices, 1U); ++choice) {
    if (!links_[sibling(link, choice)].down()) return true;
  }
  return false;
}

std::string Graph::name(LinkId link) const {
  if (links_[link].is_memory()) return vertex_names_[links_[link].from] + " memory";
  std::string name = vertex_names_[links_[link].from] + " > " + vertex_names_[links_[link].to];
  const Cable& cable = cables_[link / 2];
  if (cable.shares_ends) name += " (" + topology_.links[cable.specs.front()].group + ")";
  if (cable.number) name += " #" + std::to_string(*cable.number);
  return name;
}

}  // namespace racksim
