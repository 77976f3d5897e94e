#include "sim/input/deployment/engine_reader.hpp"

#include <algorithm>
#include <variant>

#include "sim/input/values/entry_keys.hpp"

namespace racksim {
namespace {

struct EngineKey {
  Parameter declared;
  std::variant<double EngineSpec::*, double KernelSpeeds::*, bool EngineSpec::*, std::int64_t EngineSpec::*>
      member;
  unsigned traits = 0;
};

constexpr unsigned fitted = 1;    ///< To serving runs.
constexpr unsigned llm_only = 2;  ///< Only an LLM's steps use it.

const std::vector<EngineKey>& engine_keys() {
  using enum Dimension;
  constexpr Bounds overhead{0, true, 3600};
  static const std::vector<EngineKey> keys{
      {key::quantity("request_overhead", time, overhead, "3 ms",
                     "Time on a host core before a request is queued."),
       &EngineSpec::request_overhead_s, fitted},
      {key::quantity("token_overhead", time, overhead, "1 us",
                     "More such time for each token of the prompt."),
       &EngineSpec::token_overhead_s},
      {key::quantity("step_overhead", time, overhead, "400 us",
                     "Host time in each step, with the devices idle."),
       &EngineSpec::step_overhead_s, fitted},
      {key::quantity("sequence_overhead", time, overhead, "10 us",
                     "More such time for each sequence in the step."),
       &EngineSpec::sequence_overhead_s, fitted},
      {key::quantity("launch_overhead", time, overhead, "0.4 us", "Time between one kernel and the next."),
       &EngineSpec::launch_overhead_s, fitted},
      {key::quantity(
           "eager_launch", time, overhead, "50 us",
           "Host time to launch each kernel of a step that contains prefill, and so has no CUDA graph."),
       &EngineSpec::eager_launch_s, fitted | llm_only},
      {key::flag("prompts_first", "false", "Whether decoding waits while there is a prompt to work on."),
       &EngineSpec::prompts_first, llm_only},
      {key::quantity("gemm_speed", share, up_to_one, "90%",
                     "The speed of its matrix products over that of the architecture's."),
       &KernelSpeeds::gemm, fitted | llm_only},
      {key::quantity("expert_speed", share, up_to_one, "40%",
                     "The same for the arithmetic of routed experts."),
       &KernelSpeeds::experts, fitted | llm_only},
      {key::quantity("prompt_attention_speed", share, up_to_one, "70%",
                     "The same for attention over prompts."),
       &KernelSpeeds::prompt_attention, fitted | llm_only},
      {key::quantity("decode_attention_speed", share, up_to_one, "90%",
                     "The same for attention in decoding."),
       &KernelSpeeds::decode_attention, fitted | llm_only},
      {key::flag("fuses", "true", "Whether a one-pass model's element-wise work joins the kernel before it."),
       &EngineSpec::fuses},
      {key::quantity("collective_overhead", time, overhead, "6 us",
                     "Time to launch and synchronise each collective."),
       &EngineSpec::collective_overhead_s, fitted | llm_only},
      {key::quantity("collective_efficiency", share, up_to_one, "60%",
                     "The share of the links' payload rate that its own collectives reach."),
       &EngineSpec::collective_efficiency, fitted | llm_only},
      {key::quantity("memory_share", share, up_to_one, "90%",
                     "The share of a device's memory that holds weights and the KV cache."),
       &EngineSpec::memory_share},
      {key::quantity("max_batch", count, one_to(1e6), "256", "The default of `batching.max_batch`."),
       &EngineSpec::max_batch},
      {key::quantity("max_tokens", count, one_to(1e6), "8192", "The default of `batching.max_tokens`."),
       &EngineSpec::max_tokens, llm_only},
      {key::quantity("block_size", count, one_to(65536), "16", "The default of `kv_cache.block_size`."),
       &EngineSpec::block_size, llm_only}};
  return keys;
}

template <class Value>
auto& value_in(auto& engine, Value EngineSpec::* member) {
  return engine.*member;
}
auto& value_in(auto& engine, double KernelSpeeds::* member) { return engine.speeds.*member; }

void read_into(double& value, MapReader& map, std::string_view name) { value = map.number(name); }
void read_into(bool& value, MapReader& map, std::string_view name) { value = map.flag(name); }
void read_into(std::int64_t& value, MapReader& map, std::string_view name) { value = map.count(name); }

}  // namespace

const Section& engine_section() {
  static const Section section = [] {
    Section made{"engine",
                 "A deployment's `engine`: a name from `racksim catalog engines`, or a map. The defaults are "
                 "those of a "
                 "typical engine; `ideal` has no costs.",
                 {base_key(), calibrated_on_key()}};
    for (const EngineKey& each : engine_keys()) made.keys.push_back(each.declared);
    return made;
  }();
  return section;
}

EngineSpec read_engine(const Field& field, const Catalog& catalog) {
  EngineSpec engine{inherited_name(field, catalog, "engines")};
  MapReader map{field, engine_section()};
  engine.calibrated_on = read_calibrated_on(map);
  // Defaults enter the resolved scenario, and so a sweep's hash, in the order that they are read.
  std::vector<EngineKey> keys = engine_keys();
  const auto at = [&](std::string_view name) {
    return std::ranges::find(keys, name, [](const EngineKey& each) { return each.declared.name; });
  };
  std::rotate(at("eager_launch"), at("fuses"), at("memory_share"));
  for (const EngineKey& each : keys)
    std::visit([&](auto member) { read_into(value_in(engine, member), map, each.declared.name); },
               each.member);
  return engine;
}

std::vector<std::string> changed_llm_keys(const EngineSpec& engine, const Catalog& catalog) {
  Node entry = catalog.has("engines", engine.name) ? Node::scalar(engine.name) : Node::map();
  const EngineSpec base = read_engine({&entry}, catalog);
  const auto differs = [&](auto member) { return value_in(engine, member) != value_in(base, member); };
  std::vector<std::string> names;
  for (const EngineKey& each : engine_keys()) {
    if ((each.traits & llm_only) != 0 && std::visit(differs, each.member))
      names.emplace_back(each.declared.name);
  }
  return names;
}

std::vector<std::string_view> engine_fitted_keys() {
  std::vector<std::string_view> names;
  for (const EngineKey& each : engine_keys()) {
    if ((each.traits & fitted) != 0) names.push_back(each.declared.name);
  }
  return names;
}

}  // namespace racksim
