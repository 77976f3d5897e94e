#include "sim/input/neural/hf_precision.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

using Format = std::pair<std::string_view, Precision>;

constexpr std::array<Format, 12> formats{{{"float64", Precision::fp64},
                                          {"float32", Precision::fp32},
                                          {"bfloat16", Precision::bf16},
                                          {"float16", Precision::fp16},
                                          {"float8", Precision::fp8},
                                          {"fp8", Precision::fp8},
                                          {"fbgemm_fp8", Precision::fp8},
                                          {"float4", Precision::fp4},
                                          {"nvfp4", Precision::fp4},
                                          {"mxfp4", Precision::mxfp4},
                                          {"int8", Precision::int8},
                                          {"int4", Precision::int4}}};

std::string word(const Node& map, std::string_view name) {
  const Node* entry = map.find(name);
  return entry != nullptr && entry->is_scalar() ? lower_case(entry->text) : "";
}

/// Each quantiser names the width of its weights in its own way.
std::string quantised_format(const Node& config) {
  std::string method = word(config, "quant_method");
  if (method == "awq" || method == "gptq") return "int" + word(config, "bits");
  if (word(config, "load_in_4bit") == "true") return "int4";
  if (word(config, "load_in_8bit") == "true") return "int8";
  if (std::string algorithm = word(config, "quant_algo"); !algorithm.empty()) return algorithm;
  const Node* groups = config.find("config_groups");
  if (groups == nullptr || groups->children.size() != 1) return method;
  const Node* weights = groups->children.front().find("weights");
  return weights == nullptr ? method : word(*weights, "type") + word(*weights, "num_bits");
}

std::optional<std::string> stated_format(const Node& text, const Node& root) {
  for (const Node* map : {&text, &root}) {
    const Node* quantised = map->find("quantization_config");
    if (quantised != nullptr && !quantised->is_null()) return quantised_format(*quantised);
  }
  for (const Node* map : {&text, &root}) {
    for (const std::string_view name : {"dtype", "torch_dtype"}) {
      if (std::string type = word(*map, name); !type.empty()) return type;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Precision> hf_precision(const Node& text, const Node& root,
                                      std::vector<std::string>& warnings) {
  const std::optional<std::string> format = stated_format(text, root);
  if (!format) return std::nullopt;
  const auto* found = std::ranges::find(formats, *format, &Format::first);
  if (found != formats.end()) return found->second;
  warnings.push_back(fmt::format(
      "the config's weight format '{}' is unknown, so only the deployment's 'precision' sizes the weights",
      *format));
  return std::nullopt;
}

}  // namespace racksim
