#include "sim/study/explain/upgrades.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "models/engine/cache/memory_budget.hpp"
#include "sim/core/text.hpp"
#include "sim/study/explain/link_upgrades.hpp"
#include "sim/study/explain/settings.hpp"

namespace racksim::explain {
namespace {

using Settings = std::vector<std::string>;

/// Each cause's share of the tail, with waits for steps traced; `queue` also keeps its own.
CauseSeconds shares_of(const Explanation& found) {
  const CauseSeconds& tail = found.anatomy.tail.causes;
  CauseSeconds shares{};
  // Without a tail nothing can be ruled out.
  if (found.anatomy.tail.requests == 0) shares.fill(1);
  const auto count = [&](CauseSeconds causes) {
    const double whole = total(causes);
    if (whole <= 0) return;
    part(causes, Cause::queue) = part(tail, Cause::queue);
    for (std::size_t cause = 0; cause < cause_count; ++cause)
      shares.at(cause) = std::max(shares.at(cause), causes.at(cause) / whole);
  };
  CauseSeconds traced = found.traced_tail();
  // Earlier attempts leave no causes, so the last one stands for them.
  part(traced, Cause::retry) = 0;
  count(traced);
  if (found.question.metric == Metric::itl) {
    // One long gap is little of the mean gap, and is nearly all waiting.
    CauseSeconds waits = found.waits.applied_to({});
    part(waits, Cause::kv_cache) = part(tail, Cause::kv_cache);
    count(waits);
  }
  return shares;
}

std::string seconds_setting(std::string_view key, double seconds) {
  return fmt::format("{}={:.6g} us", key, seconds * 1e6);
}

/// Of those that cost anything.
Settings halved(std::initializer_list<std::pair<std::string_view, double>> times) {
  Settings settings;
  for (const auto& [key, seconds] : times) {
    if (seconds > 0) settings.push_back(seconds_setting(key, seconds / 2));
  }
  return settings;
}

std::string doubled_peak(const DeviceSpec& device) {
  std::vector<std::string> rates;
  rates.reserve(device.peak.size());
  for (const auto& [precision, rate] : device.peak)
    rates.push_back(fmt::format("{}: {:.6g} TFLOP/s", name_of(precision), 2 * rate.value / 1e12));
  return fmt::format("peak={{{}}}", join(rates));
}

/// The device on which the engine would leave that much for the cache. More memory leaves more, in
/// proportion.
Bytes memory_for_cache(const LlmSpec& llm, Bytes device, Bytes cache) {
  const Bytes now = memory_budget(llm, device).cache;
  return device + device * ((cache - now) / (memory_budget(llm, device * 2).cache - now));
}

class UpgradeList {
 public:
  UpgradeList(const Scenario& scenario, const Question& question)
      : scenario_{&scenario},
        root_{parse_yaml(scenario.resolved(), scenario.origin.file, {})},
        fleets_{fleets_of(scenario, question)},
        name_{deployment_name(fleets_.front())} {}

  void add_links(const std::vector<LinkSign>& links, bool fabric_matters) {
    std::ranges::move(link_upgrades(scenario_->topology, root_, links, fabric_matters),
                      std::back_inserter(upgrades_));
  }

  void add_memory_bandwidth() {
    add(on_nodes(
        {SuspectKind::memory_bandwidth, "memory_bandwidth", "double the HBM bandwidth", "HBM bandwidth"},
        NodeKind::accelerator, [](const NodeSpec& node) {
          return Settings{
              fmt::format("memory_bandwidth={:.6g} GB/s", 2 * node.device->memory_bandwidth.value / 1e9)};
        }));
  }

  /// The clock also sets how fast the matrix units are fed. Small kernels are bound by their fixed cost
  /// instead.
  void add_compute() {
    if (engine_of(fleets_.front()) == nullptr) return;
    add(on_nodes({SuspectKind::compute, "peak", "double the peak FLOP/s", "the accelerators' compute"},
                 NodeKind::accelerator, [](const NodeSpec& node) {
                   return Settings{doubled_peak(*node.device),
                                   fmt::format("clock={:.6g} MHz", 2 * node.device->clock_hz / 1e6)};
                 }));
    add(on_nodes({SuspectKind::compute, "architecture.kernel_overhead", "halve each kernel's fixed cost",
                  "the fixed cost of each kernel"},
                 NodeKind::accelerator, [](const NodeSpec& node) {
                   return halved(
                       {{"architecture.kernel_overhead", node.device->architecture.kernel_overhead_s}});
                 }));
  }

