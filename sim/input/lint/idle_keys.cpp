// Keys of the system, the deployments and the workloads that nothing else in the scenario reads.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "sim/input/deployment/engine_reader.hpp"
#include "sim/input/lint/lint.hpp"
#include "sim/input/values/quantity.hpp"

namespace racksim::lint {
namespace {

using Workloads = std::vector<const WorkloadSpec*>;

bool has_policy(const DeploymentSpec& spec, std::string_view kind) {
  return std::ranges::any_of(spec.admission,
                             [&](const AdmissionSpec& policy) { return policy.kind->section.name == kind; });
}

bool shares_prefixes(const WorkloadSpec* workload) {
  const SourceSpec& source = workload->source;
  return source.prefix || source.has_sessions() ||
         (source.trace() != nullptr && source.trace()->has_prefixes);
}

bool has_rule_on(const DeploymentSpec& spec, std::string_view signal) {
  return std::ranges::any_of(spec.admission, [&](const AdmissionSpec& policy) {
    return policy.settings.has("admit") && policy.settings.word("admit").find(signal) != std::string::npos;
  });
}

void check_nodes(const Linter& linter) {
  const bool has_drives =
      std::ranges::count(linter.scenario->topology.nodes, NodeKind::nvme, &NodeSpec::kind) > 0;
  for (const Node& group : linter.find("system.nodes")->children) {
    if (const std::string drives = fmt::format("system.nodes.{}.model.nvme", group.key);
        !has_drives && linter.find(drives) != nullptr)
      linter.idle(drives, "no KV cache is offloaded to nvme", {"offload", "kv_cache"});
    if (group.is_null() || parse_flag(group.find("forwards")->text, {}) ||
        parse_quantity(group.find("latency")->text, Dimension::time, {}) == 0)
      continue;
    linter.idle(fmt::format("system.nodes.{}.latency", group.key),
                "only traffic that passes through pays it, and this node forwards none; give its links a "
                "'latency'",
                {"forwards"});
  }
}

void check_lifetime(const Linter& linter) {
  const auto is_bought = [](const Node& group) { return find_at(group, {"purchase_price"}) != nullptr; };
  if (linter.find("system.lifetime") != nullptr &&
      std::ranges::none_of(linter.find("system.nodes")->children, is_bought))
    linter.idle("system.lifetime", "no node has a 'purchase_price'", {"purchase_price"});
}

void check_classes(const Linter& linter) {
  const Scenario& scenario = *linter.scenario;
  std::set<ClassId> used;
  for (const DeploymentSpec& spec : scenario.deployments) used.insert(spec.traffic_class);
  for (const TrafficSpec& traffic : scenario.traffic) used.insert(traffic.traffic_class);
  for (ClassId id = 1; id < scenario.topology.classes.size(); ++id) {
    if (used.contains(id)) continue;
    linter.idle("system.qos." + scenario.topology.classes[id].name,
                "no deployment or traffic has it as its 'class'", {"class", "traffic"});
  }
}

/// `entry` is one policy, or a map of named ones.
void check_admission(const Linter& linter, const Node& entry, const std::string& path) {
  const Node* policy = entry.find("policy");
  const bool is_one = policy != nullptr && policy->is_scalar();
  for (const Node& child : entry.children) {
    if (child.is_null() || (is_one && &child == policy)) continue;
    const std::string below = fmt::format("{}.{}", path, child.key);
    if (!is_one) {
      check_admission(linter, child, below);
    } else if (policy->text == "none") {
      linter.idle(below, "the policy is 'none'", {"admission"});
    }
  }
}

void check_memory(const Linter& linter, const std::string& path) {
  const Node* weights = linter.find(path + ".weights");
  if (weights != nullptr && weights->find("tier")->text == "hbm" &&
      parse_quantity(weights->find("share")->text, Dimension::share, {}) < 1)
    linter.idle(path + ".weights.share", "the rest is in HBM too; name the tier of the share that leaves it",
                {"tier"});
  const Node* tier = linter.find(path + ".embeddings.tier");
  if (tier != nullptr && tier->text == "hbm" && linter.find(path + ".embeddings.hot_size") != nullptr)
    linter.idle(path + ".embeddings.hot_size", "all of the tables are in HBM", {"tier"});
}

/// Whether the engine has that value unasked, on any device.
bool is_usual(const Linter& linter, const std::string& path, std::string_view name) {
  const Node* base = linter.find(path + ".engine.base");
  const Node none;
  const Node& entry = base != nullptr ? linter.context->catalog->entry("engines", base->text, {}).body : none;
  const Parameter& declared = *engine_section().find(name);
  const auto number = [&](std::string_view text) { return parse_quantity(text, declared.dimension, {}); };
  const double own = number(linter.find(fmt::format("{}.engine.{}", path, name))->text);
  const Node* usual = entry.find(name);
  if (own == number(usual != nullptr ? usual->text : declared.fallback)) return true;
  const Node* cases = entry.find("cases");
  return cases != nullptr && std::ranges::any_of(cases->children, [&](const Node& each) {
           const Node* changed = find_at(each, {"set", name});
           return changed != nullptr && changed->is_scalar() && number(changed->text) == own;
         });
}

/// An engine's limits are only the defaults of the deployment's own keys.
void check_engine(const Linter& linter, const std::string& path) {
  const Node* engine = linter.find(path + ".engine");
  if (engine == nullptr) return;
  for (const char* name : {"graph_memory", "sampler_memory"}) {
    if (engine->find("memory_rule")->text == "static" && !is_usual(linter, path, name))
      linter.idle(fmt::format("{}.engine.{}", path, name), "the static rule leaves that to memory_share",
                  {"memory_rule"});
  }
  for (const auto& [section, name] :
       {std::pair{"batching", "max_batch"}, {"batching", "max_tokens"}, {"kv_cache", "block_size"}}) {
    const auto count = [](std::string_view text) { return parse_quantity(text, Dimension::count, {}); };
    const double limit = count(engine->find(name)->text);
    const Node* own = linter.find(fmt::format("{}.{}.{}", path, section, name));
    if (own == nullptr || count(own->text) == limit) continue;
    if (!is_usual(linter, path, name))
      linter.idle(fmt::format("{}.engine.{}", path, name), fmt::format("{}.{} replaces it", section, name),
                  {section});
  }
}

void check_llm_engine(const Linter& linter, const DeploymentSpec& spec) {
  const std::string& path = spec.origin.key;
  const EngineSpec& engine = spec.llm()->engine;
  const auto idle = [&](std::string_view name, std::string_view reason, std::string_view cause) {
    const std::string key = fmt::format("{}.engine.{}", path, name);
    if (linter.find(key) != nullptr && !is_usual(linter, path, name)) linter.idle(key, reason, {cause});
  };
  if (!spec.llm()->cold_start) idle("first_use_stall", "the deployment has no cold_start", "cold_start");
  if (spec.role == Role::whole) idle("handoff_host_overhead", "the deployment has no pools", "pools");
  if (spec.role != Role::whole) idle("prefill_hold_steps", "no pool both takes prompts and decodes", "pools");
  for (const char* name : {"prefill_hold_fill", "prefill_hold_quiet"}) {
    if (engine.prefill_hold.most_steps == 0) idle(name, "prefill_hold_steps is 0", "prefill_hold_steps");
  }
  if (engine.graphs.prefill_tokens >= spec.llm()->max_tokens)
    idle("eager_launch", "every step is within graph_prefill_tokens; see piecewise_launch",
         "graph_prefill_tokens");
}

/// What acts on sessions or on shared prefixes, in a deployment that meets none.
void check_session_keys(const Linter& linter, const DeploymentSpec& spec, const Workloads& workloads) {
  const std::string& path = spec.origin.key;
  const std::string_view router = spec.routing.kind->section.name;
  if (router == "prefix_affinity" && std::ranges::none_of(workloads, shares_prefixes)) {
    linter.idle(path + ".routing.policy",
                "no workload has prefixes to follow; it routes as least_loaded does",
                {"prefix", "conversation", "arrivals"});
  }
  if (std::ranges::any_of(workloads, [](const WorkloadSpec* each) { return each->source.has_sessions(); }))
    return;
  if (router == "session_affinity")
    linter.idle(path + ".routing.policy", "no workload has sessions; it routes as least_loaded does",
                {"conversation", "arrivals"});
  if (has_policy(spec, "session_limit"))
    linter.idle(path + ".admission", "no workload has sessions for session_limit to count",
                {"conversation", "arrivals"});
}

void check_deployment(const Linter& linter, const DeploymentSpec& spec, const Workloads& workloads) {
  const std::string& path = spec.origin.key;
  check_admission(linter, *linter.find(path + ".admission"), path + ".admission");
  check_memory(linter, path + ".memory");
  check_engine(linter, path);
  if (spec.llm() != nullptr) check_llm_engine(linter, spec);
  if (linter.scenario->faults.empty() && linter.find(path + ".recovery") != nullptr)
    linter.idle(path + ".recovery", "there are no faults to recover from", {"faults"});
  if (workloads.empty()) {
    if (spec.role != Role::decode && !linter.sweeps({"target"}))
      linter.warn(path,
                  "gets no requests, since no workload has it as its 'target', but still holds devices");
    return;
  }
  const auto differs = [&](const WorkloadSpec* workload) {
    return workload->tenant.priority != workloads.front()->tenant.priority;
  };
  if (spec.queue.order == QueueOrder::priority && std::ranges::none_of(workloads, differs))
    linter.idle(path + ".queue", "all of its workloads have the same 'priority'", {"priority"});
  check_session_keys(linter, spec, workloads);
}

/// `pools` are those that serve the workload.
void check_tenant(const Linter& linter, const WorkloadSpec& workload, std::span<const DeploymentSpec> pools) {
  const std::string& path = workload.source.origin.key;
  const auto reads_priority = [](const DeploymentSpec& spec) {
    return spec.queue.order == QueueOrder::priority || has_policy(spec, "priority_shedding") ||
           has_rule_on(spec, "priority") || std::ranges::any_of(spec.admission, &AdmissionSpec::defers);
  };
  const auto reads_weight = [](const DeploymentSpec& spec) {
    return has_policy(spec, "fair_share") || has_rule_on(spec, "weight");
  };
  if (workload.tenant.priority != 0 && std::ranges::none_of(pools, reads_priority))
    linter.idle(path + ".priority", "its deployment has neither 'queue: priority' nor priority_shedding",
                {"queue", "priority_shedding", "rule", "defer"});
  if (workload.tenant.weight != 1 && std::ranges::none_of(pools, reads_weight))
    linter.idle(path + ".weight", "its deployment has no fair_share policy", {"fair_share"});
}

void check_retry(const Linter& linter, const ClientSpec& client, const std::string& path) {
  const bool pauses = client.backoff > Duration{};
  const auto check = [&](std::string_view name, bool is_set, bool shapes_pause, std::int32_t least_attempts) {
    if (!is_set) return;
    const std::string key = fmt::format("{}.{}", path, name);
    if (client.attempts < least_attempts) {
      linter.idle(key, fmt::format("'attempts' is {}, which counts the first try", client.attempts),
                  {"attempts"});
    } else if (shapes_pause && !pauses) {
      linter.idle(key, "'backoff' is 0 s", {"backoff"});
    }
  };
  check("backoff", pauses, false, 2);
  check("multiplier", client.multiplier != 1, true, 3);
  check("max_backoff", client.max_backoff.has_value(), true, 2);
  check("jitter", client.jitter > 0, true, 2);
  check("budget", client.budget.has_value(), false, 2);
}

}  // namespace

void check_idle_keys(const Linter& linter) {
  const std::span<const DeploymentSpec> deployments = linter.scenario->deployments;
  check_nodes(linter);
  check_lifetime(linter);
  check_classes(linter);
  std::vector<Workloads> served(deployments.size());
  for (const WorkloadSpec& workload : linter.scenario->workloads) {
    const std::size_t pools = deployments[workload.target].role == Role::prefill ? 2 : 1;
    for (std::size_t pool = 0; pool < pools; ++pool) served[workload.target + pool].push_back(&workload);
    check_tenant(linter, workload, deployments.subspan(workload.target, pools));
    check_retry(linter, workload.client, workload.source.origin.key + ".retry");
  }
  for (std::size_t index = 0; index < deployments.size(); ++index)
    check_deployment(linter, deployments[index], served[index]);
}

}  // namespace racksim::lint
