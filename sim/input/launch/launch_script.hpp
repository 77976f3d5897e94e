// The shell script that starts a deployment's servers, which `racksim import` reads back to that deployment.
// Flags say all that they can, and notes the rest.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/input/catalog/catalog.hpp"
#include "sim/input/scenario.hpp"

namespace racksim::launch {

/// `deployment` indexes `Scenario::deployments`: a whole deployment, or either of its pools. Nothing unless
/// it is an LLM on an engine that has a command.
std::optional<std::string> launch_script(const Scenario& scenario, std::size_t deployment,
                                         const Catalog& catalog);

/// Why the real engine cannot run that layout; nothing if it can, or has no command. A shard with
/// `loaded_mtp_layers` speculates. `exchange` names the library, and is empty for the engine's default.
std::optional<std::string> why_not_launchable(std::string_view engine, const LlmShard& shard,
                                              bool two_batch_overlap, std::string_view exchange = {});

}  // namespace racksim::launch
