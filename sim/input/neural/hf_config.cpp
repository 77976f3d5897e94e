#include "sim/input/neural/hf_config.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/neural/hf_precision.hpp"
#include "sim/input/values/map_reader.hpp"
#include "sim/input/values/quantity.hpp"

namespace racksim {
namespace {

constexpr Bounds some = one_to(1e8);
constexpr Bounds none_or_more{0, true, 1e8};

std::int64_t whole(const Field& field, const Bounds& bounds) {
  return static_cast<std::int64_t>(field.number(Dimension::count, bounds));
}

/// One map of the file, and the shape that is being made from it.
class Translation {
 public:
  explicit Translation(Field config) : config_{std::move(config)}, shape_{Node::map(config_.node->origin)} {}

  /// Nothing for a key that is absent or null.
  [[nodiscard]] std::optional<Field> find(std::string_view name) const {
    Node* entry = config_.node->find(name);
    return entry == nullptr || entry->is_null() ? std::nullopt : std::optional{config_.child(*entry)};
  }
  [[nodiscard]] bool mentions(std::string_view name) const { return config_.node->find(name) != nullptr; }
  [[nodiscard]] Field need(std::string_view name) const {
    if (const auto found = find(name)) return *found;
    config_.fail(
        fmt::format("this config needs '{}'; add it, or write the model's shape in the scenario", name));
  }
  [[nodiscard]] std::int64_t count_or(std::string_view name, std::int64_t fallback,
                                      const Bounds& bounds) const {
    const auto found = find(name);
    return found ? whole(*found, bounds) : fallback;
  }
  [[nodiscard]] bool flag_or(std::string_view name, bool fallback) const {
    const auto found = find(name);
    return found ? parse_flag(found->text(), found->origin()) : fallback;
  }
  [[nodiscard]] std::int64_t layers() const { return whole(need("num_hidden_layers"), one_to(10'000)); }
  [[nodiscard]] std::vector<Field> entries() const { return config_.entries(); }

  void copy(std::string_view ours, std::string_view theirs) {
    const Field value = need(theirs);
    shape_.set(ours, Node::scalar(std::to_string(whole(value, some)), value.node->origin));
  }
  void copy_if_given(std::string_view ours, std::string_view theirs) {
    if (find(theirs)) copy(ours, theirs);
  }
  void put(std::string_view ours, std::string_view text) {
    shape_.set(ours, Node::scalar(std::string{text}, shape_.origin));
  }
  void put_count(std::string_view ours, std::int64_t count) {
    if (count > 0) put(ours, std::to_string(count));
  }
  void put_flag(std::string_view ours, bool value) {
    if (value) put(ours, "true");
  }
  [[nodiscard]] bool holds(std::string_view ours) const { return shape_.find(ours) != nullptr; }
  Node take_shape() { return std::move(shape_); }

 private:
  Field config_;
  Node shape_;
};

/// `layer_types` has the last word; `implied` is the family's rule for a file without it.
void translate_window(Translation& config, std::int64_t implied) {
  std::int64_t windowed = implied;
  if (const auto types = config.find("layer_types")) {
    const std::vector<Field> layers = types->items();
    windowed = 0;
    for (const Field& layer : layers) {
      if (lower_case(layer.text()) == "full_attention") continue;
      if (lower_case(layer.text()) != "sliding_attention") {
        layer.fail(
            fmt::format("layers of type '{}' cannot be modelled, only full_attention and sliding_attention",
                        layer.text()));
      }
      ++windowed;
    }
    if (std::ssize(layers) != config.layers())
      types->fail(
          fmt::format("has {} entries, but 'num_hidden_layers' is {}", layers.size(), config.layers()));
  }
  if (windowed <= 0) return;
  config.copy("window", "sliding_window");
  if (windowed < config.layers()) config.put_count("window_layers", windowed);
}

void translate_experts(Translation& config, std::string_view count_key, std::string_view width_key,
                       std::int64_t dense_layers) {
  config.copy("experts", count_key);
  config.copy("experts_per_token", "num_experts_per_tok");
  config.copy("ffn", width_key);
  config.put_count("dense_layers", dense_layers);
  if (dense_layers > 0) config.copy("dense_ffn", "intermediate_size");
}

void translate_llama(Translation& config) {
  config.copy_if_given("kv_heads", "num_key_value_heads");
  config.copy_if_given("head_dim", "head_dim");
  config.copy("ffn", "intermediate_size");
  config.put_flag("ffn_bias", config.flag_or("mlp_bias", false));
  translate_window(config, config.find("sliding_window") ? config.layers() : 0);
}

void translate_mixtral(Translation& config) {
  translate_llama(config);
  config.copy("kv_heads", "num_key_value_heads");
  translate_experts(config, "num_local_experts", "intermediate_size", 0);
}

void translate_mistral(Translation& config) {
  translate_llama(config);
  config.copy("kv_heads", "num_key_value_heads");
  // Transformers gives this family a window unless the file says null.
  if (!config.mentions("sliding_window") && !config.find("layer_types")) config.put("window", "4096");
}

void translate_qwen3_attention(Translation& config) {
  config.copy("kv_heads", "num_key_value_heads");
  config.copy("head_dim", "head_dim");
  config.put_flag("qk_norm", true);
  const bool slides = config.flag_or("use_sliding_window", false) && config.find("sliding_window");
  translate_window(config,
                   slides ? config.layers() - whole(config.need("max_window_layers"), none_or_more) : 0);
}

void translate_qwen3(Translation& config) {
  translate_qwen3_attention(config);
  config.copy("ffn", "intermediate_size");
}

void translate_qwen3_moe(Translation& config) {
  translate_qwen3_attention(config);
  const std::int64_t layers = config.layers();
  std::set<std::int64_t> dense;
  if (const auto listed = config.find("mlp_only_layers");
      listed && !(listed->node->is_list() && listed->node->children.empty())) {
    for (const Field& layer : listed->items())
      dense.insert(whole(layer, {0, true, static_cast<double>(layers - 1)}));
  }
  const std::int64_t step = config.count_or("decoder_sparse_step", 1, some);
  for (std::int64_t layer = 0; layer < layers; ++layer) {
    if ((layer + 1) % step != 0) dense.insert(layer);
  }
  // Transformers has saved the count under both names.
  const bool renamed = !config.find("num_experts") && config.find("num_local_experts");
  translate_experts(config, renamed ? "num_local_experts" : "num_experts", "moe_intermediate_size",
                    std::ssize(dense));
}

void translate_deepseek_v3(Translation& config) {
  config.copy("kv_rank", "kv_lora_rank");
  config.copy_if_given("query_rank", "q_lora_rank");
  config.copy("head_dim", "qk_nope_head_dim");
  config.copy("rope_dim", "qk_rope_head_dim");
  config.copy("value_dim", "v_head_dim");
  translate_window(config, 0);
  const std::int64_t first = whole(config.need("first_k_dense_replace"), none_or_more);
  const std::int64_t step = config.count_or("moe_layer_freq", 1, some);
  const std::int64_t layers = config.layers();
  std::int64_t dense = 0;
  for (std::int64_t layer = 0; layer < layers; ++layer) dense += layer < first || layer % step != 0 ? 1 : 0;
  translate_experts(config, "n_routed_experts", "moe_intermediate_size", dense);
  config.put_count("shared_experts", config.count_or("n_shared_experts", 0, none_or_more));
  config.put_flag("router_bias", true);
}

void translate_gpt_oss(Translation& config) {
  config.copy("kv_heads", "num_key_value_heads");
  config.copy("head_dim", "head_dim");
  translate_window(config, (config.layers() + 1) / 2);
  translate_experts(config, "num_local_experts", "intermediate_size", 0);
  config.put_flag("attention_bias", config.flag_or("attention_bias", true));
  for (const std::string_view name : {"attention_sinks", "ffn_bias", "router_bias", "quantise_experts_only"})
    config.put_flag(name, true);
}

struct KnownModelType {
  std::string_view model_type;
  std::string_view class_name;
  void (*translate)(Translation&);
};

constexpr std::array<KnownModelType, 7> architectures{
    {{"llama", "LlamaForCausalLM", translate_llama},
     {"mistral", "MistralForCausalLM", translate_mistral},
     {"mixtral", "MixtralForCausalLM", translate_mixtral},
     {"qwen3", "Qwen3ForCausalLM", translate_qwen3},
     {"qwen3_moe", "Qwen3MoeForCausalLM", translate_qwen3_moe},
     {"deepseek_v3", "DeepseekV3ForCausalLM", translate_deepseek_v3},
     {"gpt_oss", "GptOssForCausalLM", translate_gpt_oss}}};

const KnownModelType& architecture_of(const Translation& config) {
  const Field type = config.need("model_type");
  const auto classes = config.find("architectures");
  const auto* found = std::ranges::find(architectures, lower_case(type.text()), &KnownModelType::model_type);
  if (found == architectures.end()) {
    std::vector<std::string> known;
    known.reserve(architectures.size());
    for (const KnownModelType& each : architectures) known.emplace_back(each.model_type);
    type.fail(fmt::format("the architecture '{}'{} cannot be modelled; these can: {}", type.text(),
                          classes ? " " + to_inline_yaml(*classes->node) : "", join(known)));
  }
  if (!classes) return *found;
  // Derived models often keep their parent's model_type.
  for (const Field& name : classes->items()) {
    if (lower_case(name.text()) == lower_case(found->class_name)) continue;
    name.fail(fmt::format("the architecture '{}' cannot be modelled; of the type '{}', only {} can",
                          name.text(), type.text(), found->class_name));
  }
  return *found;
}

/// A feature that a key with this prefix betrays, and the key of ours that shows it to have been modelled.
struct Telltale {
  std::string_view prefix;
  std::string_view feature;
  std::string_view modelled_by;
};

constexpr std::array<Telltale, 14> telltales{{{"attention_chunk_size", "chunked attention", ""},
                                              {"linear_", "linear attention", ""},
                                              {"full_attention_interval", "linear attention", ""},
                                              {"mamba_", "Mamba layers", ""},
                                              {"ssm_", "Mamba layers", ""},
                                              {"hybrid_override_pattern", "hybrid layers", ""},
                                              {"layers_block_type", "hybrid layers", ""},
                                              {"cross_attention_layers", "cross-attention", ""},
                                              {"index_topk", "sparse attention", ""},
                                              {"shared_expert_", "shared experts", "shared_experts"},
                                              {"num_local_experts", "experts", "experts"},
                                              {"num_experts", "experts", "experts"},
                                              {"n_routed_experts", "experts", "experts"},
                                              {"kv_lora_rank", "latent attention", "kv_rank"}}};

void refuse_foreign_features(const Translation& config, std::string_view model_type) {
  for (const Field& entry : config.entries()) {
    if (entry.node->text == "0" || entry.node->text == "false") continue;
    for (const Telltale& sign : telltales) {
      if (!entry.node->key.starts_with(sign.prefix) || config.holds(sign.modelled_by)) continue;
      entry.fail(fmt::format("a '{}' model with {} cannot be modelled", model_type, sign.feature));
    }
  }
}

}  // namespace

HfConfig read_hf_config(const std::filesystem::path& file, const Origin& named_at) {
  Node root = load_yaml(file, named_at);
  if (!root.is_map()) {
    throw InputError{named_at, fmt::format("'{}' is not a Hugging Face config.json, which is one JSON object",
                                           file.string())};
  }
  HfConfig result;
  const Field top{&root};
  const Translation outer{top};
  const Field text = outer.find("text_config").value_or(top);
  if (text.node != top.node) result.warnings.emplace_back("only the config's 'text_config' is modelled");

  Translation config{text};
  const KnownModelType& architecture = architecture_of(config);
  config.copy("layers", "num_hidden_layers");
  config.copy("hidden", "hidden_size");
  config.copy("heads", "num_attention_heads");
  config.copy("vocab", "vocab_size");
  config.copy("context", "max_position_embeddings");
  config.put_flag("tied_embeddings",
                  config.flag_or("tie_word_embeddings", outer.flag_or("tie_word_embeddings", false)));
  config.put_flag("attention_bias", config.flag_or("attention_bias", false));
  architecture.translate(config);
  refuse_foreign_features(config, architecture.model_type);
  if (const auto stored = hf_precision(*text.node, root, result.warnings))
    config.put("stored_precision", name_of(*stored));
  result.shape = config.take_shape();
  return result;
}

}  // namespace racksim
