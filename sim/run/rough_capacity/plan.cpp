#include "sim/run/rough_capacity/plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "models/engine/batching/continuous.hpp"
#include "models/engine/cache/memory_budget.hpp"
#include "models/engine/execution/lockstep.hpp"
#include "models/engine/server_replica.hpp"
#include "sim/core/mapped.hpp"
#include "sim/run/measuring/usage.hpp"
#include "sim/run/rough_capacity/request_mix.hpp"
#include "sim/run/rough_capacity/saturation.hpp"
#include "sim/run/simulation.hpp"

namespace racksim {
namespace {

/// A batch is padded to its longest request, so this is the mean of the longest of a batch's draws.
double padded_length(const SourceSpec& source, std::int64_t batch, std::int64_t context) {
  constexpr std::size_t draws = 4096;
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  const bool traced = replay != nullptr && replay->trace->has_input_tokens;
  RandomStream stream{1, "padding"};
  std::vector<double> lengths;
  for (std::size_t i = 0; i < draws; ++i) {
    const std::size_t row = traced ? replay->first + i * (replay->last - replay->first) / draws : 0;
    const auto length =
        real(draw_lengths(source, traced ? replay->trace->rows[row] : TraceRow{}, stream, stream).first);
    if (length <= real(context)) lengths.push_back(length);
  }
  if (lengths.empty()) return real(context);
  std::ranges::sort(lengths);
  const auto all_within = [&](std::size_t shortest) {
    return std::pow(real(shortest) / real(lengths.size()), batch);
  };
  double mean = 0;
  for (std::size_t i = 0; i < lengths.size(); ++i) mean += lengths[i] * (all_within(i + 1) - all_within(i));
  return mean;
}

/// With the length of the workload that pads most, or else the longest that the model takes.
PassShape full_batch(const Scenario& scenario, std::size_t deployment) {
  const auto& server = std::get<ServerSpec>(scenario.deployments[deployment].model);
  const std::int64_t context = server.pass ? server.pass->model.context : 0;
  double tokens = 0;
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.target == deployment && context > 0)
      tokens = std::max(tokens, padded_length(workload.source, server.max_batch, context));
  }
  return {server.max_batch, tokens > 0 ? std::llround(tokens) : context};
}

/// What the reads of a batch from a host or a pool take while every replica makes them, if one alone takes
/// `alone_s`.
double shared_reading_s(const DeploymentSpec& spec, Fabric& fabric, std::span<const Leg> own,
                        double alone_s) {
  std::vector<Leg> all;
  for (const std::vector<NodeId>& devices : std::span{spec.replicas}.first(spec.working_replicas())) {
    for (const NodeId device : devices)
      all.push_back({memory_node(fabric, device, spec.placed->tier).value_or(device), device});
  }
  return alone_s * (fabric.healthy_cost(own).rate / fabric.healthy_cost(all).rate);
}

void plan_server(const Scenario& scenario, std::size_t deployment, Fabric& fabric, DeploymentPlan& plan) {
  const DeploymentSpec& spec = scenario.deployments[deployment];
  const PassShape shape = full_batch(scenario, deployment);
  const std::vector<NodeId>& first = spec.replicas.front();
  const Site site{.topology = &scenario.topology,
                  .fabric = &fabric,
                  .devices = first,
                  .host = fabric.nearest(NodeKind::host, first.front())};
  const auto& server = std::get<ServerSpec>(spec.model);
  ServerStepModel step{spec, site};
  const double service_s = server.service_time.value_or(Distribution{}).rough_mean();
  const StepCost cost = step.cost({shape, shape.batch, shape.batch}, service_s);
  const Causes time = StepTime{cost.fixed}.causes();
  double batch_s = time.total().seconds();
  if (spec.placed && spec.placed->tier != MemoryTier::hbm && spec.placed->remote_reads > 0) {
    const std::size_t channel = spec.placed->of_ops ? 0 : step.channels().size() - 1;
    const double reading_s = cost.bursts.at(channel).moving_s;
    batch_s = std::max(batch_s, shared_reading_s(spec, *site.fabric, step.channels().at(channel), reading_s));
  }
  plan.capacity_per_s = real(shape.batch) * real(spec.working_replicas()) / batch_s;
  if (!server.pass) return;
  const OpModel& model = server.pass->model;
  const PassKernels kernels = step.pass()->kernels(shape);
  plan.model = model.name;
  plan.pass = {model.parameters(),  spec.device->memory,
               spec.pass_weights(), model.activation_bytes({shape.batch, model.context}),
               shape.batch,         model.context > 0 ? std::optional{shape.tokens} : std::nullopt,
               kernels.launches,    kernels.flops,
               kernels.moved,       time};
}

