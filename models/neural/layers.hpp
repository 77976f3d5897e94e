// A decoder as groups of like layers: what mixes its tokens, what follows that, and what it caches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/neural/llm.hpp"

namespace racksim {

enum class FeedForward : std::uint8_t { dense, routed_experts };
enum class CacheRule : std::uint8_t { whole_context, sliding_window };

struct LayerGroup {
  std::int64_t count = 0;
  Mixer mixer = Mixer::grouped_query_attention;
  FeedForward feed_forward = FeedForward::dense;
  CacheRule cache = CacheRule::whole_context;

  friend bool operator==(const LayerGroup&, const LayerGroup&) = default;
};

/// In order of depth, and none empty. A shape does not say which layers have its window, so they come last.
std::vector<LayerGroup> layer_groups(const LlmShape& shape);

/// Of the layers numbered `first` up to `last`, those with that mixer, feed-forward block or cache rule.
template <class Kind>
std::int64_t count_layers(const std::vector<LayerGroup>& groups, Kind LayerGroup::* part, Kind kind,
                          std::int64_t first = 0, std::int64_t last = INT64_MAX) {
  std::int64_t count = 0;
  std::int64_t depth = 0;
  for (const LayerGroup& group : groups) {
    if (group.*part == kind)
      count += std::clamp(depth + group.count, first, last) - std::clamp(depth, first, last);
    depth += group.count;
  }
  return count;
}

}  // namespace racksim
