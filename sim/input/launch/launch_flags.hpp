// An engine's launch flags as the keys of a deployment.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/yaml/node.hpp"

namespace racksim {

/// What some flags' meanings depend on.
struct LaunchSetting {
  std::string engine;
  std::int64_t data = 1;
  bool routes_tokens = false;  ///< Each device has whole experts, and there are several data ranks.
  std::int64_t experts = 0;
  bool recurrent = false;
  std::int64_t longest_prompt = 1;
  bool pooled = false;
  bool speculates = false;
  bool knows_trtllm_backend = false;  ///< The engine's entry has figures for that `moe_backend`.
};

/// Sets the keys in `deployment`, which already has its layout and any stated limits. The flags in `text` are
/// separated by spaces, as `name` or `name=value`, with or without their dashes. Returns those that no key
/// stands for.
std::vector<std::string> apply_launch_flags(std::string_view text, const LaunchSetting& setting,
                                            const Origin& origin, Node& deployment);

}  // namespace racksim