  void add_host() {
    if (engine_of(fleets_.front()) == nullptr) return;
    add(on_nodes({SuspectKind::host_cores, "cores", "double the host cores", "the number of host cores"},
                 NodeKind::host, [](const NodeSpec& node) {
                   return Settings{fmt::format("cores={}", 2 * node.host->cores)};
                 }));
    add(on_engine({SuspectKind::engine, "engine", "halve the engine's host overheads",
                   "the engine's host time for each request and step"},
                  [](const EngineSpec& engine) {
                    return halved({{"request_overhead", engine.front_end.request_s},
                                   {"token_overhead", engine.front_end.token_s},
                                   {"step_overhead", engine.host.step_s},
                                   {"sequence_overhead", engine.host.sequence_s},
                                   {"prefill_overhead", engine.host.prefill_s},
                                   {"draft_overhead", engine.host.draft_s},
                                   {"rank_sync", engine.host.rank_sync_s},
                                   {"schedule_overhead", engine.host.schedule_s},
                                   {"schedule_per_sequence", engine.host.schedule_sequence_s},
                                   {"relay_latency", engine.front_end.relay_s},
                                   {"chunk_overhead", engine.front_end.chunk_s}});
                  }));
    const bool is_llm = fleets_.front().llm() != nullptr;
    const std::string key = is_llm ? "eager_launch" : "launch_overhead";
    add(on_engine({SuspectKind::engine, "engine." + key, "halve the kernel launch time",
                   is_llm ? "the host's time to launch the kernels of steps that contain prefill, which run "
                            "without a whole CUDA graph"
                          : "the host's time to launch kernels"},
                  [&](const EngineSpec& engine) {
                    if (!is_llm) return halved({{key, engine.fixed.launch_s}});
                    return halved({{key, engine.host.eager_launch_s},
                                   {"eager_latent_layer", engine.host.eager_layer_s},
                                   {"piecewise_launch", engine.host.piecewise_launch_s}});
                  }));
  }

  /// Small collectives are bound by their fixed cost, which no bandwidth lowers.
  void add_collective_overhead() {
    if (std::ranges::all_of(fleets_, [](const DeploymentSpec& spec) {
          return spec.llm() == nullptr || spec.replicas.front().size() == 1;
        })) {
      return;
    }
    Suspect suspect =
        on_engine({SuspectKind::engine, "engine.collective_overhead", "halve the collectives' overhead",
                   "the time to launch and synchronise each collective"},
                  [](const EngineSpec& engine) {
                    return halved({{"collective_overhead", engine.own_collectives.overhead_s},
                                   {"collective_barrier", engine.own_collectives.barrier_s},
                                   {"collective_wait", engine.collective_wait_s}});
                  });
    for (const DeploymentSpec& spec : fleets_) {
      if (spec.llm() == nullptr || !spec.llm()->shard.exchanges_tokens()) continue;
      add_halved_exchange(spec, "exchange", spec.llm()->exchange.library, suspect.sets);
      add_halved_exchange(spec, "decode_exchange", spec.llm()->exchange.decode_library, suspect.sets);
    }
    add(std::move(suspect));
  }

  /// With more HBM, if the devices have no room for it.
  void add_kv_cache() {
    if (fleets_.front().llm() == nullptr) return;
    Bytes needed;
    Suspect cache =
        on_fleets({SuspectKind::kv_cache, "kv_cache", "double the KV cache", "the size of the KV cache"},
                  [&](const DeploymentSpec& spec) {
                    const LlmSpec& llm = *spec.llm();
                    const std::int64_t tokens = 2 * llm.cache_tokens();
                    const Bytes doubled = llm.layout.block_bytes * real(2 * llm.kv_blocks);
                    needed = std::max(needed, memory_for_cache(llm, spec.device->memory, doubled));
                    return Settings{fmt::format("kv_cache.tokens={}", tokens)};
                  });
    if (std::ranges::any_of(fleets_,
                            [&](const DeploymentSpec& spec) { return spec.device->memory < needed; })) {
      const Suspect memory = on_nodes({}, NodeKind::accelerator, [&](const NodeSpec& node) {
        if (node.device->memory >= needed) return Settings{};
        return Settings{fmt::format("memory={:.0f} GB", std::floor(needed.value / 1e9) + 1)};
      });
      std::ranges::copy(memory.sets, std::back_inserter(cache.sets));
      cache.action += ", with more HBM";
    }
    add(std::move(cache));
    add_offload_tiers();
  }

