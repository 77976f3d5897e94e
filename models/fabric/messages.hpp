// Messages: latency plus bytes over the share that a new flow would get now. They slow nothing else, and what
// starts or ends while one is on its way does not change its time.
#pragma once

#include <vector>

#include "models/fabric/contention.hpp"
#include "models/fabric/demands.hpp"
#include "models/fabric/shared_links.hpp"

namespace racksim {

class Messages {
 public:
  Messages(SharedLinks& links, const Demands& demands) : links_{links}, demands_{demands} {}

  PathId path(NodeId from, NodeId to);
  FabricTime send(PathId path, Bytes bytes);

  /// Called before the link's capacity changes.
  void book(LinkId link);
  void add_unbooked(LinkMeter& meter) const;

 private:
  Bandwidth share_of(const Term& stripe);

  SharedLinks& links_;
  const Demands& demands_;
  std::vector<Bytes> unbooked_;  ///< By route; a path's id is its route's.
  Contention contention_;
};

}  // namespace racksim
