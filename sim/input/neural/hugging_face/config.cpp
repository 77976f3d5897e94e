#include "sim/input/neural/hugging_face/config.hpp"

#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "sim/input/neural/hugging_face/json_keys.hpp"
#include "sim/input/neural/hugging_face/stored_formats.hpp"
#include "sim/input/neural/shape_reader.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::hugging_face {
namespace {

Node load_object(const std::filesystem::path& file, const Origin& named_at) {
  Node root = load_yaml(file, named_at);
  if (root.is_map()) return root;
  throw InputError{named_at, "'{}' is not a Hugging Face config, which is one JSON object", file.string()};
}

void put_precision(Node& shape, std::string_view name, Precision precision) {
  shape.set(name, Node::scalar(std::string{name_of(precision)}, shape.origin));
}

void add_data_type(const Field& text, const Field& root, Node& shape) {
  for (const Field& config : {text, root}) {
    const std::optional<Field> type = first_of(config, {"dtype", "torch_dtype"});
    if (!type || type->text() == "auto") continue;
    const std::optional<Precision> precision = torch_precision(type->text());
    if (!precision) throw UnsizedFormat{*type, fmt::format("weights of '{}' cannot be sized", type->text())};
    put_precision(shape, "stored_precision", *precision);
    return;
  }
}

/// The config's own first, as the engines take them. ModelOpt's older checkpoints have only the side file.
std::vector<Field> quantiser_configs(const Field& text, const Field& root, Node& side_file) {
  std::vector<Field> configs;
  for (const std::optional<Field>& config : {first_of(root, {"quantization_config", "compression_config"}),
                                             value_at(text, "quantization_config")}) {
    if (config && configs.empty() && !config->entries().empty()) configs.push_back(*config);
  }
  if (side_file.is_map())
    configs.push_back(value_at({&side_file}, "quantization").value_or(Field{&side_file}));
  return configs;
}

/// An estimate for any vision transformer: its blocks, and a two-layer projector from merged patches to the
/// text model's `hidden`. Nothing if the config leaves its depth or width to defaults.
std::optional<double> vision_parameters(const Field& vision, double hidden) {
  const auto size = [&](std::initializer_list<std::string_view> names, double usual) {
    const std::optional<Field> found = first_of(vision, names);
    return found ? found->number(Dimension::number, {0, false, 1e5}) : usual;
  };
  const double layers = size({"num_hidden_layers", "vt_num_hidden_layers", "depth", "layers"}, 0);
  const double width = size({"hidden_size", "vt_hidden_size", "width"}, 0);
  if (layers == 0 || width == 0) return std::nullopt;
  const std::string type = word_at(vision, "model_type");
  const double matrices = type == "pixtral" || type == "gemma4_vision" ? 3 : 2;
  const double ffn = size({"intermediate_size", "vt_intermediate_size"}, width * size({"mlp_ratio"}, 4));
  const double blocks = layers * width * (4 * size({"qkv_hidden_size"}, width) + matrices * ffn);

  double merged =
      width * std::pow(size({"spatial_merge_size", "img_token_compression_config.spatial_merge_size"}, 1), 2);
  for (const Field& side : items_at(vision, "merge_kernel_size")) merged *= real(whole_number(side));
  const double projectors = 1 + real(std::ssize(items_at(vision, "deepstack_visual_indexes")));
  return std::round(blocks + projectors * merged * (merged + hidden));
}

std::string add_vision(const Field& root, const LlmShape& shape, Node& keys) {
  const std::optional<Field> vision = value_at(root, "vision_config");
  const std::optional<double> parameters =
      vision ? vision_parameters(*vision, real(shape.hidden)) : std::nullopt;
  if (!parameters) {
    return "images are not simulated, and the config does not size a vision tower; if one is loaded, give "
           "its "
           "'vision_parameters'";
  }
  keys.set("vision_parameters", Node::scalar(fmt::format("{:.0f}", *parameters), vision->node->origin));
  return "images are not simulated; the vision tower only takes memory";
}

}  // namespace

Checkpoint read_checkpoint(const std::filesystem::path& file, const Origin& named_at, bool weights_given) {
  Node whole = load_object(file, named_at);
  const Field root{&whole};
  const Field text = value_at(root, "text_config").value_or(root);
  Translation translation = translate(text, root);
  Node& keys = translation.shape;
  const LlmShape shape = read_shape_keys({&keys}, IdleKeys::erase);
  drop_nulls(keys);

  std::vector<std::string> warnings;
  if (text.node != root.node || value_at(root, "vision_config"))
    warnings.push_back(add_vision(root, shape, keys));
  const std::filesystem::path beside = file.parent_path() / "hf_quant_config.json";
  Node side_file = std::filesystem::exists(beside) ? load_object(beside, named_at) : Node{};
  const std::vector<Field> configs = quantiser_configs(text, root, side_file);
  for (const Field& config : configs) {
    if (const std::optional<Precision> kv = declared_kv(config)) put_precision(keys, "stored_kv", *kv);
  }
  try {
    if (configs.empty() ||
        !add_stored_formats(read_quantisation(configs.front(), text), configs.front(), shape, translation))
      add_data_type(text, root, keys);
  } catch (const UnsizedFormat&) {
    if (!weights_given) throw;
  }
  return {std::move(keys), std::move(warnings)};
}

}  // namespace racksim::hugging_face
