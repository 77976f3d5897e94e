#include "sim/input/neural/llm_reader.hpp"

#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/neural/hf_config.hpp"
#include "sim/input/values/context.hpp"

namespace racksim {
namespace {

// Keys of optional features get no default in the tree, so a resolved shape lists only what the model has.
std::int64_t count_or_zero(MapReader& map, std::string_view name) {
  return map.has(name) ? map.count(name) : 0;
}
bool is_set(MapReader& map, std::string_view name) { return map.has(name) && map.flag(name); }

void refuse_without(MapReader& map, std::string_view needed, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names)
    map.refuse(name, fmt::format("has no effect without '{}'", needed));
}

void read_heads(MapReader& map, LlmShape& shape) {
  shape.kv_rank = count_or_zero(map, "kv_rank");
  if (shape.latent_attention()) {
    for (const std::string_view name : {"kv_heads", "qk_norm"})
      map.refuse(name, "has no effect with 'kv_rank', for every head shares one latent");
    shape.kv_heads = 1;
    shape.head_dim = map.count("head_dim");
    shape.query_rank = count_or_zero(map, "query_rank");
    shape.rope_dim = map.count("rope_dim");
    map.fill("value_dim", std::to_string(shape.head_dim));
    shape.value_dim = map.count("value_dim");
    return;
  }
  refuse_without(map, "kv_rank", {"query_rank", "rope_dim", "value_dim"});
  map.fill("kv_heads", std::to_string(shape.heads));
  shape.kv_heads = map.count("kv_heads");
  if (shape.heads % shape.kv_heads != 0)
    map.field("kv_heads").fail(fmt::format("must divide the {} heads", shape.heads));
  if (shape.hidden % shape.heads == 0) map.fill("head_dim", std::to_string(shape.hidden / shape.heads));
  shape.head_dim = map.count("head_dim");
  shape.qk_norm = is_set(map, "qk_norm");
}

void read_window(MapReader& map, LlmShape& shape) {
  if (!map.has("window")) {
    refuse_without(map, "window", {"window_layers"});
    return;
  }
  shape.window = map.count("window");
  map.fill("window_layers", std::to_string(shape.layers));
  shape.window_layers = map.count("window_layers");
  if (shape.window_layers > shape.layers)
    map.field("window_layers").fail(fmt::format("must be at most the {}", counted(shape.layers, "layer")));
}

void read_experts(MapReader& map, LlmShape& shape) {
  if (!map.has("experts")) {
    refuse_without(map, "experts",
                   {"experts_per_token", "shared_experts", "dense_layers", "dense_ffn", "router_bias",
                    "quantise_experts_only"});
    return;
  }
  shape.experts = map.count("experts");
  shape.experts_per_token = map.count("experts_per_token");
  if (shape.experts_per_token > shape.experts)
    map.field("experts_per_token")
        .fail(fmt::format("must be at most the {}", counted(shape.experts, "expert")));
  shape.shared_experts = count_or_zero(map, "shared_experts");
  shape.dense_layers = count_or_zero(map, "dense_layers");
  if (shape.dense_layers >= shape.layers) {
    map.field("dense_layers")
        .fail(fmt::format("leaves no layer for the experts; it must be below {}", shape.layers));
  }
  if (shape.dense_layers > 0) {
    shape.dense_ffn = map.count("dense_ffn");
  } else {
    refuse_without(map, "dense_layers", {"dense_ffn"});
  }
  shape.router_bias = is_set(map, "router_bias");
  shape.quantise_experts_only = is_set(map, "quantise_experts_only");
}

void spell_out_config(const Field& field, Context& context) {
  field.expand_bare_name("base");
  Node* base = field.node->find("base");
  if (base == nullptr || !base->is_scalar() || !lower_case(base->text).ends_with(".json")) return;
  const Field named = field.child(*base);
  HfConfig config = read_hf_config(context.locate(named), named.origin());
  for (const std::string& warning : config.warnings) context.warn(field.origin(), warning);
  field.node->erase("base");
  for (Node& entry : config.shape.children) {
    const std::string name = entry.key;
    if (field.node->find(name) == nullptr) field.node->set(name, std::move(entry));
  }
}

}  // namespace

