#include "sim/study/layouts/step_costs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "models/engine/batching/bounded_context.hpp"
#include "models/engine/execution/lockstep.hpp"
#include "sim/run/rough_capacity/request_mix.hpp"

namespace racksim::layouts {

Load load_of(const Scenario& scenario, std::size_t deployment) {
  const RequestMix mix{scenario, deployment};
  std::vector<Lengths> sample = mix.sample();
  if (sample.empty())
    throw InputError{scenario.deployments[deployment].origin, "its workloads offer no requests at any rate"};
  Load load;
  for (const auto& [input, output] : sample) {
    load.input += real(input);
    load.output += real(output);
    load.context += real(output) * (real(input) + real(output) / 2);
  }
  load.context /= load.output;
  load.input /= real(sample.size());
  load.output /= real(sample.size());
  const bool caches = scenario.deployments[deployment].llm()->prefix_cache;
  load.uncached = std::max(1.0, load.input - (caches ? mix.shared_tokens() : 0));
  std::ranges::sort(sample, {}, &Lengths::input);
  load.long_uncached =
      std::max(load.uncached, real(sample[sample.size() * 99 / 100].input) * load.uncached / load.input);
  return load;
}

double Pace::ratio_to(const Objective& objective, const Load& load) const {
  const double latency_s = ttft_s + load.output * tpot_s;
  // In the order of `Metric`. A session is at least as long as one turn and its pause.
  const std::array times_s{latency_s, ttft_s + tail_s, tpot_s, std::max(tpot_s, itl_s),
                           latency_s + load.pause_s};
  return times_s.at(static_cast<std::size_t>(objective.metric)) / objective.limit_s;
}

std::int64_t clients_for(const Load& load, const Pace& pace) {
  return std::max<std::int64_t>(
      1, std::llround(pace.requests_per_s * (pace.ttft_s + load.output * pace.tpot_s + load.pause_s)));
}

StepCosts::StepCosts(Scenario scenario, std::size_t deployment, const Load& load)
    : topology_{std::move(scenario.topology)},
      spec_{std::move(scenario.deployments[deployment])},
      load_{load},
      fabric_{topology_, events_, {}},
      wiring_{topology_},
      models_{spec_, /*shortcuts=*/false},
      model_{
          &models_.for_site({.topology = &topology_,
                             .fabric = &fabric_,
                             .devices = lockstep_groups(spec_.llm()->shard, spec_.replicas.front()).front(),
                             .wiring = &wiring_},
                            channels_)},
      ranks_{spec_.llm()->shard.shape.experts > 0 ? real(spec_.llm()->shard.data) : 1} {}

std::int64_t StepCosts::largest_batch() const {
  const LlmSpec& llm = *spec_.llm();
  const double own = std::max(load_.uncached, load_.context - (load_.input - load_.uncached));
  return std::max<std::int64_t>(1, llm.kv_blocks / llm.layout.blocks(std::llround(own + load_.output / 2)));
}

double StepCosts::tokens_a_step() const {
  const Speculation& speculation = spec_.llm()->speculation;
  double tokens = 1;
  for (std::int64_t drafted = 0; drafted < speculation.tokens; ++drafted)
    tokens = 1 + speculation.acceptance * tokens;
  return tokens;
}

double StepCosts::step_s(std::int64_t batch, double own, double tokens) {
  constexpr double most_chunks = 64;
  const double count = std::clamp(std::round(own / load_.uncached), own > 0 ? 1.0 : 0.0, most_chunks);
  const double each = own / std::max(1.0, count);
  const double cached = load_.input - load_.uncached + std::max(0.0, load_.uncached - each) / 2;
  const std::vector<Chunk> chunks(
      static_cast<std::size_t>(count),
      {std::llround(cached), std::max<std::int64_t>(2, std::llround(each)), true});
  const OtherRanks others{std::llround(tokens - own + (ranks_ - 1) * real(model_->tokens_of(batch))),
                          tokens > own, ranks_ > 1 ? batch : 0};
  const LlmShape& shape = spec_.llm()->shard.shape;
  const std::int64_t held = std::llround(load_.context);
  const ContextSize context{batch * held, batch * ContextLimit{shape.window, shape.chunked}.of(held),
                            batch * ContextLimit{shape.sparse_tokens}.of(held)};
  llm().max_batch = std::max<std::int64_t>(1, batch);
  return model_->cost(batch, chunks, others, tokens <= load_.uncached).exposed(context).total().seconds();
}

double StepCosts::prompt_s(std::int64_t batch, double tokens, double room) {
  const double chunks = std::ceil(tokens / room);
  return chunks * step_s(batch, tokens / chunks, tokens / chunks);
}

Pace StepCosts::decoding(std::int64_t batch) {
  llm().max_tokens = model_->tokens_of(batch);
  const double step = step_s(batch, 0, 0);
  const double tpot_s = step / tokens_a_step();
  return {tpot_s, step, real(llm().shard.data * batch) / (load_.output * tpot_s), 0, step};
}

Pace StepCosts::prefilling(std::int64_t budget) {
  llm().max_tokens = budget;
  const auto full = real(llm().lane_tokens());
  const double ttft_s = prompt_s(0, load_.uncached, full);
  return {0, ttft_s, real(llm().shard.data) * full / load_.uncached / step_s(0, full, ranks_ * full),
          prompt_s(0, load_.long_uncached, full) - ttft_s};
}

// Every step ends a share of the answers, and so brings as many prompts, at random.
std::optional<Pace> StepCosts::colocated(std::int64_t batch, std::int64_t budget) {
  llm().max_tokens = budget;
  const EngineSpec& engine = llm().engine;
  const double room = real(llm().lane_tokens() - (engine.prompts_first ? 0 : model_->tokens_of(batch)));
  if (room < real(budget) / 2 || model_->tokens_of(batch) > budget) return std::nullopt;
  const double chunks = std::ceil(load_.uncached / room);
  const double prompts = (ranks_ * real(batch) - 1) * tokens_a_step() / load_.output;
  const double held = ranks_ > 1 ? std::min(ranks_, prompts * real(engine.prefill_hold.most_steps)) : 0;
  const double arriving = engine.prompts_first ? prompts : prompts * chunks;
  const double together = std::max({1.0, held, arriving > 0 ? arriving / -std::expm1(-arriving) : 1});
  const double tokens = std::min(ranks_ * room, together * load_.uncached / chunks);
  const double own = std::min(room, std::max(load_.uncached / chunks, tokens / ranks_));
  const double prompt_steps = prompts * load_.uncached / tokens;
  if (!engine.prompts_first && prompt_steps > 1.001) return std::nullopt;
  const double decode_s = step_s(batch, 0, 0);
  const std::int64_t beside = engine.prompts_first ? 0 : batch;
  const double prefill_s = step_s(beside, own, tokens);
  const double tpot_s =
      (decode_s + prompt_steps * (prefill_s - (engine.prompts_first ? 0 : decode_s))) / tokens_a_step();
  const double ttft_s = chunks * prefill_s;
  return Pace{tpot_s, ttft_s, real(llm().shard.data * batch) / (load_.output * tpot_s + ttft_s),
              prompt_s(beside, load_.long_uncached, room) - prompt_s(beside, load_.uncached, room), decode_s};
}

}  // namespace racksim::layouts
