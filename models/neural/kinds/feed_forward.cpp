// Dense blocks, and shared, routed and latent experts. Latent ones are after transformers' NemotronHMoE: the
// router and the shared experts see the whole width, and every tensor rank has the projections.
#include "models/neural/kinds/kinds.hpp"

namespace racksim::kinds {

void add(const FeedForward& block, const LlmShard& shard, LayerWork& work) {
  const LlmShape& shape = shard.shape;
  const double hidden = real(shape.hidden);
  const double ups = block.gated ? 2 : 1;
  const auto add_block = [&](std::int64_t whole_width, Part up, Part down) {
    if (whole_width == 0) return;
    const double width = real(whole_width) / real(shard.tensor);
    const bool beside_experts = up == Part::shared_experts;
    work.projections.push_back({up, {ups * width, hidden}, block.bias, 1, beside_experts});
    work.projections.push_back({down, {hidden, width}, block.bias, 1, beside_experts});
    ++work.small_kernels;
    work.moved_per_token += (ups + 1) * width;
  };
  add_block(block.dense, Part::ffn, Part::ffn_down);
  add_block(block.shared, Part::shared_experts, Part::shared_down);
  if (block.expert == 0) return;

  work.projections.push_back({Part::unquantised, {real(shape.experts), hidden}, block.router_bias});
  ++work.small_kernels;  // The router's top-k.
  const double routed = routed_width(shape);
  if (shape.expert_latent > 0) {
    work.projections.push_back({Part::expert_latent, {routed, hidden}});
    work.projections.push_back({Part::expert_latent, {hidden, routed}});
  }
  const double width = real(block.expert * shard.expert) / real(shard.data * shard.tensor);
  work.expert_matrices = {{Part::experts, {ups * width, routed}, block.bias},
                          {Part::experts, {routed, width}, block.bias}};
}

}  // namespace racksim::kinds
