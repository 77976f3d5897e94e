// Fewest-hop searches that pass only through vertices that forward. A search grows from both ends and stops
// where they meet, so it costs what lies near the ends and not the size of the system.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <vector>

#include "models/fabric/graph/graph.hpp"

namespace racksim {

class TierSet {
 public:
  constexpr TierSet() = default;
  constexpr TierSet(std::initializer_list<Tier> tiers) {
    for (const Tier tier : tiers) bits_ |= bit(tier);
  }
  static constexpr TierSet all() { return {Tier::scale_up, Tier::scale_out, Tier::host, Tier::memory}; }

  [[nodiscard]] constexpr bool contains(Tier tier) const { return (bits_ & bit(tier)) != 0; }
  [[nodiscard]] constexpr unsigned index() const { return bits_; }

 private:
  static constexpr unsigned bit(Tier tier) { return 1U << static_cast<unsigned>(tier); }
  unsigned bits_ = 0;
};

struct Hop {
  LinkId link = 0;
  std::uint32_t depth = 0;  ///< Hops from the source to the link's start.
};

class PathSearch {
 public:
  /// With `only_up`, it leaves out the links that are down as it is made.
  explicit PathSearch(const Graph& graph, bool only_up = false);
  PathSearch(const PathSearch&) = delete;
  PathSearch& operator=(const PathSearch&) = delete;
  ~PathSearch();

  /// Fills `hops` with the links of all the shortest paths between two different vertices, in order of depth.
  /// The first of parallel hashed links stands for them all. False if there is no path.
  bool shortest_paths(VertexId from, VertexId to, TierSet tiers, std::vector<Hop>& hops);

  /// Those that a search would follow.
  [[nodiscard]] std::vector<LinkId> links_from(VertexId vertex, TierSet tiers) const;

  /// The lowest-numbered of the nearest of that kind.
  std::optional<VertexId> nearest(NodeKind kind, VertexId from);

 private:
  struct Sweeps;
  const Graph& graph_;
  std::unique_ptr<Sweeps> sweeps_;
};

}  // namespace racksim
