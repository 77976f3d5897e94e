#include "models/neural/layers.hpp"

#include <set>

namespace racksim {

std::vector<LayerGroup> layer_groups(const LlmShape& shape) {
  const std::int64_t first_routed = shape.layers - shape.expert_layers();
  const std::int64_t first_window = shape.layers - shape.window_layers;
  std::vector<LayerGroup> groups;
  std::int64_t depth = 0;
  for (const std::int64_t end : std::set{first_routed, first_window, shape.layers}) {
    if (end == depth) continue;
    groups.push_back({end - depth,
                      shape.latent_attention() ? Mixer::latent_attention : Mixer::grouped_query_attention,
                      depth < first_routed ? FeedForward::dense : FeedForward::routed_experts,
                      depth < first_window ? CacheRule::whole_context : CacheRule::sliding_window});
    depth = end;
  }
  return groups;
}

}  // namespace racksim
