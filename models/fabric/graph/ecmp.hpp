// Hashed equal-cost routing. Where a flow's next links are hashed it takes just one, each as likely as
// another whatever its capacity or load. The choice depends only on the seed, the flow and the vertex.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/graph/graph.hpp"
#include "models/fabric/graph/path_search.hpp"

namespace racksim {

/// Tells apart the flows between one pair of nodes.
struct FlowKey {
  std::uint64_t value = 0;
  /// A flow that is tied to an adapter takes the link of that number at both of its ends.
  std::optional<std::uint32_t> adapter;

  static FlowKey of_transfer(std::uint64_t sequence) { return {3 * sequence}; }
  static FlowKey of_path(ClassId traffic_class) { return {3 * std::uint64_t{traffic_class} + 1}; }
  static FlowKey of_leg(std::uint32_t number) { return {3 * std::uint64_t{number} + 2, number}; }
};

/// `paths` are all the shortest between two vertices, as `PathSearch` gives them.
class Ecmp {
 public:
  Ecmp(const Graph& graph, std::uint64_t seed);

  [[nodiscard]] bool applies_to(std::span<const Hop> paths) const;
  /// The physical links by which the paths leave their source.
  [[nodiscard]] std::uint32_t adapters(std::span<const Hop> paths) const;
  /// Puts every physical link in the place of the one that stands for a hashed bundle.
  void unbundle(std::vector<Hop>& paths) const;
  /// Fills `taken` with the hops that the flow uses. With `only_up`, it chooses among the links that are up.
  void choose(std::span<const Hop> paths, FlowKey key, std::vector<Hop>& taken, bool only_up = false);

 private:
  struct Junction {
    std::uint64_t reached_by = 0;  ///< The flow that the rest belongs to.
    std::uint32_t choices = 0;     ///< Hashed links that lead on.
    std::uint32_t passed = 0;      ///< Those of them already looked at.
  };

  void take_step(std::span<const Hop> step, std::uint64_t flow, std::optional<std::uint32_t> adapter,
                 std::vector<Hop>& taken);
  /// How many of the parallel hashed links a flow may take, and the one of that number among them.
  [[nodiscard]] std::uint32_t choices_of(LinkId first) const;
  [[nodiscard]] LinkId chosen(LinkId first, std::uint32_t choice) const;

  const Graph& graph_;
  std::uint64_t seed_;
  std::vector<Junction> junctions_;
  std::uint64_t flows_ = 0;
  bool only_up_ = false;  ///< For the flow in hand.
};

}  // namespace racksim
