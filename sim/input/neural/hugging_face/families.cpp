#include "sim/input/neural/hugging_face/families.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/catalog/built_in_catalog.hpp"
#include "sim/input/neural/hugging_face/json_keys.hpp"

namespace racksim::hugging_face {
namespace {

void inherit_mapping(Node& family, const Node& parent) {
  for (const char* name : {"keys", "groups", "lists", "modules"}) {
    const Node* inherited = parent.find(name);
    Node merged = inherited != nullptr ? *inherited : Node::map();
    if (const Node* own = family.find(name)) {
      for (const Node& entry : own->children) merged.set(entry.key, entry);
    }
    family.set(name, std::move(merged));
  }
}

const Node& all_families() {
  static const Node families = [] {
    const auto file = std::ranges::find(built_in_files(), "families.yaml", &BuiltInFile::path);
    Node all = file->tree();
    for (Node& family : all.children) {
      const Node* like = family.find("like");
      inherit_mapping(family, like != nullptr ? *all.find(like->text) : Node::map());
    }
    return all;
  }();
  return families;
}

const Node* family_with(std::string_view list, std::string_view name) {
  for (const Node& family : all_families().children) {
    const Node* names = family.find(list);
    const auto is_it = [&](const Node& each) { return lower_case(each.text) == lower_case(name); };
    if (names != nullptr && std::ranges::any_of(names->children, is_it)) return &family;
  }
  return nullptr;
}

std::string known_types() {
  std::vector<std::string> known;
  for (const Node& family : all_families().children) {
    if (const Node* types = family.find("types"))
      std::ranges::transform(types->children, std::back_inserter(known), &Node::text);
  }
  std::ranges::sort(known);
  return join(known);
}

/// A feature that a key with this prefix betrays.
struct Telltale {
  std::string_view prefix;
  std::string_view feature;
};

constexpr auto telltales = std::to_array<Telltale>({{"attention_chunk_size", "chunked attention"},
                                                    {"linear_", "linear attention"},
                                                    {"full_attention_interval", "linear attention"},
                                                    {"mamba_", "Mamba layers"},
                                                    {"ssm_", "Mamba layers"},
                                                    {"hybrid_override_pattern", "hybrid layers"},
                                                    {"layers_block_type", "hybrid layers"},
                                                    {"cross_attention_layers", "cross-attention"},
                                                    {"index_topk", "sparse attention"},
                                                    {"sparse_attention_config", "block-sparse attention"},
                                                    {"dsa_config", "sparse attention in a 'dsa_config'"},
                                                    {"compress_rat", "compressed attention"},
                                                    {"per_layer_config", "a 'per_layer_config'"},
                                                    {"shared_expert_", "shared experts"},
                                                    {"num_local_experts", "experts"},
                                                    {"num_experts", "experts"},
                                                    {"n_routed_experts", "experts"},
                                                    {"kv_lora_rank", "latent attention"}});

}  // namespace

const Node& family_of(const Field& config) {
  const std::vector<Field> classes = items_at(config, "architectures");
  const std::optional<Field> type = value_at(config, "model_type");
  if (!type && classes.empty())
    config.fail("this config needs 'model_type'; add it, or write the model's shape in the scenario");
  const Field named = classes.empty() ? *type : classes.front();
  if (const Node* family = family_with(classes.empty() ? "types" : "classes", named.text())) return *family;
  const bool both = type && !classes.empty();
  named.fail(
      "the architecture '{}'{} cannot be modelled; the makers' own classes of these types "
      "can: {}",
      named.text(), both ? fmt::format(" of the type '{}'", type->text()) : "", known_types());
}

void refuse_foreign_features(const Field& config, const std::set<std::string>& consulted) {
  std::set<std::string_view> modelled;
  for (const Telltale& sign : telltales) {
    const auto next = consulted.lower_bound(std::string{sign.prefix});
    if (next != consulted.end() && next->starts_with(sign.prefix)) modelled.insert(sign.feature);
  }
  for (const Field& entry : config.entries()) {
    if (entry.node->is_scalar() ? entry.node->text == "0" || entry.node->text == "false"
                                : entry.node->children.empty())
      continue;
    for (const Telltale& sign : telltales) {
      if (!entry.node->key.starts_with(sign.prefix) || modelled.contains(sign.feature)) continue;
      entry.fail("a '{}' model with {} cannot be modelled", word_at(config, "model_type"), sign.feature);
    }
  }
}

}  // namespace racksim::hugging_face
