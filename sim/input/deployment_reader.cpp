#include "sim/input/deployment_reader.hpp"

#include <fmt/core.h>

#include "sim/input/hardware_reader.hpp"
#include "sim/input/memory_reader.hpp"
#include "sim/input/policy_reader.hpp"
#include "sim/input/references.hpp"

namespace racksim {
namespace {

using enum Dimension;

bool is_server(const Node& model) {
  return model.find("service_time") != nullptr || model.find("batch_times") != nullptr;
}

MapReader batching_reader(MapReader& deployment, std::string_view policy, std::string_view model_kind) {
  deployment.fill("batching", std::string{policy});
  const Field field = deployment.field("batching");
  if (field.node->is_map() && field.node->find("policy") == nullptr) {
    field.node->set("policy", Node::scalar(std::string{policy}, field.origin()));
  }
  MapReader batching{field, batching_family()};
  if (batching.variant() != policy)
    field.fail(fmt::format("{} takes the policy '{}', not '{}'", model_kind, policy, batching.variant()));
  return batching;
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

ServerSpec read_server(MapReader& deployment, Context& context) {
  for (const char* name : {"precision", "engine", "kv_cache"})
    deployment.refuse(name, "has no effect on a model whose times are given");
  MapReader model{deployment.field("model"), server_model_section()};
  ServerSpec server;
  if (model.has("service_time")) {
    model.refuse("batch_times", "cannot stand beside 'service_time'");
    server.service_time = model.distribution("service_time");
  } else {
    server.batch_times = read_batch_times(model.field("batch_times"));
  }
  const std::int64_t largest = server.service_time ? 1 : server.batch_times.rbegin()->first;
  MapReader batching = batching_reader(deployment, "window", "a model whose times are given");
  batching.fill("max_batch", std::to_string(largest));
  server.max_batch = batching.count("max_batch");
  if (!server.service_time && server.max_batch > largest) {
    batching.field("max_batch")
        .fail(fmt::format("is above {}, the largest size in 'batch_times'; add a time for it", largest));
  }
  server.window = batching.duration("window");
  if (server.max_batch == 1 && server.window > Duration{})
    context.warn(batching.field("window").origin(), "has no effect while max_batch is 1");
  return server;
}

void read_precisions(const Field& field, LlmShard& shard) {
  if (field.node->is_scalar()) {
    shard.weights = shard.kv = read_precision(field);
    return;
  }
  MapReader map{field, precision_section()};
  shard.weights = static_cast<Precision>(map.choice("weights"));
  shard.kv = static_cast<Precision>(map.choice("kv"));
}

LlmSpec read_llm(MapReader& deployment, const Catalog& catalog, DeploymentDraft& draft) {
  LlmSpec llm;
  llm.shard.shape = read_llm_shape(deployment.field("model"), catalog);
  llm.shard.tensor = static_cast<std::int64_t>(draft.devices_each);
  read_precisions(deployment.field("precision"), llm.shard);
  llm.engine = read_engine(deployment.field("engine"), catalog);

  MapReader batching = batching_reader(deployment, "continuous", "an LLM");
  batching.fill("max_batch", std::to_string(llm.engine.max_batch));
  batching.fill("max_tokens", std::to_string(llm.engine.max_tokens));
  llm.max_batch = batching.count("max_batch");
  llm.max_tokens = batching.count("max_tokens");

  MapReader cache{deployment.field("kv_cache"), kv_cache_section()};
  cache.fill("block_size", std::to_string(llm.engine.block_size));
  llm.block_size = cache.count("block_size");
  if (cache.has("tokens")) draft.kv_tokens = cache.count("tokens");
  if (draft.kv_tokens.value_or(llm.block_size) < llm.block_size) {
    cache.field("tokens").fail(fmt::format("is less than one block of {} tokens", llm.block_size));
  }
  return llm;
}

}  // namespace

DeploymentDraft read_deployment(const Field& field, const Topology& topology, const NodeNames& names,
                                Context& context) {
  MapReader map{field, deployment_section()};
  DeploymentDraft draft{{field.node->key, field.origin()}};
  const bool server = is_server(*map.field("model").node);
  draft.replicas = static_cast<std::size_t>(map.count("replicas"));
  draft.devices_each =
      static_cast<std::size_t>(MapReader{map.field("parallel"), parallel_section()}.count("tensor"));
  if (map.has("devices")) draft.devices = read_devices(map.field("devices"), topology, names);
  draft.spread = map.choice("placement") == 1;
  if (server) {
    draft.spec.model = read_server(map, context);
  } else {
    draft.spec.model = read_llm(map, *context.catalog, draft);
  }
  draft.spec.placed =
      read_placed_data(map.field("memory"), draft.devices_each, std::get_if<LlmSpec>(&draft.spec.model));
  draft.spec.traffic_class = read_class(map, topology);
  draft.spec.routing = read_routing(map.field("routing"));
  draft.spec.admission = read_admission(map.field("admission"));
  return draft;
}

const Section& deployment_section() {
  static const Section section{
      "deployments.NAME",
      "One model, served by one or more replicas.",
      {key::nested("model", required,
                   "An LLM, such as `llama-3.1-70b`, or a map with `service_time` or `batch_times`."),
       key::nested("precision", "bf16",
                   "An LLM's precision: one word for its weights and KV cache, or a map."),
       key::nested("engine", "vllm", "An LLM's serving software."),
       key::quantity("replicas", count, one_to(100'000), "1", "Copies of the model."),
       key::nested("parallel", "{}", "How a replica is divided among devices."),
       key::nested(
           "devices", no_default,
           "The accelerators that it may use; by default all that no other deployment names or has taken."),
       key::choice("placement", {"packed", "spread"}, "packed",
                   "Replicas side by side from the first device, or evenly spaced."),
       key::nested("kv_cache", "{}", "An LLM's KV cache."),
       key::nested("memory", "{}", "The tiers that hold its weights or embedding tables."), class_key(),
       key::nested("batching", no_default, "By default `continuous` for an LLM and `window` for the others."),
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
                                           "Drawn for each request; a batch takes the time of its oldest."),
                                key::nested("batch_times", no_default,
                                            "The time of a whole batch by its size, as `{1: 1.4 ms, 8: 3 "
                                            "ms}`; linear between sizes, and level below the smallest.")}};
  return section;
}

const Section& precision_section() {
  const std::vector<std::string_view> names{precision_names.begin(), precision_names.end()};
  static const Section section{
      "deployments.NAME.precision",
      "Weights narrower than the device can multiply are stored narrow and computed wide, with a warning.",
      {key::choice("weights", names, "bf16", "Of every weight."),
       key::choice("kv", names, "bf16", "Of the KV cache.")}};
  return section;
}

const Section& parallel_section() {
  static const Section section{
      "deployments.NAME.parallel",
      "",
      {key::quantity("tensor", count, one_to(4096), "1", "The devices that share each layer of a replica.")}};
  return section;
}

const Section& kv_cache_section() {
  static const Section section{"deployments.NAME.kv_cache",
                               "A prompt that cannot fit is rejected, and a request that outgrows the cache "
                               "fails; neither is truncated.",
                               {key::quantity("block_size", count, one_to(65536), no_default,
                                              "Tokens in a block; by default the engine's."),
                                key::quantity("tokens", count, one_to(1e12), no_default,
                                              "Each replica's capacity, rounded down to blocks; by default "
                                              "what the weights leave of the engine's share of memory.")}};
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
        "For LLMs: each step gives every running answer a token, and spends the rest of its budget on "
        "prompts.",
        {key::quantity("max_tokens", count, one_to(1e6), no_default,
                       "A step's budget; a longer prompt is chunked. By default the engine's.")}},
       {"window",
        "Starts a batch when the device is free and the batch is full or its oldest request has waited the "
        "window.",
        {key::quantity("window", time, zero_or_more, "0 s",
                       "The longest that a free device waits for a fuller batch.")}}}};
  return family;
}

}  // namespace racksim