  void add_offload_tiers() {
    const std::vector<OffloadSpec>& tiers = fleets_.front().llm()->offload;
    for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
      const auto key_in = [&](const DeploymentSpec& spec) {
        return spec.llm()->offload[tier].origin.key.ends_with(".offload")
                   ? std::string{"kv_cache.offload.capacity"}
                   : fmt::format("kv_cache.offload.{}.capacity", tier);
      };
      const std::string name =
          tiers.size() == 1 ? "KV offload"
                            : std::string{memory_tier_names.at(static_cast<std::size_t>(tiers[tier].tier))};
      add(on_fleets({SuspectKind::kv_cache, key_in(fleets_.front()), fmt::format("double the {} tier", name),
                     fmt::format("the size of the {} tier", name)},
                    [&](const DeploymentSpec& spec) {
                      if (tier >= spec.llm()->offload.size()) return Settings{};
                      return Settings{fmt::format("{}={:.6g} GB", key_in(spec),
                                                  2 * spec.llm()->offload[tier].capacity.value / 1e9)};
                    }));
    }
  }

  /// Given times say nothing of larger batches.
  void add_batch_limit() {
    if (engine_of(fleets_.front()) == nullptr) return;
    add(on_fleets(
        {SuspectKind::batching, "batching.max_batch", "double max_batch", "the limit on the batch size"},
        [](const DeploymentSpec& spec) {
          const std::int64_t limit =
              spec.llm() != nullptr ? spec.llm()->max_batch : std::get<ServerSpec>(spec.model).max_batch;
          return Settings{fmt::format("batching.max_batch={}", 2 * limit)};
        }));
  }

  void add_batch_window() {
    const auto* server = std::get_if<ServerSpec>(&fleets_.front().model);
    if (server == nullptr || server->max_batch == 1) return;
    // An adaptive window is only where it starts; its target decides where it settles.
    const std::string word = server->target ? "target" : "window";
    const std::string key = "batching." + word;
    add(on_fleets({SuspectKind::batching, key, "halve the batch " + word, "the wait for a fuller batch"},
                  [&](const DeploymentSpec& /*spec*/) {
                    return halved({{key, server->target.value_or(server->window).seconds()}});
                  }));
  }

  void add_replicas() {
    for (const DeploymentSpec& spec : scenario_->deployments) {
      const std::string path = path_of(spec) + ".replicas";
      add({SuspectKind::replica,
           path,
           "add a replica to " + spec.name,
           "the number of replicas of " + spec.name,
           {fmt::format("{}={}", path, spec.working_replicas() + 1)}});
    }
  }

  std::vector<Suspect> take() && { return std::move(upgrades_); }

 private:
  /// Null for a model whose times are given.
  static const EngineSpec* engine_of(const DeploymentSpec& spec) {
    if (spec.llm() != nullptr) return &spec.llm()->stated_engine;
    return spec.pass() != nullptr ? &spec.pass()->engine : nullptr;
  }

  /// A key that is left to its default loses that catalog entry when a key is set below it.
  static Settings keeping_base(const Node& owner, std::string_view key, Settings settings) {
    const std::string base = text_at(owner, {key, "base"});
    if (!base.empty() && !settings.empty()) settings.insert(settings.begin(), "base=" + base);
    return settings;
  }

  void add(Suspect suspect) {
    if (!suspect.sets.empty()) upgrades_.push_back(std::move(suspect));
  }

