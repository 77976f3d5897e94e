#include "sim/run/plan.hpp"

#include <algorithm>
#include <cmath>

#include "models/serving/llm_step.hpp"
#include "models/serving/server_replica.hpp"
#include "sim/run/simulation.hpp"
#include "sim/run/usage.hpp"

namespace racksim {
namespace {

/// The mean request of a deployment's workloads, weighted by their rates where they have them.
struct Mix {
  double input_tokens = 0;
  double output_tokens = 0;
  double weight = 0;
  std::optional<double> rate = 0.0;
};

double mean_length(const SourceSpec& source, const Distribution& given, std::uint32_t TraceRow::* column) {
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  if (replay == nullptr || replay->trace->rows.front().*column == 0) return given.rough_mean();
  double sum = 0;
  for (std::size_t row = replay->first; row < replay->last; ++row) sum += replay->trace->rows[row].*column;
  return sum / static_cast<double>(replay->last - replay->first);
}

Mix mix_of(const Scenario& scenario, std::size_t deployment) {
  Mix mix;
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.target != deployment - (scenario.deployments[deployment].role == Role::decode ? 1 : 0))
      continue;
    const SourceSpec& source = workload.source;
    std::optional<double> rate = mean_rate(source.arrivals);
    if (rate) *rate *= turns_per_arrival(source);
    const double weight = rate.value_or(1);
    mix.weight += weight;
    mix.input_tokens += (mean_length(source, source.input_tokens, &TraceRow::input_tokens) +
                         mean_shared_tokens(source) - mix.input_tokens) *
                        weight / mix.weight;
    mix.output_tokens +=
        (mean_length(source, source.output_tokens, &TraceRow::output_tokens) - mix.output_tokens) * weight /
        mix.weight;
    mix.rate = mix.rate && rate ? std::optional{*mix.rate + *rate} : std::nullopt;
  }
  return mix;
}

/// A batch is padded to its longest request, so this is the mean of the longest of a batch's draws.
double padded_length(const SourceSpec& source, std::int64_t batch, std::int64_t context) {
  constexpr std::size_t draws = 4096;
  const auto* replay = std::get_if<TraceArrivals>(&source.arrivals);
  const bool traced = replay != nullptr && replay->trace->has_input_tokens;
  RandomStream stream{1, "padding"};
  std::vector<double> lengths;
  for (std::size_t i = 0; i < draws; ++i) {
    const std::size_t row = traced ? replay->first + i * (replay->last - replay->first) / draws : 0;
    const double length =
        traced ? replay->trace->rows[row].input_tokens : std::round(source.input_tokens.draw(stream));
    if (length <= static_cast<double>(context)) lengths.push_back(length);
  }
  if (lengths.empty()) return static_cast<double>(context);
  std::ranges::sort(lengths);
  const auto all_within = [&](std::size_t shortest) {
    return std::pow(static_cast<double>(shortest) / static_cast<double>(lengths.size()), batch);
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

void plan_server(const DeploymentSpec& spec, PassShape shape, const Site& site, DeploymentPlan& plan) {
  const auto& server = std::get<ServerSpec>(spec.model);
  ServerStepModel step{spec, site};
  const double service_s = server.service_time.value_or(Distribution{}).rough_mean();
  const Causes time = causes_of(step.cost({shape, shape.batch, shape.batch}, service_s).fixed);
  plan.capacity_per_s = static_cast<double>(shape.batch) * static_cast<double>(spec.working_replicas()) /
                        time.total().seconds();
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

// In a steady state each step decodes a whole batch and prefills the prompts of as many requests as it
// finishes.
double llm_capacity(const DeploymentSpec& spec, const Mix& mix, const Site& site) {
  const LlmSpec& llm = *spec.llm();
  const double input = spec.role == Role::decode ? 1 : mix.input_tokens;
  const double output = spec.role == Role::prefill ? 1 : std::max(1.0, mix.output_tokens);
  double tokens_a_step = 0;
  for (std::int64_t i = 0; i < llm.speculation.queries(); ++i)
    tokens_a_step += std::pow(llm.speculation.acceptance, i);
  const double steps = std::max(1.0, output / tokens_a_step);
  const std::int64_t context = std::llround(mix.input_tokens + output / 2);
  const double by_cache =
      static_cast<double>(llm.kv_blocks) / static_cast<double>(llm.layout.blocks(context));
  const double by_budget =
      static_cast<double>(llm.max_tokens) / (static_cast<double>(llm.speculation.queries()) + input / steps);
  const double batch = std::max(1.0, std::min({static_cast<double>(llm.lane_batch()), by_cache, by_budget}));
  const double finishing = batch / steps;
  const double prompts = std::ceil(finishing);
  const Chunk chunk{nullptr, std::llround(input * (1 - finishing / prompts) / 2),
                    std::max<std::int64_t>(1, std::llround(input * finishing / prompts))};
  const std::vector chunks(static_cast<std::size_t>(prompts), chunk);
  LlmKernels kernels{*spec.device, llm.shard, llm.engine};
  Channels channels;
  LlmStepModel model{spec, kernels, site, channels};
  const std::int64_t decoding = std::llround(batch - finishing);
  const StepCost cost =
      model.cost(decoding, chunks, (llm.shard.data - 1) * model.tokens_of(decoding, chunks));
  const double step_s =
      cost.at({decoding * context, decoding * std::min(context, llm.layout.window)}).total().seconds();
  return static_cast<double>(llm.shard.data * llm.shard.pipeline) * finishing / step_s;
}

}  // namespace

Plan make_plan(const Scenario& scenario) {
  Plan plan{.warnings = assemble(scenario)};
  EventQueue events;
  Fabric fabric{scenario.topology, events, {}};
  for (const DeploymentSpec& spec : scenario.deployments) {
    const Mix mix = mix_of(scenario, plan.deployments.size());
    const auto replicas = static_cast<double>(spec.working_replicas());
    DeploymentPlan& each =
        plan.deployments.emplace_back(DeploymentPlan{spec.name, "given times", spec.device->name});
    for (const std::vector<NodeId>& devices : spec.replicas)
      each.replicas.push_back(node_list(scenario.topology, devices) +
                              (each.replicas.size() < spec.working_replicas() ? "" : " (spare)"));
    each.offered_per_s = mix.rate;
    const std::vector<NodeId>& first = spec.replicas.front();
    const Site site{
        &scenario.topology, &events, &fabric, nullptr, first, fabric.nearest(NodeKind::host, first.front())};
    const LlmSpec* llm = spec.llm();
    if (llm == nullptr) {
      plan_server(spec, full_batch(scenario, plan.deployments.size() - 1), site, each);
      continue;
    }
    each.model = llm->shard.shape.name;
    const std::int64_t blocks = llm->kv_blocks * llm->shard.pipeline;
    each.memory = {spec.device->memory, llm->resident_weights(),
                   llm->block_bytes * static_cast<double>(blocks),
                   blocks / llm->layout.groups() * llm->layout.block_size, longest_answer(*llm, 0)};
    if (mix.weight > 0) each.capacity_per_s = replicas * llm_capacity(spec, mix, site);
  }
  return plan;
}

}  // namespace racksim
