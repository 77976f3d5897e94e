// What the faults under way have done to links and nodes. Where several overlap their factors multiply, and
// the lowest of their bandwidths stands in for the healthy one.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "models/faults/fault_effect.hpp"

namespace racksim {

struct LinkRate;

struct LinkChange {
  LinkSpan span;
  double factor = 1;  ///< Zero for links that are down.
  std::optional<Bandwidth> bandwidth;
};

std::vector<NodeId> switches_and_pools(std::vector<NodeId> nodes, const Topology& topology);

/// All the links of these nodes, each once, with the factor.
std::vector<LinkChange> changes_around(const Topology& topology, std::span<const NodeId> nodes,
                                       double factor);

class Damage {
 public:
  /// `parts` must outlive this.
  explicit Damage(const FaultParts& parts) : parts_{&parts} {}

  void change_links(const Occurrence& by, std::span<const LinkChange> changes);
  /// Those that the occurrence names, and all the links of its nodes.
  void take_down_links(const Occurrence& by);
  /// Of an accelerator or a host.
  void slow_node(const Occurrence& by, NodeId node, double factor);
  /// Takes back all that the occurrence has done.
  void undo(const Occurrence& by);
  /// An id that no occurrence has, for a part of one that is undone by itself.
  std::uint32_t new_part() { return --last_part_; }

  /// Whether the occurrence holds any link down to the end.
  [[nodiscard]] bool cuts_for_good(const Occurrence& by) const;

 private:
  struct Applied {
    LinkChange change;
    Instant until;
  };

  void update_links(const std::set<std::size_t>& links) const;
  [[nodiscard]] LinkRate rate_of(std::size_t link) const;
  void update_node(NodeId node);

  const FaultParts* parts_;
  std::uint32_t last_part_ = UINT32_MAX;
  /// By link or node, then by occurrence.
  std::map<std::size_t, std::multimap<std::uint32_t, Applied>> links_;
  std::map<NodeId, std::multimap<std::uint32_t, double>> nodes_;
};

}  // namespace racksim
