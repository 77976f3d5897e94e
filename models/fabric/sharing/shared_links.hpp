// What transfers, standing demands and messages have in common. Link i is the solver's constraint i.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "models/fabric/fabric.hpp"
#include "models/fabric/graph/graph.hpp"
#include "models/fabric/graph/outlook.hpp"
#include "models/fabric/graph/routes.hpp"
#include "models/fabric/graph/wires.hpp"
#include "models/fabric/sharing/class_share.hpp"
#include "models/fabric/sharing/link_meter.hpp"

namespace racksim {

/// The owner of a standing demand's variable. That of transfers is owned by their bundle's id.
inline constexpr std::uint32_t standing_owner = UINT32_MAX;

/// Of the transfers that are moving on a link and will end: what they have left for it, and their rate there.
struct TransferBacklog {
  Bytes bytes;
  Bandwidth rate;
};

struct SharedLinks {
  SharedLinks(const Topology& topology, EventQueue& queue, const FabricOptions& options,
              std::function<void()> on_settle)
      : events{queue},
        classes{topology.classes},
        usable{within_credits(topology)},
        graph{usable ? *usable : topology, options.distinct_nodes},
        wires{topology, graph},
        router{graph, options.seed},
        outlook{topology},
        solver{topology.classes, graph.capacities()},
        meter{graph, wires},
        settle{std::move(on_settle)} {}

  /// Rates will be shared out anew at the end of this tick.
  void request_settle() {
    if (!settle.pending()) events.schedule(settle, events.now(), Phase::settle);
  }

  [[nodiscard]] bool is_lower(ClassId one, ClassId than) const {
    return classes[one].priority < classes[than].priority;
  }

  EventQueue& events;
  std::span<const TrafficClass> classes;
  std::optional<Topology> usable;  ///< If credits slow any link.
  Graph graph;
  Wires wires;
  RouteFinder router;
  Outlook outlook;
  ClassShare solver;
  LinkMeter meter;
  Timer settle;
};

/// To the nearest tick, except that moving anything takes at least one.
inline Duration time_to_move(Bytes bytes, Bandwidth rate) {
  const double seconds = bytes / rate;
  return seconds > 0 ? std::max(Duration::from_seconds(seconds), Duration::from_ticks(1)) : Duration{};
}

}  // namespace racksim
