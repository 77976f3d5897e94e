#include "sim/input/neural/layer_reader.hpp"

#include "sim/core/text.hpp"

namespace racksim {
namespace {

// These two are in the order of their keys' choices.
enum class MixerChoice : std::uint8_t { attention, compressed, gated_delta, kimi_delta, mamba2, none };
enum class FeedForwardChoice : std::uint8_t { dense, experts, both, none };

std::int64_t divisor_of(std::int64_t heads, LayerKeys& keys, std::string_view name, std::int64_t value) {
  if (heads % value != 0) keys.holder(name).field(name).fail("must divide the {} heads", heads);
  return value;
}

std::optional<Indexer> read_indexer(LayerKeys& keys, std::int64_t pooling, LlmShape& shape) {
  if (!keys.has("sparse_tokens") || !keys.flag_or("sparse", true)) return std::nullopt;
  shape.sparse_tokens = keys.count("sparse_tokens");
  if (keys.flag_or("index_reused", false)) return Indexer{.reused = true};
  return Indexer{keys.count("index_heads"), keys.count("index_head_dim"),
                 keys.count_or("index_pooling", pooling), keys.count_or("index_block", 1),
                 keys.choice_or("index_precision", Precision::fp8)};
}

Heads read_heads(LayerKeys& keys, bool dim_follows_hidden, LlmShape& shape) {
  Heads heads{keys.count("heads")};
  heads.dim = dim_follows_hidden && shape.hidden % heads.count == 0
                  ? keys.count_or("head_dim", shape.hidden / heads.count)
                  : keys.count("head_dim");
  heads.gate = keys.choice_or("output_gate", OutputGate::none);
  heads.bias = keys.flag_or("attention_bias", false);
  heads.sinks = keys.flag_or("attention_sinks", false);
  return heads;
}

/// One that no context can fill is none, unless the layer `always` has one.
void read_window(LayerKeys& keys, Heads& heads, LlmShape& shape, bool always = false) {
  const std::int64_t window = keys.count("window");
  const bool chunked = keys.flag_or("chunked", false);
  heads.windowed = window < shape.context || always;
  if (!heads.windowed) return;
  shape.window = window;
  shape.chunked = chunked;
}

Mixer read_plain_attention(LayerKeys& keys, bool usually_windowed, LlmShape& shape) {
  const bool latent = keys.has("kv_rank");
  Heads heads = read_heads(keys, !latent, shape);
  if (keys.has("window") && keys.flag_or("windowed", usually_windowed)) {
    read_window(keys, heads, shape);
  } else {
    heads.indexer = read_indexer(keys, 1, shape);
  }
  const std::int64_t value_dim = keys.count_or("value_dim", heads.dim);
  if (latent) {
    return LatentAttention{heads, keys.count("kv_rank"), keys.count_or("query_rank", 0),
                           keys.count("rope_dim"), value_dim};
  }
  return GroupedAttention{heads,
                          divisor_of(heads.count, keys, "kv_heads", keys.count_or("kv_heads", heads.count)),
                          value_dim,
                          keys.flag_or("qk_norm", false),
                          keys.flag_or("keys_as_values", false),
                          keys.flag_or("shares_cache", false)};
}

CompressedAttention read_compressed_attention(LayerKeys& keys, LlmShape& shape) {
  CompressedAttention attention{read_heads(keys, false, shape), keys.count("query_rank"),
                                keys.count("rope_dim"), keys.count("output_rank")};
  if (attention.rope_dim > attention.heads.dim)
    keys.holder("rope_dim").field("rope_dim").fail("is part of 'head_dim' here, so it must be no wider");
  attention.output_groups =
      divisor_of(attention.heads.count, keys, "output_groups", keys.count("output_groups"));
  attention.compression = keys.count_or("compression", 0);
  read_window(keys, attention.heads, shape, /*always=*/true);
  if (attention.compression > 0) attention.heads.indexer = read_indexer(keys, attention.compression, shape);
  return attention;
}

Recurrence read_recurrence(LayerKeys& keys, Recurrence::Kind kind) {
  const std::int64_t heads = keys.count("state_heads");
  return {kind,
          heads,
          divisor_of(heads, keys, "state_groups", keys.count_or("state_groups", heads)),
          keys.count("state_head_dim"),
          keys.count("state_dim"),
          keys.count_or("conv_kernel", 4),
          keys.choice_or("state_precision", Precision::fp32),
          kind != Recurrence::Kind::kimi_delta || keys.flag_or("full_rank_gate", true)};
}

Mixer read_mixer(LayerKeys& keys, bool usually_windowed, LlmShape& shape) {
  switch (keys.choice_or("mixer", MixerChoice::attention)) {
    case MixerChoice::attention:
      return read_plain_attention(keys, usually_windowed, shape);
    case MixerChoice::compressed:
      return read_compressed_attention(keys, shape);
    case MixerChoice::gated_delta:
      return read_recurrence(keys, Recurrence::Kind::gated_delta);
    case MixerChoice::kimi_delta:
      return read_recurrence(keys, Recurrence::Kind::kimi_delta);
    case MixerChoice::mamba2:
      return read_recurrence(keys, Recurrence::Kind::mamba2);
    case MixerChoice::none:
      break;
  }
  return {};
}

void read_experts(LayerKeys& keys, FeedForward& block, LlmShape& shape) {
  shape.experts = keys.count("experts");
  shape.experts_per_token = keys.count("experts_per_token");
  if (shape.experts_per_token > shape.experts) {
    keys.holder("experts_per_token")
        .field("experts_per_token")
        .fail("must be at most the {}", counted(shape.experts, "expert"));
  }
  shape.expert_latent = keys.count_or("expert_latent", 0);
  block.expert = keys.count("ffn");
  block.router_bias = keys.flag_or("router_bias", false);
  if (const std::int64_t shared = keys.count_or("shared_experts", 0); shared > 0)
    block.shared = shared * keys.count_or("shared_ffn", block.expert);
}

FeedForward read_feed_forward(LayerKeys& keys, bool usually_dense, LlmShape& shape) {
  using enum FeedForwardChoice;
  const bool has_experts = keys.has("experts");
  const FeedForwardChoice choice =
      keys.choice_or("feed_forward", has_experts && !usually_dense ? experts : dense);
  if (choice == none) return {};
  FeedForward block{.gated = keys.flag_or("gated_ffn", true), .bias = keys.flag_or("ffn_bias", false)};
  if (choice != experts) block.dense = keys.count(has_experts ? "dense_ffn" : "ffn");
  if (choice != dense) read_experts(keys, block, shape);
  return block;
}

}  // namespace

Layer read_layer(LayerKeys& keys, LayerDefaults defaults, LlmShape& shape) {
  Layer layer{read_mixer(keys, defaults.windowed, shape), read_feed_forward(keys, defaults.dense, shape)};
  if (keys.has("lookup_rows")) {
    layer.lookup = {keys.count("lookup_rows"), keys.count("lookup_width")};
    shape.lookups_in_host = keys.choice_or("lookup_tier", 0) == 1;
  }
  return layer;
}

}  // namespace racksim
