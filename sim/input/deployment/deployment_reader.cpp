#include "sim/input/deployment/deployment_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/deployment/fleet_reader.hpp"
#include "sim/input/deployment/llm_serving_reader.hpp"
#include "sim/input/deployment/memory_reader.hpp"
#include "sim/input/neural/ops_reader.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "sim/input/values/references.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

using enum Dimension;

constexpr std::array llm_keys{"kv_cache", "speculation", "exchange",     "decode_exchange", "software",
                              "runtime",  "overlap",     "kernel_times", "cold_start"};

bool is_server(const Node& model) {
  return model.find("service_time") != nullptr || model.find("batch_times") != nullptr;
}

std::map<std::int64_t, double> read_batch_times(const Field& field) {
  std::map<std::int64_t, double> times;
  for (const Field& entry : field.entries()) {
    Node size = Node::scalar(entry.node->key, entry.node->key_origin);
    const auto batch = static_cast<std::int64_t>(Field{&size, field.path}.number(count, one_to(1e6)));
    if (!times.emplace(batch, entry.number(time, {0, false, horizon_seconds})).second)
      entry.fail("this size is given twice");
  }
  if (times.empty()) field.fail("needs at least one time, such as {1: 1.4 ms}");
  return times;
}

Precision read_pass_precision(const Field& field) {
  if (field.node->is_scalar()) return read_precision(field);
  MapReader map{field, precision_section()};
  for (const Parameter& each : precision_section().keys) {
    if (each.name != "weights") map.refuse(each.name, "is for LLMs only");
  }
  map.fill("weights", "bf16");
  return read_precision(map.field("weights"));
}

ServerSpec read_op_server(MapReader& deployment, Context& context) {
  for (const char* name : llm_keys) deployment.refuse(name, "is for LLMs only");
  const Field model = deployment.field("model");
  PassSpec pass{read_op_model(model, context)};
  const bool has_own_precisions = MapReader{model, op_model_section()}.has("miopen_log");
  if (!has_own_precisions) deployment.fill("precision", "bf16");
  if (deployment.has("precision"))
    pass.model.set_precision(read_pass_precision(deployment.field("precision")));
  deployment.fill("engine", "pytorch");
  pass.engine = read_engine(deployment.field("engine"), *context.catalog);
  if (const std::vector<std::string> keys = changed_llm_keys(pass.engine, *context.catalog); !keys.empty())
    deployment.field("engine").fail("'{}' has no effect on a one-pass model", keys.front());
  if (const Node* cases = deployment.field("engine").node->find("cases");
      cases != nullptr && std::ranges::any_of(cases->children, [](const Node& each) {
        return !each.origin.file.starts_with(built_in_prefix);
      }))
    deployment.field("engine").fail("'cases' has no effect on a one-pass model");
  if (deployment.field("engine").node->find("moe_backend") != nullptr)
    deployment.field("engine").fail("'moe_backend' has no effect on a one-pass model");
  // Only an engine that serves text has a tokeniser.
  if (pass.engine.front_end.token_s > 0 && context.catalog->has("engines", pass.engine.name) &&
      context.catalog->entry("engines", pass.engine.name, {}).body.find("token_overhead") != nullptr) {
    context.warn(deployment.field("engine").origin(),
                 "{}'s host times are those of serving LLMs, and add {} to each request and {} to "
                 "each batch; {{base: pytorch, fuses: true}} is a fusing engine without them",
                 pass.engine.name, format_seconds(pass.engine.front_end.request_s),
                 format_seconds(pass.engine.host.step_s));
  }
  return {std::move(pass)};
}

ServerSpec read_timed_server(MapReader& deployment) {
  constexpr std::string_view why = "has no effect on a model with 'service_time' or 'batch_times'";
  deployment.refuse_each({"precision", "engine"}, why);
  for (const char* name : llm_keys) deployment.refuse(name, why);
  MapReader model{deployment.field("model"), server_model_section()};
  ServerSpec server;
  if (model.has("service_time")) {
    model.refuse("batch_times", "cannot be combined with 'service_time'");
    server.service_time = model.distribution("service_time");
  } else {
    server.batch_times = read_batch_times(model.field("batch_times"));
  }
  return server;
}

