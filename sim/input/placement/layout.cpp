#include "sim/input/placement/layout.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "models/engine/cache/memory_budget.hpp"
#include "models/engine/execution/lockstep.hpp"
#include "models/fabric/collectives/domains.hpp"
#include "sim/core/text.hpp"
#include "sim/input/deployment/exchange_reader.hpp"
#include "sim/input/deployment/llm_serving_reader.hpp"
#include "sim/input/deployment/software_reader.hpp"
#include "sim/input/placement/placement.hpp"

namespace racksim::placement {
namespace {

KvLayout cache_layout(const LlmSpec& llm) {
  return KvLayout::of(llm.shard, llm.layout.block_size, llm.speculation.tokens);
}

/// A sequence of one block, in whole rounds of blocks.
Bytes least_cache(const LlmSpec& llm) {
  const KvLayout layout = cache_layout(llm);
  const std::int64_t rounds = blocks_holding(layout.blocks(1), layout.growth());
  return layout.block_bytes * real(rounds * layout.growth());
}

std::string remedy(LlmSpec llm, Bytes memory) {
  for (const std::int64_t tensor : tensor_degrees(llm.shard.shape)) {
    llm.shard.tensor = tensor;
    if (!sharding_problem(llm.shard) && memory_budget(llm, memory).cache >= least_cache(llm))
      return fmt::format("parallel.tensor: {} would fit", tensor);
  }
  return "no parallel.tensor would fit; add parallel.pipeline, or use a narrower precision or a larger "
         "device";
}

void check_arithmetic(const DeploymentSpec& spec, Precision weights, Context& context) {
  const std::optional<Precision> arithmetic = spec.device->arithmetic_for(weights);
  const std::string lacks = fmt::format("{} cannot multiply {}", spec.device->name, name_of(weights));
  if (!arithmetic) {
    std::vector<std::string> has;
    for (const auto& [precision, rate] : spec.device->peak) has.emplace_back(name_of(precision));
    throw LayoutError{spec.origin, "{} or anything wider; set 'precision' to one of: {}", lacks, join(has)};
  }
  if (element_bytes(*arithmetic) > element_bytes(weights)) {
    context.warn(spec.origin, "{}, so the weights are stored in it and computed in {}", lacks,
                 name_of(*arithmetic));
  }
}

/// What is not quantised runs in whichever 16-bit precision the device has.
void check_llm_arithmetic(const DeploymentSpec& spec, const LlmShard& shard, Context& context) {
  std::set<Precision> precisions;
  const auto add = [&](const WeightFormat& format) {
    if (format == released_mxfp4) precisions.insert(format.precision);
    if (element_bytes(format.activations) != 2 || format.activations == shard.weights.precision)
      precisions.insert(format.activations);
  };
  add(shard.weights);
  add(shard.format_of(Part::head, shard.shape.stored_parts));
  for (const LayerGroup& group : shard.shape.groups) {
    const LayerWork work = work_of(shard, group.layer);
    for (const auto* matrices : {&work.projections, &work.expert_matrices}) {
      for (const Projection& each : *matrices) add(shard.format_of(each.part, group.layer.stored));
    }
  }
  if (!spec.device->arithmetic_for(Precision::fp16) && !spec.device->arithmetic_for(Precision::bf16))
    precisions.insert(shard.weights.precision);
  for (const Precision precision : precisions) check_arithmetic(spec, precision, context);
}

void size_cache(DeploymentDraft& draft, LlmSpec& llm, Context& context) {
  const DeploymentSpec& spec = draft.spec;
  const LlmShard& shard = llm.shard;
  if (const auto problem = sharding_problem(shard)) {
    throw LayoutError{spec.origin, *problem};
  }
  const MemoryBudget budget = memory_budget(llm, spec.device->memory);
  const Bytes cache = budget.cache + (draft.kv_tokens ? budget.unused : Bytes{});
  if (cache < least_cache(llm)) {
    const Bytes free = std::max(Bytes{}, budget.weights + cache - least_cache(llm));
    throw LayoutError(spec.origin,
                      "the weights need {} a device and {} is free, once the engine has reserved {}; {}",
                      format_bytes(budget.weights), format_bytes(free), format_bytes(budget.reserved),
                      remedy(llm, spec.device->memory));
  }
  const KvLayout& layout = llm.layout = cache_layout(llm);
  const double token_bytes = layout.block_bytes.value * real(layout.growth()) / real(layout.block_size);
  const auto room = static_cast<std::int64_t>(std::min(1e18, cache.value) / token_bytes);
  if (draft.kv_tokens.value_or(0) > room) {
    throw LayoutError{
        spec.origin,
        "the weights leave room for {} of KV cache; lower kv_cache.tokens or raise parallel.tensor",
        counted(room, "token")};
  }
  llm.kv_blocks = draft.kv_tokens.value_or(room) / layout.block_size * layout.growth();
  if (llm.kv_blocks < layout.blocks(1)) {
    throw LayoutError{spec.origin, "a sequence's state alone takes the room of {}; raise kv_cache.tokens",
                      counted(std::llround(least_cache(llm).value / token_bytes), "token")};
  }
  llm.kv_tokens = layout.tokens_in(llm.kv_blocks);
  if (llm.kv_tokens + 1 < shard.shape.context) {
    context.warn(spec.origin, "the longest request that fits the KV cache is {}, though the model allows {}",
                 counted(llm.kv_tokens + 1, "token"), format_count(shard.shape.context));
  }
}

void check_pass(const DeploymentSpec& spec, const PassSpec& pass, Context& context) {
  const OpModel& model = pass.model;
  std::set<Precision> precisions;
  for (const Op& op : model.ops) precisions.insert(model.precision_of(op));
  for (const Precision precision : precisions) check_arithmetic(spec, precision, context);

  const Bytes usable = spec.device->memory * pass.engine.memory_share.value_or(0.9);
  const Bytes weights = spec.pass_weights();
  const Bytes each = model.activation_bytes({1, model.context});
  if (weights + each > usable) {
    const bool tables_matter =
        spec.placed ? spec.placed->local_shard.value > 0 : model.table_bytes() > weights / 2;
    throw LayoutError(
        spec.origin,
        "the weights need {} and one request's activations {}, and {} is free; {}use a narrower "
        "precision or a larger device",
        format_bytes(weights), format_bytes(each), format_bytes(usable),
        tables_matter ? "keep less of the tables in HBM, with memory.embeddings, or " : "");
  }
  const std::int64_t max_batch = std::get<ServerSpec>(spec.model).max_batch;
  if (const Bytes all = each * real(max_batch); weights + all > usable) {
    throw LayoutError(spec.origin,
                      "a batch of {} needs {} for activations and the weights leave {}; "
                      "batching.max_batch: {} would fit",
                      max_batch, format_bytes(all), format_bytes(usable - weights),
                      static_cast<std::int64_t>((usable - weights) / each));
  }
}

void check_embeddings(const DeploymentSpec& spec) {
  if (!spec.placed || spec.placed->local_shard <= spec.device->memory) return;
  throw LayoutError{
      spec.placed->origin,
      "each device would hold {} of the tables and has {}; raise parallel.tensor, or keep less in HBM",
      format_bytes(spec.placed->local_shard), format_bytes(spec.device->memory)};
}

void warn_of_straddling(const DeploymentSpec& spec, const System& system, Context& context) {
  for (const std::vector<NodeId>& replica : spec.replicas) {
    for (const std::vector<NodeId>& devices : lockstep_groups(spec.llm()->shard, replica)) {
      const auto elsewhere = std::ranges::find_if(
          devices, [&](NodeId device) { return system.copy_of[device] != system.copy_of[devices.front()]; });
      if (elsewhere == devices.end()) continue;
      context.warn(spec.origin,
                   "{} and {} share a replica but lie in different copies, so its "
                   "collectives cross the scale-out network",
                   system.topology.nodes[devices.front()].name, system.topology.nodes[*elsewhere].name);
      return;
    }
  }
}

bool experts_span_domains(const DeploymentSpec& spec, const ScaleUpWiring& wiring) {
  const auto stage = static_cast<std::size_t>(spec.llm()->shard.data * spec.llm()->shard.tensor);
  return std::ranges::any_of(spec.replicas, [&](std::span<const NodeId> devices) {
    for (std::size_t first = 0; first < devices.size(); first += stage) {
      if (!wiring.joins(devices.subspan(first, stage))) return true;
    }
    return false;
  });
}

}  // namespace

std::vector<DeploymentSpec> lay_out(std::vector<DeploymentDraft> drafts,
                                    const std::vector<TrafficSpec>& traffic,
                                    const std::vector<FaultSpec>& faults, const System& system,
                                    Context& context) {
  place(drafts, traffic, faults, system.topology);
  std::vector<DeploymentSpec> specs;
  std::optional<ScaleUpWiring> wiring;
  for (DeploymentDraft& draft : drafts) {
    if (auto* llm = std::get_if<LlmSpec>(&draft.spec.model)) {
      check_llm_arithmetic(draft.spec, llm->shard, context);
      read_software(draft, system.topology, context);
      read_block_size(draft);
      size_cache(draft, *llm, context);
      warn_of_straddling(draft.spec, system, context);
      if (llm->shard.exchanges_tokens() && !wiring) wiring.emplace(system.topology);
      choose_exchanges(draft, wiring && experts_span_domains(draft.spec, *wiring), context);
    }
    if (const PassSpec* pass = draft.spec.pass()) check_pass(draft.spec, *pass, context);
    check_embeddings(draft.spec);
    specs.push_back(std::move(draft.spec));
  }
  return specs;
}

}  // namespace racksim::placement
