#include "sim/input/deployment/engine_reader.hpp"

#include "sim/input/values/entry_keys.hpp"

namespace racksim {

using enum Dimension;

const Section& engine_section() {
  constexpr Bounds overhead{0, true, 3600};
  static const Section section{
      "engine",
      "A deployment's `engine`: a name from `racksim catalog engines`, or a map. The defaults are those of a "
      "typical engine; `ideal` has no costs.",
      {base_key(),
       calibrated_on_key(),
       key::quantity("request_overhead", time, overhead, "3 ms",
                     "Time on a host core before a request is queued."),
       key::quantity("token_overhead", time, overhead, "1 us",
                     "More such time for each token of the prompt."),
       key::quantity("step_overhead", time, overhead, "400 us",
                     "Host time in each step, with the devices idle."),
       key::quantity("sequence_overhead", time, overhead, "10 us",
                     "More such time for each sequence in the step."),
       key::quantity("launch_overhead", time, overhead, "0.4 us", "Time between one kernel and the next."),
       key::quantity(
           "eager_launch", time, overhead, "50 us",
           "Host time to launch each kernel of a step with a prompt, which no recorded graph fits."),
       key::flag("prompts_first", "false", "Whether decoding waits while there is a prompt to work on."),
       key::quantity("gemm_speed", share, up_to_one, "90%",
                     "The speed of its matrix products over that of the architecture's."),
       key::quantity("expert_speed", share, up_to_one, "40%",
                     "The same for the arithmetic of routed experts."),
       key::quantity("prompt_attention_speed", share, up_to_one, "70%",
                     "The same for attention over prompts."),
       key::quantity("decode_attention_speed", share, up_to_one, "90%",
                     "The same for attention in decoding."),
       key::flag("fuses", "true", "Whether a one-pass model's element-wise work joins the kernel before it."),
       key::quantity("collective_overhead", time, overhead, "6 us",
                     "Time to launch and synchronise each collective."),
       key::quantity("collective_efficiency", share, up_to_one, "60%",
                     "The share of the links' payload rate that its own collectives reach."),
       key::quantity("memory_share", share, up_to_one, "90%",
                     "The share of a device's memory that holds weights and the KV cache."),
       key::quantity("max_batch", count, one_to(1e6), "256", "The default of `batching.max_batch`."),
       key::quantity("max_tokens", count, one_to(1e6), "8192", "The default of `batching.max_tokens`."),
       key::quantity("block_size", count, one_to(65536), "16", "The default of `kv_cache.block_size`.")}};
  return section;
}

EngineSpec read_engine(const Field& field, const Catalog& catalog) {
  EngineSpec engine{inherited_name(field, catalog, "engines")};
  MapReader map{field, engine_section()};
  engine.calibrated_on = read_calibrated_on(map);
  engine.request_overhead_s = map.number("request_overhead");
  engine.token_overhead_s = map.number("token_overhead");
  engine.step_overhead_s = map.number("step_overhead");
  engine.sequence_overhead_s = map.number("sequence_overhead");
  engine.launch_overhead_s = map.number("launch_overhead");
  engine.fuses = map.flag("fuses");
  engine.collective_overhead_s = map.number("collective_overhead");
  engine.collective_efficiency = map.number("collective_efficiency");
  engine.eager_launch_s = map.number("eager_launch");
  engine.prompts_first = map.flag("prompts_first");
  engine.speeds = {map.number("gemm_speed"), map.number("expert_speed"), map.number("prompt_attention_speed"),
                   map.number("decode_attention_speed")};
  engine.memory_share = map.number("memory_share");
  engine.max_batch = map.count("max_batch");
  engine.max_tokens = map.count("max_tokens");
  engine.block_size = map.count("block_size");
  return engine;
}

std::vector<std::string> changed_llm_keys(const EngineSpec& engine, const Catalog& catalog) {
  Node entry = catalog.has("engines", engine.name) ? Node::scalar(engine.name) : Node::map();
  const EngineSpec base = read_engine({&entry}, catalog);
  std::vector<std::string> keys;
  const auto note = [&](bool changed, const char* name) {
    if (changed) keys.emplace_back(name);
  };
  note(engine.eager_launch_s != base.eager_launch_s, "eager_launch");
  note(engine.prompts_first != base.prompts_first, "prompts_first");
  note(engine.speeds.gemm != base.speeds.gemm, "gemm_speed");
  note(engine.speeds.experts != base.speeds.experts, "expert_speed");
  note(engine.speeds.prompt_attention != base.speeds.prompt_attention, "prompt_attention_speed");
  note(engine.speeds.decode_attention != base.speeds.decode_attention, "decode_attention_speed");
  note(engine.collective_overhead_s != base.collective_overhead_s, "collective_overhead");
  note(engine.collective_efficiency != base.collective_efficiency, "collective_efficiency");
  note(engine.max_tokens != base.max_tokens, "max_tokens");
  note(engine.block_size != base.block_size, "block_size");
  return keys;
}

std::vector<std::string_view> engine_fitted_keys() {
  return {"request_overhead",       "step_overhead",       "sequence_overhead",    "launch_overhead",
          "eager_launch",           "gemm_speed",          "expert_speed",         "prompt_attention_speed",
          "decode_attention_speed", "collective_overhead", "collective_efficiency"};
}

}  // namespace racksim
