#include "sim/input/deployment/llm_serving_reader.hpp"

#include <fmt/core.h>

#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim {
namespace {

using enum Dimension;

void read_precisions(MapReader& deployment, LlmShard& shard) {
  if (const std::optional<Precision> stored = shard.shape.stored_precision;
      stored && !deployment.has("precision")) {
    // A checkpoint's precision is that of its weights; the cache stays at 16 bits.
    deployment.fill("precision", "{}");
    MapReader{deployment.field("precision"), precision_section()}.fill("weights",
                                                                       std::string{name_of(*stored)});
  }
  const Field field = deployment.field("precision");
  if (field.node->is_scalar()) {
    shard.weights = shard.kv = read_precision(field);
    return;
  }
  MapReader map{field, precision_section()};
  shard.weights = static_cast<Precision>(map.choice("weights"));
  shard.kv = static_cast<Precision>(map.choice("kv"));
}

void read_parallel(const Field& field, LlmShard& shard) {
  MapReader map{field, parallel_section()};
  shard.tensor = map.count("tensor");
  shard.data = map.count("data");
  shard.pipeline = map.count("pipeline");
  shard.expert = map.count("expert");
  if (shard.shape.experts == 0) {
    for (const char* name : {"redundant_experts", "expert_skew", "popularity_cv"})
      map.refuse(name, "has no effect on a model without experts");
    return;
  }
  shard.redundant_experts = map.count("redundant_experts");
  shard.expert_skew = map.number("expert_skew");
  shard.popularity_cv = map.number("popularity_cv");
}

void read_kv_cache(const Field& field, LlmSpec& llm, DeploymentDraft& draft) {
  MapReader map{field, kv_cache_section()};
  map.fill("block_size", std::to_string(llm.engine.block_size));
  llm.layout = KvLayout::of(llm.shard.shape, map.count("block_size"));
  if (map.has("tokens")) draft.kv_tokens = map.count("tokens");
  if (const std::int64_t least = llm.layout.block_size * llm.shard.pipeline;
      draft.kv_tokens.value_or(least) < least) {
    map.field("tokens").fail(fmt::format("is less than one block for each micro-batch, or {} tokens", least));
  }
  const bool can_share = llm.layout.full_groups > 0;
  map.fill("prefix_cache", can_share ? "true" : "false");
  llm.prefix_cache = map.flag("prefix_cache");
  if (llm.prefix_cache && !can_share)
    map.field("prefix_cache").fail("needs layers with full attention, and this model's all have a window");
  if (map.has("offload")) {
    MapReader offload{map.field("offload"), offload_section()};
    llm.offload = {offload.self().origin(), offload.choice("to") == 0 ? MemoryTier::host : MemoryTier::pool,
                   Bytes{offload.number("capacity")}};
  }
  map.fill("preemption", llm.offload ? "swap" : "recompute");
  llm.swaps = map.choice("preemption") == 1;
  if (llm.swaps && !llm.offload)
    map.field("preemption")
        .fail("'swap' needs somewhere to go, such as offload: {to: host, capacity: 500 GB}");
  if (!llm.swaps && !llm.prefix_cache)
    map.refuse("offload", "has no effect without prefix_cache or swapping");
}

}  // namespace

LlmSpec read_llm(MapReader& deployment, Context& context, DeploymentDraft& draft) {
  LlmSpec llm;
  llm.shard.shape = read_llm_shape(deployment.field("model"), context);
  read_parallel(deployment.field("parallel"), llm.shard);
  if (llm.shard.expert == 1 && llm.shard.expert_skew > 1)
    context.warn(deployment.field("parallel").origin(), "expert_skew has no effect while expert is 1");
  draft.devices_each = static_cast<std::size_t>(llm.shard.data * llm.shard.tensor * llm.shard.pipeline);
  read_precisions(deployment, llm.shard);
  llm.engine = read_engine(deployment.field("engine"), *context.catalog);
  if (deployment.has("speculation")) {
    MapReader map{deployment.field("speculation"), speculation_section()};
    llm.speculation = {map.count("tokens"), map.number("acceptance"), map.number("draft_cost")};
  }

  MapReader batching = batching_reader(deployment, /*is_llm=*/true);
  batching.fill("max_batch", std::to_string(llm.engine.max_batch));
  batching.fill("max_tokens", std::to_string(llm.engine.max_tokens));
  llm.max_batch = batching.count("max_batch");
  llm.max_tokens = batching.count("max_tokens");
  if (llm.lane_batch() < 1) {
    batching.self().fail(
        "leaves no room for a sequence; max_batch must be at least parallel.pipeline, and max_tokens above "
        "speculation.tokens");
  }
  read_kv_cache(deployment.field("kv_cache"), llm, draft);
  return llm;
}

const Section& precision_section() {
  const std::vector<std::string_view> names{precision_names.begin(), precision_names.end()};
  static const Section section{
      "deployments.NAME.precision",
      "Weights narrower than the device can multiply are stored narrow and computed wide, with a warning.",
      {key::choice("weights", names, "bf16", "Of the weights."),
       key::choice("kv", names, "bf16", "Of the KV cache.")}};
  return section;
}

const Section& kv_cache_section() {
  static const Section section{
      "deployments.NAME.kv_cache",
      "A prompt that cannot fit is rejected, and a request that outgrows the cache fails; neither is "
      "truncated.",
      {key::quantity("block_size", count, one_to(65536), no_default,
                     "Tokens in a block; by default the engine's."),
       key::quantity("tokens", count, one_to(1e12), no_default,
                     "Each data rank's capacity, rounded down to blocks; by default what the weights leave "
                     "of the engine's share of memory."),
       key::flag("prefix_cache", no_default,
                 "Whether prompts share what they have in common; on unless every layer has a window."),
       key::nested("offload", no_default, "A second tier for prefixes and swapped requests."),
       key::choice(
           "preemption", {"recompute", "swap"}, no_default,
           "What becomes of a preempted request's cache; by default `swap` if there is an `offload`.")}};
  return section;
}

const Section& offload_section() {
  static const Section section{
      "deployments.NAME.kv_cache.offload",
      "",
      {key::choice("to", {"host", "pool"}, required,
                   "The nearest such node, shared by the deployment's replicas that use it."),
       key::quantity("capacity", size, positive, required, "What it may fill of each such node.")}};
  return section;
}

const Section& speculation_section() {
  static const Section section{
      "deployments.NAME.speculation",
      "Each decode step drafts some tokens and verifies them in one pass, and yields those accepted and one "
      "more.",
      {key::quantity("tokens", count, {0, true, 64}, required, "Drafted for each step."),
       key::quantity("acceptance", share, zero_to_one, required,
                     "The chance that a token is accepted, if those before it were."),
       key::quantity("draft_cost", share, zero_or_more, "5%",
                     "The time to draft one token, over the kernels of a plain decode step.")}};
  return section;
}

}  // namespace racksim