MemoryFit memory_fit_of(const LlmSpec& llm, Bytes device) {
  const MemoryBudget budget = memory_budget(llm, device);
  const LlmShard whole = llm.shard.whole();
  const CacheSize cache = cache_size(whole);
  return {.device = device,
          .weights = budget.weights,
          .kv_cache = llm.layout.block_bytes * real(llm.kv_blocks),
          .kv_tokens = llm.cache_tokens(),
          .longest_request = longest_answer(llm, 0),
          .reserved = budget.reserved,
          .host_tables = host_table_bytes(llm.shard),
          .parameters = weights_held(whole).parameters,
          .kv_per_token = cache.per_token,
          .state_per_sequence = cache.per_sequence + cache.per_window_token * real(whole.shape.window)};
}

constexpr std::size_t most_wirings = 4;

/// Groups whose steps cost the same.
struct Wiring {
  const LlmStepModel* model;
  std::vector<NodeId> devices;  ///< Of the first.
  double groups = 0;
};

/// The most common first.
std::vector<Wiring> wirings_of(const DeploymentSpec& spec, LlmStepModels& models, Site site) {
  std::vector<Wiring> wirings;
  for (const std::vector<NodeId>& replica : std::span{spec.replicas}.first(spec.working_replicas())) {
    for (std::vector<NodeId>& devices : lockstep_groups(spec.llm()->shard, replica)) {
      site.devices = std::move(devices);
      Channels channels;
      const LlmStepModel* model = &models.for_site(site, channels);
      const auto known = std::ranges::find(wirings, model, &Wiring::model);
      ++(known != wirings.end() ? *known : wirings.emplace_back(Wiring{model, site.devices})).groups;
    }
  }
  std::ranges::stable_sort(wirings, std::greater{}, &Wiring::groups);
  return wirings;
}

/// What the pool does of each request.
void fit_to_pool(const DeploymentSpec& spec, std::vector<Lengths>& sample) {
  const std::int64_t least = spec.role == Role::decode ? 2 : 1;
  for (Lengths& each : sample) {
    const std::int64_t wanted = spec.role == Role::prefill ? 1 : std::max(each.output, least);
    each.output = std::min(wanted, longest_answer(*spec.llm(), each.input));
  }
  std::erase_if(sample, [&](const Lengths& each) { return each.output < least; });
}

/// The rough capacity of an LLM's pool: what its replicas finish with queues that never empty. One group of
/// lanes that step together is run for all that are wired alike.
/// Requests a second, of those in the sample whose prompts fit; nothing if none does. `fabric` is only read.
std::optional<double> llm_capacity(const Topology& topology, Fabric& fabric, const DeploymentSpec& spec,
                                   std::vector<Lengths> sample, const SaturationOptions& options = {}) {
  fit_to_pool(spec, sample);
  if (sample.empty()) return std::nullopt;
  const ScaleUpWiring scale_up{topology};
  LlmStepModels models{spec, /*shortcuts=*/true};
  const std::vector<Wiring> wirings =
      wirings_of(spec, models, {.topology = &topology, .fabric = &fabric, .wiring = &scale_up});
  const RequestDeck deck{std::move(sample)};
  double all = 0;
  for (const Wiring& wiring : wirings) all += wiring.groups;
  double tried = 0;
  double rate = 0;
  for (const Wiring& wiring : std::span{wirings}.first(std::min(wirings.size(), most_wirings))) {
    const std::optional<double> each =
        saturated_rate(topology, scale_up, spec, wiring.devices, deck, options);
    if (!each) return std::nullopt;
    tried += wiring.groups;
    rate += wiring.groups * *each;
  }
  return rate * all / tried;
}

}  // namespace

