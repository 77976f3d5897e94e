#include "sim/input/neural/hugging_face/quantisation.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/neural/hugging_face/json_keys.hpp"
#include "sim/input/neural/hugging_face/schemes.hpp"

namespace racksim::hugging_face {
namespace {

void add_rules(Quantisation& found, const Field& config, std::initializer_list<std::string_view> lists,
               const WeightFormat& format = unquantised) {
  for (const std::string_view list : lists) {
    for (const Field& entry : items_at(config, list)) found.rules.push_back({{entry.text(), entry}, format});
  }
}

std::vector<Field> entries_at(const Field& config, std::string_view path) {
  const std::optional<Field> map = value_at(config, path);
  return map ? map->entries() : std::vector<Field>{};
}

void add_listed_layers(Quantisation& found, const Field& config) {
  for (const Field& layer : entries_at(config, "quantized_layers"))
    found.rules.push_back({{layer.node->key, layer}, modelopt_scheme(layer)});
}

/// DeepSeek-V4 gives its experts' format beside the quantiser's, and ModelOpt may have quantised them again.
Quantisation read_fp8(const Field& config, const Field& text) {
  Quantisation found{.rest = Precision::fp8};
  if (word_at(config, "quant_method") == "mxfp8") {
    found.rest = scaled(Precision::fp8, 8, 32);
  } else if (const std::vector<Field> block = items_at(config, "weight_block_size"); !block.empty()) {
    found.rest = scaled(Precision::fp8, 32, real(whole_number(block.front()) * whole_number(block.back())));
  }
  if (word_at(text, "expert_dtype") == "fp4" || word_at(config, "store_dtype") == "mxfp4")
    found.experts = released_mxfp4;
  if (word_at(config, "moe_quant_algo") == "nvfp4") found.experts = Precision::nvfp4;
  add_listed_layers(found, config);
  add_rules(found, config, {"ignored_layers", "modules_to_not_convert"});
  return found;
}

Quantisation read_mxfp4(const Field& config, const Field& /*text*/) {
  Quantisation found{.experts = released_mxfp4};
  add_rules(found, config, {"modules_to_not_convert"});
  return found;
}

Quantisation read_awq_or_gptq(const Field& config, const Field& /*text*/) {
  const WeightFormat format = grouped_integer_scheme(config, config);
  Quantisation found;
  for (const Field& entry : entries_at(config, "dynamic")) {
    const std::string& key = entry.node->key;
    const bool marked = key.starts_with("-:") || key.starts_with("+:");
    found.rules.push_back({{"re:" + key.substr(marked ? 2 : 0), entry},
                           key.starts_with("-:") ? unquantised : grouped_integer_scheme(entry, config)});
  }
  for (const Field& entry : items_at(config, "modules_to_not_convert"))
    found.rules.push_back({{entry.text(), entry, /*any_substring=*/true}, unquantised});
  if (word_at(config, "lm_head") == "true") found.rules.push_back({{"lm_head", config}, format});
  const std::vector<Field> listed = items_at(config, "modules_in_block_to_quantize");
  for (const Field& some : listed) {
    for (const Field& module : some.node->is_list() ? some.items() : std::vector{some})
      found.rules.push_back({{module.text(), module}, format});
  }
  if (listed.empty()) found.rest = format;
  return found;
}

Quantisation read_bitsandbytes(const Field& config, const Field& /*text*/) {
  Quantisation found{.rest = Precision::int8};
  if (word_at(config, "load_in_4bit") == "true") {
    // An FP32 scale for 64 weights, or an 8-bit one that has a scale of its own for every 256.
    const bool twice = word_at(config, "bnb_4bit_use_double_quant") == "true";
    found.rest = weight_only(scaled(Precision::int4, twice ? 8 + 32.0 / 256 : 32, 64));
  }
  add_rules(found, config, {"llm_int8_skip_modules"});
  return found;
}

Quantisation read_compressed_tensors(const Field& config, const Field& /*text*/) {
  if (const std::string sparse = word_at(config, "sparsity_config.format");
      !sparse.empty() && sparse != "dense")
    throw UnsizedFormat{config, fmt::format("weights in the sparse format '{}' cannot be sized", sparse)};
  Quantisation found;
  add_rules(found, config, {"ignore"});
  for (const Field& group : entries_at(config, "config_groups")) {
    if (!value_at(group, "weights")) continue;
    const WeightFormat format = compressed_tensors_scheme(group);
    const std::vector<Field> targets = items_at(group, "targets");
    if (targets.empty()) found.rest = format;
    for (const Field& target : targets) {
      if (target.text() == "Linear") {
        found.rest = format;
      } else if (target.text().ends_with("MoE") || target.text().ends_with("Experts")) {
        found.experts = format;
      } else {
        found.rules.push_back(
            {{target.text() == "Embedding" ? "embed_tokens" : target.text(), target}, format});
      }
    }
  }
  return found;
}

Quantisation read_quark(const Field& config, const Field& /*text*/) {
  Quantisation found;
  add_rules(found, config, {"exclude"});
  for (const Field& layer : entries_at(config, "layer_quant_config"))
    found.rules.push_back({{layer.node->key, layer}, quark_scheme(layer)});
  if (const auto most = first_of(config, {"layer_type_quant_config.Linear", "global_quant_config"}))
    found.rest = quark_scheme(*most);
  return found;
}

/// Its `config_groups` can claim activations that `quant_algo` does not, so they are left unread.
Quantisation read_modelopt(const Field& config, const Field& /*text*/) {
  Quantisation found;
  add_rules(found, config, {"exclude_modules", "ignore"});
  add_listed_layers(found, config);
  if (word_at(config, "quant_algo") != "mixed_precision") found.rest = modelopt_scheme(config);
  return found;
}

struct Quantiser {
  std::string_view method;
  Quantisation (*read)(const Field& config, const Field& text);
};

constexpr auto quantisers = std::to_array<Quantiser>({{"fp8", read_fp8},
                                                      {"fbgemm_fp8", read_fp8},
                                                      {"mxfp8", read_fp8},
                                                      {"mxfp4", read_mxfp4},
                                                      {"awq", read_awq_or_gptq},
                                                      {"gptq", read_awq_or_gptq},
                                                      {"bitsandbytes", read_bitsandbytes},
                                                      {"compressed-tensors", read_compressed_tensors},
                                                      {"quark", read_quark},
                                                      {"modelopt", read_modelopt}});

std::string method_of(const Field& config) {
  std::string method = word_at(config, "quant_method");
  if (method.starts_with("modelopt")) return "modelopt";
  if (!method.empty()) return method;
  if (first_of(config, {"quant_algo", "kv_cache_quant_algo"})) return "modelopt";
  if (first_of(config, {"load_in_4bit", "load_in_8bit"})) return "bitsandbytes";
  return value_at(config, "config_groups") ? "compressed-tensors" : "";
}

}  // namespace

UnsizedFormat::UnsizedFormat(const Field& where, std::string_view problem)
    : InputError{where.origin(),
                 "{}; state the format in the scenario, as model: {{base: config.json, "
                 "stored_precision: {{format: int4, bits: 4.25, activations: bf16}}}}, with "
                 "'stored_parts' for any parts that differ",
                 problem} {}

Quantisation read_quantisation(const Field& config, const Field& text) {
  const std::string method = method_of(config);
  const auto* quantiser = std::ranges::find(quantisers, method, &Quantiser::method);
  if (quantiser == quantisers.end())
    throw UnsizedFormat{config, fmt::format("weights quantised by '{}' cannot be sized", method)};
  return quantiser->read(config, text);
}

std::optional<Precision> declared_kv(const Field& config) {
  const std::vector<Field> quark = entries_at(config, "kv_cache_quant_config");
  const std::optional<Field> scheme = quark.empty()
                                          ? first_of(config, {"kv_cache_quant_algo", "kv_cache_scheme"})
                                          : value_at(quark.front(), "output_tensors.dtype");
  if (!scheme) {
    const bool declared = !quark.empty() || !items_at(config, "export.kv_cache_group").empty();
    return declared ? std::optional{Precision::fp8} : std::nullopt;
  }
  const std::string type = scheme->node->is_scalar()
                               ? lower_case(scheme->text())
                               : word_at(*scheme, "type") + word_at(*scheme, "num_bits");
  if (type.starts_with("fp8") || type == "float8") return Precision::fp8;
  if (type == "int8") return Precision::int8;
  if (type.starts_with("nvfp4") || type == "float4") return Precision::nvfp4;
  if (type == "fp4") return Precision::mxfp4;
  if (type == "none") return std::nullopt;
  scheme->fail(
      "a KV cache of '{}' cannot be sized; remove this key, and set the deployment's "
      "precision.kv",
      type);
}

}  // namespace racksim::hugging_face
