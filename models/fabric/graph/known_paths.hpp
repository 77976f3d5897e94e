// Shortest paths without a search for every pair. Beyond its first and last hops, a path depends only on
// which forwarding vertices its ends are joined to. So one search serves all the accelerators of two racks.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/fabric/graph/graph.hpp"
#include "models/fabric/graph/path_search.hpp"

namespace racksim {

class KnownPaths {
 public:
  explicit KnownPaths(const Graph& graph, bool only_up = false) : graph_{graph}, search_{graph, only_up} {}

  /// As in `PathSearch`.
  bool shortest_paths(VertexId from, VertexId to, TierSet tiers, std::vector<Hop>& hops);
  std::optional<VertexId> nearest(NodeKind kind, VertexId from) { return search_.nearest(kind, from); }

 private:
  /// A vertex as an end of paths.
  struct End {
    std::vector<LinkId> onward;    ///< To vertices that forward.
    std::vector<LinkId> terminal;  ///< To the others.
    std::uint32_t likeness = 0;    ///< Equal where `onward` leads to the same vertices.
  };
  struct InTiers {
    std::vector<std::optional<End>> ends;
    std::map<std::vector<VertexId>, std::uint32_t> likenesses;
    /// By the ends' likenesses. First and last hops hold a place in the end's `onward`, not a link.
    std::unordered_map<std::uint64_t, std::vector<Hop>> paths;
  };

  const End& end_at(VertexId vertex, TierSet tiers);
  std::vector<Hop> search(VertexId from, VertexId to, TierSet tiers);

  const Graph& graph_;
  PathSearch search_;
  std::array<InTiers, TierSet::all().index() + 1> in_tiers_;
};

}  // namespace racksim
