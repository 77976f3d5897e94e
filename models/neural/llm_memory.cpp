#include "models/neural/llm_memory.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

/// The last stage also has the MTP layers that are loaded.
double layers_in_stage(const LlmShard& shard, const LayerGroup& group, std::int64_t stage) {
  const std::int64_t layers = shard.shape.layers;
  const auto start_of = [&](std::int64_t each) {
    const std::int64_t depth = each * (layers / shard.pipeline) + std::min(each, layers % shard.pipeline);
    return std::ranges::lower_bound(group.depths,
                                    depth + (each == shard.pipeline ? shard.loaded_mtp_layers : 0));
  };
  return real(start_of(stage + 1) - start_of(stage));
}

double padded_expert_elements(const std::vector<Projection>& matrices) {
  const auto rounded = [](double size, double multiple) { return std::ceil(size / multiple) * multiple; };
  const Matrix& down = matrices.back().matrix;
  const double blocks = 1 + matrices.front().matrix.outputs / down.inputs;
  return blocks * (rounded(down.outputs, 256) * rounded(down.inputs, 128) - down.elements());
}

WeightsHeld layer_weights(const LlmShard& shard, const Layer& layer) {
  const LayerWork work = work_of(shard, layer);
  const double wide = element_bytes(shard.wide());
  WeightsHeld held{.parameters = work.small_parameters,
                   .read_in_a_step = Bytes{work.small_parameters * wide}};
  const auto hold = [&](const Projection& projection, double copies) {
    const double weights = projection.copies * projection.matrix.elements();
    const double biases = projection.parameters() - weights;
    held.parameters += copies * projection.parameters();
    held.read_in_a_step +=
        Bytes{copies * (weights * shard.format_of(projection.part, layer.stored).bytes() + biases * wide)};
  };
  for (const Projection& projection : work.projections) hold(projection, 1);
  const double experts = real(shard.local_experts());
  const Bytes always_read = held.read_in_a_step;
  for (const Projection& projection : work.expert_matrices) hold(projection, experts);
  held.routed_experts = held.read_in_a_step - always_read;
  const WeightFormat routed = shard.format_of(Part::experts, layer.stored);
  if (!work.expert_matrices.empty() && routed.precision == Precision::mxfp4)
    held.padding = Bytes{experts * padded_expert_elements(work.expert_matrices) * routed.bytes()};
  held.parameters += work.table_parameters;
  held.bytes = held.read_in_a_step;
  if (!shard.shape.lookups_in_host)
    held.bytes += Bytes{work.table_parameters * shard.format_of(Part::embeddings, layer.stored).bytes()};
  return held;
}

void add_model_ends(const LlmShard& shard, WeightsHeld& first, WeightsHeld& last) {
  const LlmShape& shape = shard.shape;
  const double wide = element_bytes(shard.wide());
  const double vocabulary = vocabulary_matrix(shard).elements();
  const Bytes output{vocabulary * shard.format_of(Part::head, shape.stored_parts).bytes() +
                     real(shape.hidden) * wide};
  last.parameters += vocabulary + real(shape.hidden);
  last.bytes += output;
  last.read_in_a_step += output;
  first.bytes += Bytes{shape.vision_parameters / real(shard.tensor) * wide};
  if (shape.tied_embeddings && shard.pipeline == 1) return;
  first.parameters += vocabulary;
  first.bytes += Bytes{vocabulary * shard.format_of(Part::embeddings, shape.stored_parts).bytes()};
}

}  // namespace

WeightsHeld weights_held(const LlmShard& shard) {
  std::vector<WeightsHeld> stages(static_cast<std::size_t>(shard.pipeline));
  for (const LayerGroup& group : shard.shape.groups) {
    const WeightsHeld each = layer_weights(shard, group.layer);
    std::int64_t stage = 0;
    for (WeightsHeld& held : stages) {
      const double layers = layers_in_stage(shard, group, stage++);
      held = {held.parameters + each.parameters * layers, held.bytes + each.bytes * layers,
              held.read_in_a_step + each.read_in_a_step * layers, held.padding + each.padding * layers,
              held.routed_experts + each.routed_experts * layers};
    }
  }
  add_model_ends(shard, stages.front(), stages.back());
  return std::ranges::max(stages, {}, &WeightsHeld::bytes);
}

Bytes host_table_bytes(const LlmShard& shard) {
  Bytes tables;
  if (!shard.shape.lookups_in_host) return tables;
  for (const auto& [layer, depths] : shard.shape.groups) {
    tables += Bytes{real(std::ssize(depths)) * real(layer.lookup.rows) * real(layer.lookup.width) *
                    shard.format_of(Part::embeddings, layer.stored).bytes()};
  }
  return tables;
}

CacheSize cache_size(const LlmShard& shard) {
  std::vector<CacheSize> stages(static_cast<std::size_t>(shard.pipeline));
  for (const LayerGroup& group : shard.shape.groups) {
    const CacheSize each = work_of(shard, group.layer).cache;
    std::int64_t stage = 0;
    for (CacheSize& size : stages) size += each * layers_in_stage(shard, group, stage++);
  }
  const auto most = [&](Bytes CacheSize::* part) { return std::ranges::max(stages, {}, part).*part; };
  return {most(&CacheSize::per_token), most(&CacheSize::per_window_token), most(&CacheSize::per_sequence)};
}

Bytes peak_activations(const LlmShard& shard, std::int64_t tokens) {
  // The residual, its normed copy and the sublayer's result.
  constexpr double streams_alive = 3;
  // vLLM sends more tokens than this through its experts in turns.
  constexpr double most_routed = 16'384;
  const LlmShape& shape = shard.shape;
  const double wide = element_bytes(shard.wide());
  const double routed_rows =
      real(shape.experts_per_token) * std::min(most_routed, real(tokens * shard.data) / real(shard.expert));
  Bytes most;
  for (const LayerGroup& group : shape.groups) {
    const LayerWork work = work_of(shard, group.layer);
    double widest = 0;
    for (const Projection& each : work.projections)
      widest = std::max(widest, each.copies * each.matrix.outputs);
    // A gate's result is half as wide again as its inputs.
    double values =
        real(tokens) * (streams_alive * real(shape.hidden * shape.residual.streams) + 1.5 * widest);
    for (const Projection& each : work.expert_matrices)
      values += routed_rows * std::max(each.matrix.outputs, each.matrix.inputs);
    most = std::max(most, Bytes{values * wide} + work.workspace);
  }
  return most;
}

}  // namespace racksim
