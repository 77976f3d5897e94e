// The routes of a convoy, where they let it move as one: it has its links to itself, and every transfer is
// held back by its own first link, all at the same rate. No backlog then forms, and the solver has nothing to
// decide.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/sharing/shared_links.hpp"

namespace racksim {

struct ConvoyRoute {
  std::vector<Term> terms;  ///< Each link, with its bytes for each byte of one transfer.
  std::vector<Term>
      waiting;             ///< Where transfers take turns, with the sum of their packets' waits in a second.
  Bandwidth rate;          ///< Of each transfer.
  Bandwidth healthy_rate;  ///< Of one alone.
  Duration latency;
  Framing framing;
  Bytes least_bytes;  ///< A smaller transfer could run ahead into a buffer, or count as small.

  /// Nothing if they cannot move as one. `has_others` tells where standing demands or messages may come.
  static std::optional<ConvoyRoute> of(SharedLinks& links, const Convoy& convoy,
                                       const std::function<bool(LinkId)>& has_others);
};

}  // namespace racksim