ServerSpec read_server(MapReader& deployment, Context& context) {
  ServerSpec server = is_server(*deployment.field("model").node) ? read_timed_server(deployment)
                                                                 : read_op_server(deployment, context);
  const std::int64_t largest = server.batch_times.empty() ? 1 : server.batch_times.rbegin()->first;
  MapReader batching = batching_reader(deployment, /*is_llm=*/false);
  batching.fill("max_batch", std::to_string(server.pass ? server.pass->engine.max_batch : largest));
  server.max_batch = batching.count("max_batch");
  if (!server.batch_times.empty() && server.max_batch > largest) {
    batching.field("max_batch")
        .fail("is above {}, the largest size in 'batch_times'; add a time for it", largest);
  }
  server.window = batching.duration("window");
  if (batching.variant() == "adaptive") {
    server.target = batching.duration("target");
    if (server.max_batch == 1) batching.self().fail("'adaptive' needs a max_batch above 1");
  }
  if (server.max_batch == 1 && server.window > Duration{})
    context.warn(batching.field("window").origin(), "has no effect while max_batch is 1");
  return server;
}

void warn_of_policies(const DeploymentSpec& spec, const Field& admission, Context& context) {
  for (const AdmissionSpec& policy : spec.admission) {
    const std::string_view kind = policy.kind->section.name;
    if (kind == "utilisation" && spec.llm() != nullptr && !policy.settings.has("capacity")) {
      context.warn(admission.origin(),
                   "an LLM is busy whenever it has one request, so 'utilisation' refuses at a light load; "
                   "give it a 'capacity'");
    }
    if (kind != "queue_limit" && policy.scope == Scope::replica && spec.routing.kind->holds_requests) {
      context.warn(admission.origin(),
                   "under shared_queue, '{}' applies to all the replicas together, not to each", policy.name);
    }
  }
}

DeploymentDraft read_fleet_draft(const Field& field, const std::string& name, const Topology& topology,
                                 const NodeNames& names, AdmissionSetting tenants, Context& context) {
  MapReader map{field, deployment_section()};
  DeploymentDraft draft{{{}, name, field.origin()}};
  const Node& model = *map.field("model").node;
  tenants.has_tokens = !is_server(model) && !is_op_model(model, *context.catalog);
  draft.field = field;
  draft.replicas = static_cast<std::size_t>(map.count("replicas"));
  if (tenants.has_tokens) {
    draft.spec.model = read_llm(map, context, draft);
    if (!draft.spec.llm()->engine.fuses) {
      context.warn(map.field("engine").origin(),
                   "an LLM's kernels are always timed as fused, so its steps are too short for an engine "
                   "that does not fuse");
    }
  } else {
    MapReader parallel{map.field("parallel"), parallel_section()};
    parallel.refuse_each({"data", "pipeline", "expert", "redundant_experts", "expert_skew", "popularity_cv"},
                         "is for LLMs only");
    draft.devices_each = static_cast<std::size_t>(parallel.count("tensor"));
    draft.spec.model = read_server(map, context);
    if (draft.spec.pass() != nullptr && draft.devices_each > 1)
      map.field("parallel").fail("a list of operators runs on one device; add 'replicas' instead");
  }
  if (map.has("devices")) draft.devices = read_devices(map.field("devices"), topology, names);
  draft.spread = map.choice("placement") == 1;
  draft.on_faults = map.flag("on_faults");
  draft.spec.placed = read_placed_data(map.field("memory"), draft.devices_each, draft.spec);
  draft.spec.traffic_class = read_class(map, topology);
  read_fleet(map, tenants, draft);
  draft.spec.admission = read_admission(map.field("admission"), tenants);
  warn_of_policies(draft.spec, map.field("admission"), context);
  return draft;
}

/// Lays the pool's own keys over the deployment's, in the pool's place.
void inherit(const Field& pool, const Node& deployment) {
  if (!pool.node->is_map())
    pool.fail("expected a map of the keys that this pool changes, such as {replicas: 4}");
  if (pool.node->find("pools") != nullptr) pool.fail("a pool has no pools of its own");
  Node merged = deployment;
  merged.erase("pools");
  merged.key = pool.node->key;
  pool.node->overrides = false;
  merge_into(merged, std::move(*pool.node));
  *pool.node = std::move(merged);
}

void pair_pools(DeploymentSpec& prefill, DeploymentSpec& decode) {
  auto* first = std::get_if<LlmSpec>(&prefill.model);
  auto* second = std::get_if<LlmSpec>(&decode.model);
  if (first == nullptr || second == nullptr)
    throw InputError{prefill.origin, "only an LLM has a prefill and a decode; remove 'pools'"};
  const auto whole_cache = [](const LlmShard& shard) {
    return cache_size({.shape = shard.shape, .kv = shard.kv});
  };
  if (first->shard.shape.name != second->shard.shape.name ||
      whole_cache(first->shard) != whole_cache(second->shard)) {
    throw InputError{decode.origin,
                     "the pools pass a KV cache, so they need the same model and the same precision.kv"};
  }
  for (const AdmissionSpec& policy : decode.admission) {
    if (policy.scope == Scope::replica ||
        std::ranges::count(prefill.admission, policy.name, &AdmissionSpec::name) > 0)
      continue;
    throw InputError{decode.origin,
                     "'{}' has deployment scope, so it belongs beside 'pools'; or give it scope: replica",
                     policy.name};
  }
  prefill.role = Role::prefill;
  decode.role = Role::decode;
  first->speculation = {};
  first->shard.loaded_mtp_layers = 0;
  second->prefix_cache = false;
}

}  // namespace