const Section& llm_section() {
  using enum Dimension;
  constexpr Bounds extent = one_to(1e7);
  constexpr Bounds none_or_some{0, true, 10'000};
  static const Section section{
      "LLM",
      "A deployment's `model`: a name from `racksim catalog models`, the path of a Hugging Face "
      "`config.json`, "
      "or the shape of a decoder with gated feed-forward blocks. See [Models](models.md).",
      {key::text("base", no_default, "The catalog entry or `config.json` that the other keys change."),
       key::quantity("layers", count, one_to(10'000), required, "Decoder layers."),
       key::quantity("hidden", count, extent, required, "The width of the residual stream."),
       key::quantity("heads", count, extent, required, "Query heads."),
       key::quantity("kv_heads", count, extent, no_default,
                     "Key and value heads; by default as many as `heads`."),
       key::quantity("head_dim", count, extent, no_default,
                     "The width of a head; by default `hidden` / `heads`. With `kv_rank` it is required, and "
                     "leaves out `rope_dim`."),
       key::quantity("ffn", count, extent, required,
                     "The width of the feed-forward block, or of each expert."),
       key::quantity("vocab", count, extent, required, "The size of the vocabulary."),
       key::quantity("context", count, one_to(1e8), required,
                     "The most tokens of prompt and answer together."),
       key::flag("tied_embeddings", "false", "Whether the input and output embeddings are one matrix."),
       key::quantity("experts", count, extent, no_default,
                     "Routed experts in a layer; by default it is dense."),
       key::quantity("experts_per_token", count, extent, no_default,
                     "How many of them a token chooses; `experts` requires it."),
       key::quantity("shared_experts", count, none_or_some, "0", "Further experts that every token uses."),
       key::quantity("dense_layers", count, none_or_some, "0", "The first layers, which have no experts."),
       key::quantity("dense_ffn", count, extent, no_default,
                     "The width of their feed-forward block; `dense_layers` requires it."),
       key::quantity("window", count, one_to(1e8), no_default,
                     "The tokens that a sliding-window layer attends to; by default there is no window."),
       key::quantity("window_layers", count, one_to(10'000), no_default,
                     "How many layers have the `window`; by default all."),
       key::quantity("kv_rank", count, extent, no_default,
                     "The width of the cached latent; it selects latent attention (MLA)."),
       key::quantity("query_rank", count, extent, no_default,
                     "The width of MLA's compressed queries; by default they are not compressed."),
       key::quantity("rope_dim", count, extent, no_default,
                     "The width of the rotary key that is cached beside the latent; `kv_rank` requires it."),
       key::quantity("value_dim", count, extent, no_default,
                     "The width of MLA's values; by default `head_dim`."),
       key::flag("qk_norm", "false", "Whether each head's queries and keys are normalised."),
       key::flag("attention_bias", "false", "Whether attention's projections have biases."),
       key::flag("attention_sinks", "false", "Whether each head has a learned sink."),
       key::flag("ffn_bias", "false", "Whether feed-forward blocks and experts have biases."),
       key::flag("router_bias", "false", "Whether the router has a bias for each expert."),
       key::flag("quantise_experts_only", "false",
                 "Whether a precision below 16 bits applies to the routed experts alone."),
       key::choice("stored_precision", {precision_names.begin(), precision_names.end()}, no_default,
                   "The precision of the checkpoint's weights, and so the deployment's default for them.")}};
  return section;
}

LlmShape read_llm_shape(const Field& field, Context& context) {
  spell_out_config(field, context);
  return read_llm_shape(field, *context.catalog);
}

LlmShape read_llm_shape(const Field& field, const Catalog& catalog) {
  LlmShape shape{catalog.inherit(field, "models", "base").value_or("custom")};
  MapReader map{field, llm_section()};
  shape.layers = map.count("layers");
  shape.hidden = map.count("hidden");
  shape.heads = map.count("heads");
  read_heads(map, shape);
  shape.ffn = map.count("ffn");
  shape.vocab = map.count("vocab");
  shape.context = map.count("context");
  shape.tied_embeddings = map.flag("tied_embeddings");
  read_experts(map, shape);
  read_window(map, shape);
  shape.attention_bias = is_set(map, "attention_bias");
  shape.attention_sinks = is_set(map, "attention_sinks");
  shape.ffn_bias = is_set(map, "ffn_bias");
  if (map.has("stored_precision"))
    shape.stored_precision = static_cast<Precision>(map.choice("stored_precision"));
  return shape;
}

}  // namespace racksim
