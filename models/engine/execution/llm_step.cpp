#include "models/engine/execution/llm_step.hpp"

#include <algorithm>
#include <utility>

#include "models/engine/execution/host_step.hpp"
#include "models/neural/llm_memory.hpp"

namespace racksim {
namespace {

// The total is rounded up, since it is multiplied by every token of context and must not beat the hardware.
KernelTicks whole_ticks(const KernelTime& time) {
  if (time.total() == 0) return {};
  const Duration compute = Duration::from_seconds(time.compute);
  return {compute, Duration::from_seconds(time.total() + 0.5 / ticks_per_second) - compute};
}

/// Plans every group of so many consecutive devices, and keeps the slowest. Their legs go to `legs`, if
/// given.
template <class Make, class Seconds>
auto slowest_group(const Site& site, std::int64_t ranks, std::vector<Leg>* legs, const Make& make,
                   const Seconds& seconds) {
  const auto size = static_cast<std::size_t>(ranks);
  std::optional<decltype(make(std::span{site.devices}))> slowest;
  for (std::size_t first = 0; first < site.devices.size(); first += size) {
    auto group = make(std::span{site.devices}.subspan(first, size));
    if (legs != nullptr) std::ranges::copy(group.legs(), std::back_inserter(*legs));
    if (!slowest || seconds(group) > seconds(*slowest)) slowest = std::move(group);
  }
  return std::move(slowest).value();
}

/// Its kernels and communication take `times` as long, and reading the context `reading` times.
void stretch(StepCost& cost, double times, double reading) {
  for (Duration* part : {&cost.fixed.compute, &cost.fixed.memory, &cost.fixed.fabric, &cost.hidden_arithmetic,
                         &cost.beside_kernels})
    *part = part->scaled(times);
  for (KernelTicks* ticks : {&cost.per_token.full, &cost.per_token.windowed, &cost.per_token.selected})
    *ticks = whole_ticks(KernelTime{ticks->compute.seconds(), ticks->memory.seconds()} * reading);
}

}  // namespace

StepKernels::StepKernels(const ReplicaSpec& spec)
    : model{*spec.device, spec.llm()->shard, spec.llm()->engine, Pass::model, spec.llm()->measured_kernels} {
  const LlmSpec& llm = *spec.llm();
  if (llm.shard.loaded_mtp_layers > 0)
    drafter.emplace(*spec.device, llm.shard, llm.engine, Pass::draft, llm.measured_kernels);
}

LlmStepModel::LlmStepModel(const ReplicaSpec& spec, StepKernels& kernels, const Site& site,
                           Channels& channels)
    : spec_{spec.llm()},
      hands_off_{spec.role == Role::prefill},
      kernels_{&kernels.model},
      drafter_{kernels.drafter ? &*kernels.drafter : nullptr},
      token_{real(spec_->shard.shape.hidden) * element_bytes(spec_->shard.wide())},
      placed_weights_{spec.placed ? weights_held(spec_->shard) : WeightsHeld{}},
      power_{spec.device->power ? &*spec.device->power : nullptr},
      per_sequence_{kernels_->state_update(spec_->speculation.queries())} {
  const auto reading = [&](Reach reach) {
    KernelTime time = kernels_->decode_attention(reach, spec_->speculation.queries());
    if (drafter_ != nullptr) time += drafter_->decode_attention(reach) * real(spec_->speculation.tokens);
    return whole_ticks(time);
  };
  per_token_ = {reading(Reach::whole_context), reading(Reach::window), reading(Reach::selection)};
  const LlmShard& shard = spec_->shard;
  if (shard.tensor > 1) plan_tensor(site, channels);
  if (shard.exchanges_tokens()) {
    const ExchangeSpec& exchange = spec_->exchange;
    plan_exchange(site, channels, exchange.library);
    if (exchange.decode_library.copies != exchange.library.copies)
      plan_exchange(site, channels, exchange.decode_library);
  }
  if (shard.pipeline > 1) plan_pipeline(site, channels);
  if (spec.placed) weights_.emplace(*spec.placed, *spec.device, site, channels);
  recent_ = RecentCosts{channels.size(), shard.pipeline > 1};
}

bool LlmStepModel::costs_as(const LlmStepModel& other) const {
  const auto alike = [](const auto& a, const auto& b) { return a.slowest.times_as(b.slowest); };
  return (!all_reduce_ || !other.all_reduce_ || alike(*all_reduce_, *other.all_reduce_)) &&
         resharding_.times_as(other.resharding_) && std::ranges::equal(exchanges_, other.exchanges_, alike) &&
         stage_hop_.latency == other.stage_hop_.latency && stage_hop_.rate == other.stage_hop_.rate &&
         weights_ == other.weights_;
}

const StepCost& LlmStepModel::learn_decoding(std::size_t sequences) {
  const StepCost& cost = work_out(static_cast<std::int64_t>(sequences), {}, {}, true);
  if (!remembers_) return cost;
  if (sequences >= decoding_costs_.size()) decoding_costs_.resize(sequences + 1);
  return *(decoding_costs_[sequences] = std::make_unique<StepCost>(cost));
}

const StepCost& LlmStepModel::recall(std::int64_t decoding, std::span<const Chunk> chunks,
                                     const OtherRanks& others, bool drains) {
  const auto afresh = [&]() -> const StepCost& { return work_out(decoding, chunks, others, drains); };
  const Chunk chunk = chunks.empty() ? Chunk{} : chunks.front();
  // Prompts on several ranks, or in one step, hardly ever meet in the same way twice.
  const bool is_rare =
      chunks.size() > 1 || (chunk.tokens > 1 && others.prefill) || std::cmp_greater(chunk.tokens, UINT32_MAX);
  if (is_rare || !remembers_ || !recent_.pays()) return afresh();
  return recent_.of(key_of(decoding, chunk, others, drains), afresh);
}

inline LlmStepModel::Batch LlmStepModel::first_micro_batch(std::int64_t decoding, const PromptSums& prompts,
                                                           const OtherRanks& others) const {
  constexpr std::int64_t least_micro_batch = 4096;  // Of prompt tokens, as in vLLM's pp_utils.py.
  constexpr std::int64_t least_overlapped_decodes = 32;
  constexpr std::int64_t least_overlapped_prefill = 512;
  Batch batch{.decoding = decoding,
              .other_tokens = others.tokens,
              .has_prefill = prompts.prefills > 0 || others.prefill};
  std::int64_t prompt = prompts.tokens;
  std::int64_t largest_batch = others.largest_batch;
  if (const std::int64_t stages = spec_->shard.pipeline; stages > 1) {
    batch.prompt_batches = std::clamp<std::int64_t>(
        std::max(prompt / least_micro_batch, blocks_holding(prompt, spec_->max_tokens)), 1, stages);
    batch.decode_batches = std::clamp<std::int64_t>(decoding, 1, stages);
    batch.decoding = blocks_holding(decoding, batch.decode_batches);
    batch.other_tokens /= std::max(batch.prompt_batches, batch.decode_batches);
    batch.chunk_share = 1 / real(batch.prompt_batches);
    prompt = blocks_holding(prompt, batch.prompt_batches);
    largest_batch /= stages;
  }
  batch.padded_tokens = batch.tokens = tokens_of(batch.decoding) + prompt;
  const std::int64_t graph =
      batch.has_prefill ? 0
                        : graph_batch(spec_->engine.graphs, std::max(batch.decoding + prompt, largest_batch));
  batch.whole_graph = graph > 0;
  if (batch.whole_graph)
    batch.padded_tokens = std::max(batch.tokens, tokens_of(std::min(graph, spec_->lane_batch())));
  batch.in_halves = spec_->two_batch_overlap &&
                    batch.tokens >= (batch.has_prefill ? least_overlapped_prefill : least_overlapped_decodes);
  return batch;
}

const StepCost& LlmStepModel::work_out(std::int64_t decoding, std::span<const Chunk> chunks,
                                       const OtherRanks& others, bool drains) {
  const std::int64_t stages = spec_->shard.pipeline;
  const PromptSums prompts = PromptSums::of(chunks);
  const Batch batch = first_micro_batch(decoding, prompts, others);
  ops_.clear();
  KernelTime kernels = per_sequence_ * real(batch.decoding) + layers_of(*kernels_, batch);
  for (const Chunk& chunk : chunks) {
    kernels += kernels_->chunk_mixing(chunk) * batch.chunk_share;
    add_resharding(chunk, batch.chunk_share);
  }
  const KernelTime head =
      kernels_->output(tokens_of(batch.decoding) +
                       (stages == 1 ? prompts.ending : blocks_holding(prompts.ending, batch.prompt_batches)));
  const double pace = stages == 1 ? 1
                                  : pipeline_pace(real(std::max(batch.prompt_batches, batch.decode_batches)),
                                                  kernels.total(), head.total());
  kernels += head;
  add_collectives(kernels_->lowering(), 1, batch);
  if (stages > 1) add_stage_hops(batch.tokens);
  if (spec_->speculation.tokens > 0) kernels += add_drafting(batch, chunks);
  if (batch.in_halves && batch.has_prefill) kernels.compute += lost_to_exchanges(kernels.total());
  if (weights_) ops_.push_back(weights_->reads(weights_read(batch)));

  const HostTime host = host_time(*spec_, kernels_->lowering(),
                                  {.sequences = decoding + std::ssize(chunks),
                                   .tokens = batch.tokens,
                                   .prompts = prompts.prefills,
                                   .handoffs = hands_off_ ? prompts.ending + others.ending_prompts : 0,
                                   .decodes = decoding > 0,
                                   .whole_graph = batch.whole_graph});
  ops_.push_back({{.host = Duration::from_seconds(host.exposed_s),
                   .compute = Duration::from_seconds(kernels.compute),
                   .memory = Duration::from_seconds(kernels.memory)}});
  StepCost& cost = latest_ =
      compose({ops_, per_token_, Duration::from_seconds(host.overlapped_s), kernels.arithmetic, power_});
  if (batch.has_prefill) cost.hidden_arithmetic = std::min(cost.hidden_arithmetic, cost.fixed.memory);
  // The last micro-batch of prompts enters after the others, and nothing follows to fill the stages behind
  // it.
  if (stages > 1)
    stretch(cost, pace + (drains ? real(batch.prompt_batches - 1) / real(stages) : 0),
            pace / real(batch.decode_batches));
  return cost;
}

// Each half reads the weights again.
KernelTime LlmStepModel::layers_of(LlmKernels& kernels, const Batch& batch) {
  const std::int64_t routed = batch.tokens + batch.other_tokens;
  if (!batch.in_halves) return kernels.layers(batch.padded_tokens) + kernels.experts(routed);
  return (kernels.layers(blocks_holding(batch.padded_tokens, 2)) +
          kernels.experts(blocks_holding(routed, 2))) *
         2;
}

Bytes LlmStepModel::weights_read(const Batch& batch) const {
  const LlmShard& shard = spec_->shard;
  const double touched = shard.shape.experts == 0
                             ? 1
                             : busiest_expert_load(shard, batch.tokens + batch.other_tokens).touched /
                                   real(shard.local_experts());
  return (placed_weights_.read_in_a_step - placed_weights_.routed_experts * (1 - touched)) *
         real(shard.pipeline);
}

// Kernels that move many tokens hold compute units for as long as they run.
double LlmStepModel::lost_to_exchanges(double kernels_s) const {
  constexpr double units_share = 20.0 / 132;  // DeepEP's default `num_sms`, on the H800 that it was made for.
  double exchanges_s = 0;
  for (const TimedOp& op : ops_) exchanges_s += op.overlaps ? op.time.total().seconds() : 0;
  return units_share * std::min(exchanges_s, kernels_s / (1 - units_share));
}

// Earlier stages take the odd layers, and the last has the LM head.
double LlmStepModel::pipeline_pace(double busy_stages, double layers_s, double head_s) const {
  const std::int64_t layers = spec_->shard.shape.layers;
  const std::int64_t stages = spec_->shard.pipeline;
  const double layer_s = layers_s / real(layers);
  const double slowest_s = std::max(layer_s * real(blocks_holding(layers, stages)),
                                    layer_s * real(whole_blocks(layers, stages)) + head_s);
  return std::max(1.0, busy_stages * slowest_s / (layers_s + head_s));
}

void LlmStepModel::plan_tensor(const Site& site, Channels& channels) {
  const auto plan = [&](CollectiveOp op, std::vector<Leg>* legs) {
    const CollectiveOptions options{.own = &spec_->engine.own_collectives, .wiring = site.wiring};
    return slowest_group(
        site, spec_->shard.tensor, legs,
        [&](std::span<const NodeId> ranks) {
          return Collective::plan(*site.fabric, *site.topology, op, ranks, options);
        },
        [](const Collective& group) { return group.time(Bytes{1e6}).total_s(); });
  };
  const std::size_t channel = channels.size();
  all_reduce_ = {plan(CollectiveOp::all_reduce, &channels.emplace_back()), channel};
  if (kernels_->may_divide_queries()) resharding_ = plan(CollectiveOp::all_to_all, nullptr);
}

void LlmStepModel::plan_exchange(const Site& site, Channels& channels, const ExchangeLibrary& library) {
  constexpr ExchangeLoad typical{128, 128, 4096};
  const LlmShard& shard = spec_->shard;
  const ExpertRouting routing{real(shard.shape.experts), real(shard.shape.experts_per_token),
                              shard.expert_skew};
  const CollectiveOptions options{.own = &spec_->engine.own_collectives, .wiring = site.wiring};
  const std::size_t channel = channels.size();
  exchanges_.push_back({slowest_group(
                            site, shard.data * shard.tensor, &channels.emplace_back(),
                            [&](std::span<const NodeId> ranks) {
                              return ExpertExchange{*site.fabric, *site.topology, library.copies,
                                                    ranks,        routing,        options};
                            },
                            [&](const ExpertExchange& group) {
                              return group.time(library, ExchangePhase::combine, typical).total_s();
                            }),
                        channel});
}

void LlmStepModel::plan_pipeline(const Site& site, Channels& channels) {
  const std::size_t stage = site.devices.size() / static_cast<std::size_t>(spec_->shard.pipeline);
  pipeline_channel_ = channels.size();
  std::vector<Leg>& legs = channels.emplace_back();
  for (std::size_t device = stage; device < site.devices.size(); ++device)
    legs.push_back({site.devices[device - stage], site.devices[device]});
  stage_hop_ = site.fabric->healthy_cost(legs);
}

void LlmStepModel::add(const CollectiveTime& each, double calls, std::size_t channel, bool overlaps) {
  ops_.push_back(
      {{.fabric = Duration::from_seconds(calls * (each.total_s() + spec_->engine.collective_wait_s))},
       {calls * each.burst_s, calls * each.crossings},
       channel,
       overlaps});
}

void LlmStepModel::add_collectives(const Lowering& pass, double passes, const Batch& batch) {
  if (all_reduce_) {
    add(all_reduce_->slowest.time(token_ * real(batch.padded_tokens)), passes * pass.all_reduces(),
        all_reduce_->channel);
  }
  if (!exchanges_.empty() && pass.expert_layers() > 0)
    add_exchanges(pass, passes * pass.expert_layers(), batch);
}

void LlmStepModel::add_exchanges(const Lowering& pass, double passes, const Batch& batch) {
  const LlmShard& shard = spec_->shard;
  const ExchangeSpec& spec = spec_->exchange;
  const ExchangeLibrary& library = batch.has_prefill ? spec.library : spec.decode_library;
  const auto& [exchange, channel] = batch.has_prefill ? exchanges_.front() : exchanges_.back();
  const double parts = batch.in_halves ? 2 : 1;
  // Gathering sends the padding too, and the others route only real tokens.
  const bool padded = library.copies == TokenCopies::all && !batch.has_prefill;
  const double own = real(padded ? batch.padded_tokens : batch.tokens) / parts;
  const double mean = padded ? own : real(batch.tokens + batch.other_tokens) / real(shard.data) / parts;
  ExchangeLoad load{
      own / real(shard.tensor), mean / real(shard.tensor), routed_width(shard.shape),
      spec.dispatch.value_or(spec_->engine.quantises_dispatch ? pass.expert_activations() : shard.wide())};
  CollectiveTime dispatch = exchange.time(library, ExchangePhase::dispatch, load);
  dispatch.latency_s += library.preparation_s(load.tokens);
  add(dispatch, passes * parts, channel, batch.in_halves);
  load.precision = spec.combine.value_or(shard.wide());
  add(exchange.time(library, ExchangePhase::combine, load), passes * parts, channel, batch.in_halves);
}

// Queries go from their heads' ranks to their tokens' ranks, and results come back.
void LlmStepModel::add_resharding(const Chunk& chunk, double share) {
  if (!all_reduce_ || !kernels_->divides_queries(chunk)) return;
  const Lowering& pass = kernels_->lowering();
  const Bytes each_way{share * real(chunk.tokens) * pass.resharded_per_token() / 2 *
                       element_bytes(spec_->shard.wide())};
  add(resharding_.time(each_way), 2 * pass.resharding_layers(), all_reduce_->channel);
}

void LlmStepModel::add_stage_hops(std::int64_t tokens) {
  const LlmShard& shard = spec_->shard;
  const double hops = real(shard.pipeline - 1);
  const double rows = real(tokens * shard.shape.residual.streams) / real(shard.tensor);
  const double moving_s = hops * (token_ * rows / stage_hop_.rate);
  const EngineSpec& engine = spec_->engine;
  const double latency_s = hops * (stage_hop_.latency.seconds() + engine.own_collectives.overhead_s +
                                   engine.own_collectives.barrier_s + engine.collective_wait_s);
  ops_.push_back(
      {{.fabric = Duration::from_seconds(moving_s + latency_s)}, {moving_s, hops}, pipeline_channel_});
}

// The drafting layer's first pass takes all the step's tokens, to fill its cache. Each later one takes the
// newest draft of each sequence.
KernelTime LlmStepModel::add_drafting(const Batch& batch, std::span<const Chunk> chunks) {
  const Speculation& speculation = spec_->speculation;
  const std::int64_t decoding = batch.decoding;
  KernelTime time;
  if (drafter_ == nullptr) {
    if (decoding == 0) return time;
    const KernelTime plain_step =
        kernels_->layers(decoding) + kernels_->experts(decoding) + kernels_->output(decoding);
    return {real(speculation.tokens) * speculation.draft_cost * plain_step.total()};
  }
  const auto add_passes = [&](double passes, const Batch& each) {
    time += (layers_of(*drafter_, each) + drafter_->output(decoding)) * passes;
    add_collectives(drafter_->lowering(), passes, each);
  };
  for (const Chunk& chunk : chunks) time += drafter_->chunk_mixing(chunk) * batch.chunk_share;
  add_passes(1, batch);
  if (decoding > 0 && speculation.tokens > 1) {
    // The other ranks' prompts are not in these passes, so their sequences are taken to be no more than
    // these.
    const std::int64_t others =
        std::min(batch.other_tokens / speculation.queries(), decoding * (spec_->shard.data - 1));
    add_passes(real(speculation.tokens - 1), {decoding, decoding, decoding, others, 1, batch.has_prefill});
  }
  return time;
}

LlmStepModel& LlmStepModels::for_site(const Site& site, Channels& channels) {
  LlmStepModel model{*spec_, kernels_, site, channels};
  if (!shortcuts_) model.remember_nothing();
  const auto known = std::ranges::find_if(
      models_, [&](const LlmStepModel& each) { return shortcuts_ && each.costs_as(model); });
  return known != models_.end() ? *known : models_.emplace_back(std::move(model));
}

}  // namespace racksim
