// The kinds of fault: their keys and their reading. Each is declared below and listed in kinds.cpp, and has
// its effect in models/faults. `at`, `for`, `mtbf` and `repair` are read for it.
#pragma once

#include <initializer_list>
#include <vector>

#include "models/faults/effects.hpp"
#include "sim/input/values/context.hpp"
#include "sim/input/values/node_names.hpp"

namespace racksim {

/// One fault's map, and what it may name.
struct FaultReader {
  MapReader map;
  const Topology* topology = nullptr;
  const NodeNames* names = nullptr;
  Context* context = nullptr;

  /// The nodes of the key `node`, each once, in the order written. An error if one is not of `kinds`, where
  /// any are given.
  std::vector<NodeId> nodes(std::initializer_list<NodeKind> kinds = {});
  /// The links of the keys `between` and `links`.
  std::vector<LinkSpan> links();
};

Parameter fault_node_key();
Parameter fault_between_key();
Parameter fault_links_key();

struct FaultKind {
  Section section;
  /// Sets the fault's `nodes` or `links`, and `make_effect`. Its name and times are already set.
  void (*read)(FaultReader& reader, FaultSpec& fault) = nullptr;
  FaultNature nature = FaultNature::events;
};

const std::vector<FaultKind>& fault_kinds();

FaultKind link_degrade_fault();
FaultKind link_down_fault();
FaultKind link_flap_fault();
FaultKind node_down_fault();
FaultKind drain_fault();
FaultKind ecc_errors_fault();
FaultKind host_jitter_fault();
FaultKind straggler_fault();
FaultKind cooling_loss_fault();
FaultKind power_cap_fault();

}  // namespace racksim
