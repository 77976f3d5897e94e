// A topology as traffic sees it: vertices and directed links, with their capacities now and when healthy.
// Twin switches are one vertex, and parallel links of one tier and latency are one link.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim {

using VertexId = std::uint32_t;
using LinkId = std::uint32_t;

struct Vertex {
  NodeId node = 0;          ///< The first of those that it stands for.
  std::uint32_t twins = 1;  ///< How many it stands for.
  NodeKind kind = NodeKind::network_switch;
  bool forwards = true;
  Duration latency;
};

struct Link {
  VertexId from = 0;
  VertexId to = 0;
  Tier tier = Tier::scale_up;
  Duration latency;
  Bandwidth healthy;
  Bandwidth capacity;
};

constexpr LinkId opposite(LinkId link) { return link ^ 1U; }

class Graph {
 public:
  Graph(const Topology& topology, std::span<const NodeId> distinct_nodes);

  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] const std::vector<Link>& links() const { return links_; }
  [[nodiscard]] VertexId vertex_of(NodeId node) const { return vertex_of_node_.at(node); }
  /// For an end of traffic or of a fault, which must not have been merged with a twin.
  [[nodiscard]] VertexId own_vertex_of(NodeId node) const;

  /// The direction from `a` to `b` of the link that holds `Topology::links[spec]`.
  [[nodiscard]] LinkId link_of(std::size_t spec) const { return specs_.at(spec).link; }
  /// Changes both directions.
  void set_bandwidth(std::size_t spec, Bandwidth total);

  /// Such as `gpu3 > switch1..11`, followed by its group where unlike links join the same pair.
  [[nodiscard]] std::string name(LinkId link) const;

 private:
  struct Spec {
    LinkId link = 0;
    Bandwidth total;
  };
  /// What a link and its opposite have in common.
  struct Cable {
    std::vector<std::size_t> specs;
    bool shares_ends = false;
  };

  void add_links();

  const Topology& topology_;
  std::vector<Vertex> vertices_;
  std::vector<std::string> vertex_names_;
  std::vector<VertexId> vertex_of_node_;
  std::vector<Link> links_;
  std::vector<Cable> cables_;  ///< Links 2i and 2i + 1 are the directions of cable i.
  std::vector<Spec> specs_;
};

}  // namespace racksim
