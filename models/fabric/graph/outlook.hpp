// When two nodes will next have a path, if the links that are down come back as planned and no others fail.
#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim {

class Outlook {
 public:
  explicit Outlook(const Topology& topology) : topology_{topology} {}

  /// When the first of the parallel links of `Topology::links[link]` is up again; the start if one is up now.
  void set_back_at(std::size_t link, Instant at);
  /// Over all paths, the earliest return of a path's last link. It may be never.
  [[nodiscard]] Instant joined_at(NodeId from, NodeId to) const;

 private:
  [[nodiscard]] std::vector<Instant> search_from(NodeId from) const;

  const Topology& topology_;
  std::map<std::size_t, Instant> back_at_;
  mutable std::vector<std::vector<std::size_t>> links_of_node_;  ///< Made when it is first needed.
  mutable std::map<NodeId, std::vector<Instant>> known_;         ///< By source, then target.
};

}  // namespace racksim
