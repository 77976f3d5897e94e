// Runs one group of an LLM's lanes, with the real scheduler and step costs, behind a queue that never
// empties. The work that it does is bounded, whatever the lengths.
//
// Answers of much the same length start and end in waves that last, and in which few steps carry a prompt, so
// such a run starts empty, as an overloaded replica does. Other answers drift apart over many batches; to
// skip that, the run starts with a batch of answers under way.
//
// It leaves out the host's cores, the hand-off between pools, cached prefixes, heat and other traffic.
#pragma once

#include <optional>
#include <vector>

#include "sim/run/rough_capacity/request_deck.hpp"

namespace racksim {

struct SaturationOptions {
  double effort = 1;        ///< A share of the usual work.
  double cached_share = 0;  ///< Of each prompt.
};

/// Requests a second on `devices`, which are one of `lockstep_groups`. All of the deck's requests must fit
/// the pool. Nothing if its steps are too long for the clock.
std::optional<double> saturated_rate(const Topology& topology, const ScaleUpWiring& wiring,
                                     const DeploymentSpec& spec, const std::vector<NodeId>& devices,
                                     const RequestDeck& deck, const SaturationOptions& options);

}  // namespace racksim