std::vector<DeploymentDraft> read_deployment(const Field& field, const Topology& topology,
                                             const NodeNames& names, AdmissionSetting tenants,
                                             Context& context) {
  MapReader map{field, deployment_section()};
  if (!map.has("pools")) return {read_fleet_draft(field, field.node->key, topology, names, tenants, context)};
  MapReader pools{map.field("pools"), pools_section()};
  std::vector<DeploymentDraft> drafts;
  for (const char* name : {"prefill", "decode"}) {
    const Field pool = pools.field(name);
    inherit(pool, *field.node);
    tenants.role = drafts.empty() ? Role::prefill : Role::decode;
    const Node* cache = pool.node->find("kv_cache");
    const bool names_prefix_cache = cache != nullptr && cache->find("prefix_cache") != nullptr;
    drafts.push_back(read_fleet_draft(pool, fmt::format("{}.{}", field.node->key, name), topology, names,
                                      tenants, context));
    // That default does not hold for the decode pool, so its resolved keys leave it out.
    if (Node* resolved = pool.node->find("kv_cache");
        drafts.size() == 2 && resolved != nullptr && !names_prefix_cache)
      resolved->erase("prefix_cache");
  }
  pair_pools(drafts.front().spec, drafts.back().spec);
  return drafts;
}

MapReader batching_reader(MapReader& deployment, bool is_llm) {
  const std::string usual = is_llm ? "continuous" : "window";
  deployment.fill("batching", usual);
  const Field field = deployment.field("batching");
  if (field.node->is_map() && field.node->find("policy") == nullptr)
    field.node->set("policy", Node::scalar(usual, field.origin()));
  MapReader batching{field, batching_family()};
  if (is_llm != (batching.variant() == "continuous")) {
    field.fail(
        "{}, not '{}'",
        is_llm ? "an LLM takes the policy 'continuous'" : "a one-pass model takes 'window' or 'adaptive'",
        batching.variant());
  }
  return batching;
}

