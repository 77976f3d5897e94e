#include "sim/input/neural/llm_reader.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/text.hpp"
#include "sim/input/neural/hugging_face/config.hpp"
#include "sim/input/neural/shape_reader.hpp"
#include "sim/input/values/context.hpp"
#include "sim/input/values/quantity.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

/// Groups name their layers by number, so added layers would silently be of none of them.
void require_groups_for_added_layers(const Field& field, const Node& base) {
  Node* layers = field.node->find("layers");
  const Node* groups = base.find("groups");
  const auto is_structure = [](const Node& group) { return group.find("stored_parts") == nullptr; };
  if (layers == nullptr || layers->is_null() || field.node->find("groups") != nullptr || groups == nullptr ||
      std::ranges::none_of(groups->children, is_structure))
    return;
  const Field own = field.child(*layers);
  const std::string& before = base.find("layers")->text;
  if (own.number(Dimension::count, positive) > parse_quantity(before, Dimension::count, {})) {
    own.fail("adds to the {} layers that the model's groups describe; restate their 'at' too: {}", before,
             to_inline_yaml(*groups));
  }
}

void spell_out_config(const Field& field, Context& context, bool weights_given) {
  field.expand_bare_name("base");
  Node* base = field.node->find("base");
  if (base == nullptr || !base->is_scalar() || !lower_case(base->text).ends_with(".json")) return;
  const Field named = field.child(*base);
  const Node* stored = field.node->find("stored_precision");
  hugging_face::Checkpoint checkpoint = hugging_face::read_checkpoint(
      context.locate(named), named.origin(), weights_given || (stored != nullptr && !stored->is_null()));
  for (const std::string& warning : checkpoint.warnings) context.warn(field.origin(), warning);
  require_groups_for_added_layers(field, checkpoint.shape);
  field.node->erase("base");
  for (Node& entry : checkpoint.shape.children) {
    const std::string name = entry.key;
    if (const Node* own = field.node->find(name)) merge_into(entry, *own);
    field.node->set(name, std::move(entry));
  }
}

}  // namespace

LlmShape read_llm_shape(const Field& field, Context& context, bool weights_given) {
  spell_out_config(field, context, weights_given);
  return read_llm_shape(field, *context.catalog);
}

LlmShape read_llm_shape(const Field& field, const Catalog& catalog) {
  if (const Node* base = field.node->find("base"); base != nullptr && catalog.has("models", base->text))
    require_groups_for_added_layers(field, catalog.entry("models", base->text, {}).body);
  std::string name = catalog.inherit(field, "models", "base").value_or("custom");
  LlmShape shape = read_shape_keys(field, IdleKeys::refuse);
  shape.name = std::move(name);
  return shape;
}

}  // namespace racksim
