#include "sim/input/schema/reference.hpp"

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/deployment/fleet_reader.hpp"
#include "sim/input/deployment/llm_serving_reader.hpp"
#include "sim/input/deployment/memory_reader.hpp"
#include "sim/input/faults/fault_reader.hpp"
#include "sim/input/neural/ops_reader.hpp"
#include "sim/input/scenario_reader.hpp"
#include "sim/input/system/architecture_reader.hpp"
#include "sim/input/system/conv_library_reader.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "sim/input/system/library_reader.hpp"
#include "sim/input/system/power_reader.hpp"
#include "sim/input/system/qos_reader.hpp"
#include "sim/input/system/scale_out.hpp"
#include "sim/input/system/system_reader.hpp"
#include "sim/input/system/wiring.hpp"
#include "sim/input/values/distribution_reader.hpp"
#include "sim/input/workload/arrivals_reader.hpp"
#include "sim/input/workload/client_reader.hpp"
#include "sim/input/workload/prefix_reader.hpp"
#include "sim/input/workload/traffic_reader.hpp"
#include "sim/input/workload/workload_reader.hpp"

namespace racksim {
namespace {

std::string type_of(const Parameter& parameter) {
  constexpr std::array<std::string_view, 15> dimensions{
      "whole number",       "number", "share",       "time",         "size",  "bandwidth",
      "FLOP rate",          "rate",   "length",      "energy a bit", "power", "temperature",
      "thermal resistance", "price",  "energy price"};
  const std::string_view dimension = dimensions.at(static_cast<std::size_t>(parameter.dimension));
  switch (parameter.form) {
    case Parameter::Form::quantity:
      return std::string{dimension};
    case Parameter::Form::drawn:
      return fmt::format("{}, drawn", dimension);
    case Parameter::Form::choice:
      return "`" + join({parameter.choices.begin(), parameter.choices.end()}, "`, `") + "`";
    case Parameter::Form::flag:
      return "`true`, `false`";
    case Parameter::Form::text:
      return "text";
    case Parameter::Form::nested:
      break;
  }
  return "nested";
}

std::string default_of(const Parameter& parameter) {
  if (parameter.fallback == required) return "required";
  return parameter.fallback == no_default || parameter.fallback == "{}"
             ? ""
             : fmt::format("`{}`", parameter.fallback);
}

std::string body(const Section& section) {
  std::string text = section.help.empty() ? "" : fmt::format("\n{}\n", section.help);
  if (!section.keys.empty()) text += "\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& each : section.keys) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", each.name, type_of(each), default_of(each), each.help);
  }
  return text;
}

std::string page_of(const Section& section) {
  return fmt::format("\n## {}\n{}", section.name, body(section));
}

std::string page_of(const Family& family) {
  std::string text = page_of(family.common);
  for (const Section& variant : family.variants)
    text += fmt::format("\n### `{}: {}`\n{}", family.discriminator, variant.name, body(variant));
  return text;
}

template <class... Parts>
std::string pages(const Parts&... parts) {
  return (page_of(parts) + ...);
}

}  // namespace

std::string key_reference() {
  return "# Scenario keys\n\nEvery key of the scenario format. [Writing scenarios](scenarios.md) has the "
         "rules that hold for all of them.\n"
         "This page is made from the declarations that the reader uses; `make docs` rewrites it.\n" +
         pages(scenario_section(), system_section(), node_family(), link_section(), scale_out_section(),
               qos_section(), deployment_section(), server_model_section(), precision_section(),
               parallel_section(), kv_cache_section(), offload_section(), speculation_section(),
               pools_section(), queue_section(), autoscale_section(), recovery_section(), memory_section(),
               weights_section(), embeddings_section(), batching_family(), routing_family(),
               admission_family(), workload_section(), arrivals_family(), schedule_step_section(),
               trace_columns_section(), prefix_section(), conversation_section(), slo_section(),
               retry_section(), hedge_section(), traffic_section(), training_section(), fault_family(),
               run_section(), sweep_section(), distribution_family(), device_section(), power_section(),
               thermal_section(), architecture_section(), gemm_section(), attention_section(),
               conv_library_section(), host_section(), link_type_section(), llm_section(), op_model_section(),
               op_group_section(), op_family(), engine_section(), library_section(),
               library_protocol_section(), library_algorithm_section(), figure_section());
}

}  // namespace racksim