Plan make_plan(const Scenario& scenario) {
  Plan plan{.warnings = assemble(scenario)};
  EventQueue events;
  Fabric fabric{scenario.topology, events, {}};
  for (const DeploymentSpec& spec : scenario.deployments) {
    const std::size_t index = plan.deployments.size();
    const RequestMix mix{scenario, index};
    DeploymentPlan& each =
        plan.deployments.emplace_back(DeploymentPlan{spec.name, "given times", spec.device->name});
    for (const std::vector<NodeId>& devices : spec.replicas)
      each.replicas.push_back(node_list(scenario.topology, devices) +
                              (each.replicas.size() < spec.working_replicas() ? "" : " (spare)"));
    each.offered_per_s = mix.rate();
    if (const LlmSpec* llm = spec.llm(); llm != nullptr && llm->shard.exchanges_tokens()) {
      each.exchange = llm->exchange.library.name;
      each.decode_exchange = llm->exchange.decode_library.name;
    }
    const LlmSpec* llm = spec.llm();
    if (llm == nullptr) {
      plan_server(scenario, index, fabric, each);
      continue;
    }
    each.model = llm->shard.shape.name;
    each.memory = memory_fit_of(*llm, spec.device->memory);
    each.capacity_per_s = llm_capacity(scenario.topology, fabric, spec, mix.sample());
  }
  return plan;
}

QuickCapacity quick_capacity(const Scenario& scenario, std::size_t deployment, const SeenInRun& seen,
                             Fabric& fabric) {
  constexpr double effort = 0.05;
  constexpr double most_growth = 12;
  constexpr double least_own_share = 0.01;
  DeploymentSpec spec = scenario.deployments[deployment];
  auto* llm = std::get_if<LlmSpec>(&spec.model);
  if (llm == nullptr) {
    DeploymentPlan plan;
    plan_server(scenario, deployment, fabric, plan);
    return {plan.capacity_per_s};
  }
  llm->max_batch =
      std::clamp<std::int64_t>(std::llround(most_growth * std::max(1.0, seen.mean_batch)), 1, llm->max_batch);
  // What requests share, they hold once.
  llm->kv_blocks = std::llround(real(llm->kv_blocks) / std::max(least_own_share, 1 - seen.prefix_hit_share));
  std::vector<Lengths> sample = RequestMix{scenario, deployment}.sample(effort);
  const std::int64_t blocks =
      summed(sample, [&](const Lengths& each) { return llm->layout.blocks(each.input + each.output / 2); });
  const double batch =
      std::min(real(llm->lane_batch()), real(llm->kv_blocks) * real(sample.size()) / real(blocks + 1));
  return {llm_capacity(scenario.topology, fabric, spec, std::move(sample), {effort, seen.prefix_hit_share}),
          batch};
}

bool is_within_rough_capacity(const Scenario& scenario, std::size_t entry, double rate_per_s) {
  const Plan plan = make_plan(scenario);
  const std::size_t pools = scenario.deployments[entry].role == Role::prefill ? 2 : 1;
  return std::ranges::all_of(
      std::span{plan.deployments}.subspan(entry, pools), [&](const DeploymentPlan& pool) {
        return pool.capacity_per_s >= std::max(rate_per_s, pool.offered_per_s.value_or(0));
      });
}

}  // namespace racksim