  /// Changes the `model` of each group of nodes of a kind. The suspect's path is given from there.
  Suspect on_nodes(Suspect suspect, NodeKind kind,
                   const std::function<Settings(const NodeSpec&)>& change) const {
    std::vector<std::string> paths;
    for (const Node& group : find_at(root_, {"system", "nodes"})->children) {
      const auto first = std::ranges::find_if(scenario_->topology.nodes, [&](const NodeSpec& node) {
        return node.kind == kind && (node.name == group.key || node.name == group.key + "0");
      });
      if (group.is_null() || first == scenario_->topology.nodes.end()) continue;
      const std::string model = fmt::format("system.nodes.{}.model.", group.key);
      paths.push_back(model + suspect.path);
      // An accelerator's model has no default.
      const Settings settings =
          kind == NodeKind::host ? keeping_base(group, "model", change(*first)) : change(*first);
      for (const std::string& setting : settings) suspect.sets.push_back(model + setting);
    }
    suspect.path = join(paths, "+");
    return suspect;
  }

  /// Changes the workload's deployment, or both of its pools. The suspect's path is given from there.
  Suspect on_fleets(Suspect suspect, const std::function<Settings(const DeploymentSpec&)>& change) const {
    suspect.path = fmt::format("deployments.{}.{}", name_, suspect.path);
    for (const DeploymentSpec& spec : fleets_) {
      for (const std::string& setting : change(spec)) suspect.sets.push_back(path_of(spec) + "." + setting);
    }
    return suspect;
  }

  Suspect on_engine(Suspect suspect, const std::function<Settings(const EngineSpec&)>& change) const {
    return on_fleets(std::move(suspect), [&](const DeploymentSpec& spec) {
      Settings settings = keeping_base(keys_of(spec, root_), "engine", change(*engine_of(spec)));
      for (std::string& setting : settings) setting.insert(0, "engine.");
      return settings;
    });
  }

  void add_halved_exchange(const DeploymentSpec& spec, std::string_view key, const ExchangeLibrary& library,
                           Settings& sets) const {
    if (keys_of(spec, root_).find(key) == nullptr) return;
    const auto& [dispatch, combine] = library.phases;
    const Settings settings = halved({{"prepare", library.prepare_s},
                                      {"dispatch.overhead", dispatch.overhead_s},
                                      {"dispatch.network_overhead", dispatch.network_overhead_s},
                                      {"combine.overhead", combine.overhead_s},
                                      {"combine.network_overhead", combine.network_overhead_s}});
    for (const std::string& setting : keeping_base(keys_of(spec, root_), key, settings))
      sets.push_back(fmt::format("{}.{}.{}", path_of(spec), key, setting));
  }

  const Scenario* scenario_;
  Node root_;
  std::span<const DeploymentSpec> fleets_;
  std::string name_;
  std::vector<Suspect> upgrades_;
};

/// A cache that is too small also loses requests, and evicts prefixes, which shows only as more prefill.
bool cache_may_be_short(const Explanation& found, const DeploymentSpec& entry) {
  const auto is_for_room = [](const auto& reason) { return reason.first.find("kv") != std::string::npos; };
  return std::ranges::any_of(found.workload().reasons, is_for_room) ||
         (found.shares_prefixes && entry.llm() != nullptr && entry.llm()->prefix_cache);
}

}  // namespace

std::vector<Suspect> list_upgrades(const Scenario& scenario, const Explanation& found,
                                   const std::vector<LinkSign>& links) {
  const CauseSeconds shares = shares_of(found);
  const auto holds = [&](Cause cause) { return part(shares, cause) >= real_share; };
  UpgradeList list{scenario, found.question};
  list.add_links(links, part(shares, Cause::fabric) + part(shares, Cause::congestion) >= real_share);
  if (holds(Cause::fabric)) list.add_collective_overhead();
  if (holds(Cause::memory)) list.add_memory_bandwidth();
  if (holds(Cause::compute)) list.add_compute();
  if (holds(Cause::host)) list.add_host();
  if (holds(Cause::kv_cache) || cache_may_be_short(found, fleets_of(scenario, found.question).front()))
    list.add_kv_cache();
  if (holds(Cause::queue)) {
    list.add_batch_limit();
    list.add_batch_window();
  }
  list.add_replicas();
  return std::move(list).take();
}

}  // namespace racksim::explain
