#include "sim/input/deployment/software_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/device/kernels/measured_kernels.hpp"
#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/deployment/runtime_reader.hpp"
#include "sim/input/files/engine_kernels.hpp"
#include "sim/input/values/date.hpp"

namespace racksim {
namespace {

struct Software {
  std::optional<Date> date;
  bool mature = false;
  bool stated = false;
};

Software read_software_key(MapReader& map) {
  const bool stated = map.has("software");
  const Field field = map.field("software");
  const std::string word = lower_case(field.text());
  const Software software{parse_date(word), word == "mature", stated};
  if (!software.date && !software.mature && word != "latest")
    field.fail("expected latest, mature, or a date such as 2026-03-15");
  return software;
}

/// Of the slowest host, since any may run a rank.
double core_speed_in(const Topology& topology) {
  double slowest = HUGE_VAL;
  for (const NodeSpec& node : topology.nodes) {
    if (node.host) slowest = std::min(slowest, node.host->core_speed);
  }
  return std::isinf(slowest) ? 1 : slowest;
}

void put_on_runtime(MapReader& map, const Software& software, const DeviceSpec& device, double core_speed,
                    LlmSpec& llm, Context& context) {
  if (!llm.engine.uses_runtime) map.refuse("runtime", "has no effect on an engine without `uses_runtime`");
  if (llm.engine.uses_runtime && !device.architecture.runtime.empty())
    map.fill("runtime", device.architecture.runtime);
  const Runtime runtime =
      map.has("runtime") ? read_runtime(map.field("runtime"), *context.catalog) : Runtime{};
  if ((software.mature || (software.date && !llm.engine.uses_runtime)) && !runtime.launched)
    context.warn(map.field("software").origin(), "has no effect without a runtime that has a launch date");
  if (software.date && runtime.launched && *software.date < *runtime.launched) {
    throw LayoutError{map.field("software").origin(),
                      fmt::format("is before {}, when {} was launched", format_date(*runtime.launched),
                                  device.architecture.name)};
  }
  const double latest = runtime.latest_immaturity();
  double immaturity = software.mature ? 0 : latest;
  if (software.date) immaturity = runtime.immaturity(*software.date);
  const double gap = std::max(runtime.kernel_gap, runtime.overhead_gap);
  llm.software = {runtime.name, software.stated, immaturity < latest,
                  std::max(1.0, (1 + gap * latest) / (1 + gap * immaturity)), 1 + gap * immaturity};
  llm.engine = engine_on(llm.engine, runtime, immaturity, core_speed);
}

void read_limits(MapReader& map, LlmSpec& llm) {
  const EngineSpec& engine = llm.engine;
  const auto is_built_in = [&](std::string_view key) {
    return map.field("engine").node->find(key)->origin.file.starts_with(built_in_prefix);
  };
  // A limit that a user writes is of one rank, unless the user also asks for the division.
  const auto of_one_rank = [&](std::string_view key, std::int64_t limit) {
    const bool divided = engine.divides_limits && llm.shard.exchanges_tokens() &&
                         (is_built_in(key) || !is_built_in("divides_limits"));
    return std::max<std::int64_t>(1, divided ? limit / llm.shard.data : limit);
  };
  MapReader batching = batching_reader(map, /*is_llm=*/true);
  batching.fill("max_batch", std::to_string(of_one_rank("max_batch", engine.max_batch)));
  batching.fill("max_tokens", std::to_string(std::max(llm.speculation.queries(),
                                                      of_one_rank("max_tokens", engine.max_tokens))));
  llm.max_batch = batching.count("max_batch");
  llm.max_tokens = batching.count("max_tokens");
  if (llm.max_tokens < llm.speculation.queries())
    batching.self().fail("leaves no room for a sequence; max_tokens must be above speculation.tokens");
}

void read_overlap(MapReader& map, LlmSpec& llm, Context& context) {
  llm.two_batch_overlap = map.choice("overlap") == 1 && llm.shard.exchanges_tokens();
  if (map.choice("overlap") == 1 && !llm.two_batch_overlap)
    context.warn(map.field("overlap").origin(), "has no effect without experts and a parallel.data above 1");
}

void read_kernel_times(const Field& field, const DeviceSpec& device, LlmSpec& llm, Context& context) {
  for (const Field& name : field.node->is_list() ? field.items() : std::vector{field}) {
    const MeasuredKernels table =
        read_kernel_table(context.locate(name), name.origin(), device, llm.engine.name);
    if (!has_measured_shape(device, llm.shard, table))
      context.warn(name.origin(),
                   "has no effect: no kernel of this model and layout has a shape that it measures");
    llm.measured_kernels.insert(llm.measured_kernels.end(), table.begin(), table.end());
  }
}

}  // namespace

void read_software(DeploymentDraft& draft, const Topology& topology, Context& context) {
  auto& llm = std::get<LlmSpec>(draft.spec.model);
  const DeviceSpec& device = *draft.spec.device;
  MapReader map{draft.field, deployment_section()};
  const Software software = read_software_key(map);
  llm.engine = llm.stated_engine =
      apply_engine_cases(map.field("engine"),
                         {&device, software.date, llm.speculation.tokens > 0, llm.shard.exchanges_tokens(),
                          llm.shard.weights.has_block_scales(), llm.shard.shape.experts > 0},
                         *context.catalog);
  put_on_runtime(map, software, device, core_speed_in(topology), llm, context);
  read_limits(map, llm);
  read_overlap(map, llm, context);
  llm.cold_start = map.flag("cold_start");
  if (map.has("kernel_times")) read_kernel_times(map.field("kernel_times"), device, llm, context);
}

EngineSpec engine_on_device(Node engine, const DeviceSpec& device, const Catalog& catalog) {
  read_engine({&engine}, catalog);
  EngineSpec spec = apply_engine_cases({&engine}, {&device}, catalog);
  if (!spec.uses_runtime || device.architecture.runtime.empty()) return spec;
  Node name = Node::scalar(device.architecture.runtime);
  const Runtime runtime = read_runtime({&name}, catalog);
  return engine_on(std::move(spec), runtime, runtime.latest_immaturity(), 1);
}

}  // namespace racksim