const Section& deployment_section() {
  static const Section section{
      "deployments.NAME",
      "One model, served by one or more replicas.",
      {key::nested("model", required,
                   "An LLM, such as `llama-3.1-70b`; a one-pass model, such as `resnet50`; or a map with "
                   "`service_time` or `batch_times`."),
       key::nested(
           "precision", no_default,
           "A map, or one word for the weights; `fp8` and wider set an LLM's KV cache too. By default as "
           "the model is stored, or `bf16`."),
       key::nested("engine", "vllm", "The serving software; for a one-pass model, `pytorch` by default."),
       key::text("software", "latest",
                 "The [age of an LLM's software](engines.md#the-age-of-the-software): `latest`, as last "
                 "measured on its architecture; a date, such as `2026-03-15`; or `mature`, a projection."),
       key::nested("runtime", no_default,
                   "The kernel libraries under an LLM's engine; by default its architecture's."),
       key::nested("kernel_times", no_default,
                   "A file of [measured kernels](calibration.md#your-own-kernel-times), or a list of them, "
                   "which stand in for the formula."),
       key::choice("overlap", {"none", "two_batch"}, "none",
                   "Whether an LLM's step uses two-batch overlap: each half of the batch exchanges tokens "
                   "while the other computes. No engine does by default."),
       key::flag(
           "cold_start", "false",
           "Whether an LLM's replicas start without a warm-up, and so pay the engine's `first_use_stall`."),
       key::quantity("replicas", count, one_to(100'000), "1", "The number of model replicas."),
       key::quantity(
           "spares", count, {0, true, 100'000}, "0",
           "Idle replicas on devices of their own, which take over from those that are lost or drained."),
       key::nested("recovery", no_default, "What it takes to bring a replica back into service."),
       key::nested("parallel", "{}", "How a replica is divided among devices."),
       key::nested(
           "devices", no_default,
           "The accelerators that it may use; by default all that no other deployment names or has taken."),
       key::choice("placement", {"packed", "spread"}, "packed",
                   "Replicas side by side from the first device, or evenly spaced; without `devices`, each "
                   "is kept within a tray, node or rack where it can be."),
       key::flag("on_faults", "false",
                 "Whether its replicas take the free accelerators that faults touch before any others, as in "
                 "[`size`](size.md#what-is-searched)."),
       key::nested("kv_cache", "{}", "An LLM's KV cache."),
       key::nested("memory", "{}", "The tiers that hold its weights or embedding tables."),
       class_key(),
       key::nested("batching", no_default, "By default `continuous` for an LLM and `window` for the others."),
       key::nested("speculation", no_default, "An LLM's speculative decoding."),
       key::nested("exchange", no_default,
                   "The [library](exchange.md) that sends tokens to the experts of other DP ranks; by "
                   "default the engine's."),
       key::nested("decode_exchange", no_default,
                   "The exchange library for steps without prefill; by default the engine's, or the "
                   "`exchange` that you name."),
       key::nested("pools", no_default, "Disaggregates an LLM's prefill from its decoding."),
       key::nested("queue", "fifo", "The order in which waiting requests start."),
       key::nested("autoscale", no_default, "Varies the replicas in service with the load."),
       key::nested(
           "reserved", "{}",
           "Replicas that only one workload may use, as `{premium: 2}`; it may use the shared ones too."),
       key::nested("routing", "least_loaded", "How a request finds its replica."),
       key::nested("admission", "none",
                   "One admission policy, or a map of named ones, which apply in order.")}};
  return section;
}

const Section& server_model_section() {
  static const Section section{"deployments.NAME.model (given times)",
                               "A server that takes one pass for each batch. It adds no host or link time "
                               "unless a workload gives bytes.",
                               {key::drawn("service_time", time, {0, false, horizon_seconds}, no_default,
                                           "Drawn for each request; a batch takes the time of its first."),
                                key::nested("batch_times", no_default,
                                            "The time of a whole batch by its size, as `{1: 1.4 ms, 8: 3 "
                                            "ms}`; linear between sizes, and level below the smallest.")}};
  return section;
}

const Section& pools_section() {
  static const Section section{"deployments.NAME.pools",
                               "Prefill/decode disaggregation: separate replicas for each phase. Each pool "
                               "inherits the deployment's keys and may change them. Prefix caching applies "
                               "to the prefill pool, and speculation to the decode pool.",
                               {key::nested("prefill", "{}", "Computes the prompt."),
                                key::nested("decode", "{}", "Fetches the KV cache, and emits every token.")}};
  return section;
}

const Section& parallel_section() {
  static const Section section{
      "deployments.NAME.parallel",
      "A replica is `data` x `tensor` x `pipeline` devices.",
      {key::quantity("tensor", count, one_to(4096), "1",
                     "The tensor-parallel (TP) size: the devices that share each layer."),
       key::quantity(
           "data", count, one_to(4096), "1",
           "The number of DP attention (data-parallel) ranks, each with its own batch limits and KV cache."),
       key::quantity("pipeline", count, one_to(most_stages), "1",
                     "The number of pipeline-parallel stages. A step has up to as many micro-batches, each "
                     "of `max_tokens`."),
       key::quantity("expert", count, one_to(4096), "1",
                     "The expert-parallel (EP) size: the groups that the experts are divided among; it "
                     "divides `data` x `tensor`."),
       key::quantity("redundant_experts", count, {0, true, 1e5}, "0",
                     "Extra copies of experts, which pad their number to a multiple of `expert`."),
       key::quantity("expert_skew", number, one_to(4096), "1",
                     "The busiest device's share of the routed tokens divided by the mean, beyond what "
                     "chance and popularity give."),
       key::quantity("popularity_cv", number, {0, true, 10}, "1",
                     "How much the experts differ in popularity, which spares a small batch some of them and "
                     "loads the groups unevenly; 0 if all are alike.")}};
  return section;
}

const Family& batching_family() {
  static const Family family{
      "policy",
      {"deployments.NAME.batching",
       "",
       {key::quantity("max_batch", count, one_to(1e6), no_default,
                      "The most requests in a step; by default the engine's limit, the largest of "
                      "`batch_times`, or 1.")}},
      {{"continuous",
        "Continuous batching for LLMs: each step gives every decoding sequence one token, and spends the "
        "rest of its token budget on prefill.",
        {key::quantity("max_tokens", count, one_to(1e6), no_default,
                       "A step's token budget, as vLLM's `max_num_batched_tokens`; a longer prompt is "
                       "chunked. By default the engine's.")}},
       {"window",
        "Starts a batch when the device is free and the batch is full or its oldest request has waited the "
        "window.",
        {key::quantity("window", time, zero_or_more, "0 s",
                       "The longest that a free device waits for a fuller batch.")}},
       {"adaptive",
        "As `window`, but after every 100 requests the window moves by half of what their p95 is off the "
        "target.",
        {key::quantity("target", time, positive, required, "The p95 latency to steer toward."),
         key::quantity("window", time, zero_or_more, "0 s", "The window to start with.")}}}};
  return family;
}

}  // namespace racksim
