#include "sim/run/rough_capacity/saturation.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <numbers>

#include "models/engine/llm_replica.hpp"
#include "models/serving/deployment_spec.hpp"

namespace racksim {
namespace {

/// Work is counted in steps of one lane, and not timed, so that the answer is the same on any machine.
constexpr std::int64_t most_work = 1'000'000;
constexpr std::int64_t most_work_under_way = 300'000;
constexpr std::int64_t most_work_for_a_wave = 3'000'000;
constexpr std::uint64_t fewest_events = 64;
constexpr std::int64_t work_of_a_request = 3;
constexpr std::int64_t visits_in_a_step = 16;
constexpr std::int64_t most_running = 131'072;
constexpr std::int64_t most_running_in_a_lane = 16'384;

constexpr std::int64_t enough_endings = 2000;
constexpr std::int64_t fewest_endings = 200;
constexpr std::int64_t enough_batches = 6;
constexpr std::int64_t fewest_batches = 3;
constexpr double most_cv_of_waves = 0.1;

/// The rate of events between two times. A Hann window keeps it from depending on where those cut a wave.
double tapered_rate(const std::vector<double>& times, double from, double to) {
  double weight = 0;
  for (const double time : times) weight += 1 - std::cos(2 * std::numbers::pi * (time - from) / (to - from));
  return weight / (to - from);
}

/// The group as a replica of its own.
ReplicaSpec alone(const ReplicaSpec& whole, const std::vector<NodeId>& devices) {
  LlmSpec llm = *whole.llm();
  LlmShard& shard = llm.shard;
  shard.data = std::ssize(devices) / (shard.tensor * shard.pipeline);
  const std::int64_t lane_batch =
      std::clamp<std::int64_t>(most_running / shard.data, 1, most_running_in_a_lane);
  llm.max_batch = std::min(llm.max_batch, lane_batch);
  llm.prefix_cache = false;
  return {.model = llm, .device = whole.device, .placed = whole.placed, .role = whole.role};
}

class SaturatedRun final : private ReplicaOwner, private RequestObserver {
 public:
  SaturatedRun(const Topology& topology, const ScaleUpWiring& wiring, const ReplicaSpec& spec,
               const std::vector<NodeId>& devices, const RequestDeck& deck, const SaturationOptions& options)
      : options_{options},
        llm_{spec.llm()},
        deck_{&deck},
        decodes_only_{spec.role == Role::decode},
        lanes_{llm_->shard.data},
        fabric_{topology, events_, {}},
        speeds_{topology.nodes.size()},
        models_{spec, /*shortcuts=*/true},
        replica_{spec,
                 {&topology, &events_, &fabric_, &speeds_, devices, std::nullopt, 0, &wiring},
                 {&models_, &mover_, this, &acceptance_seeds_, &stores_},
                 *this} {}

  /// Nothing if the work runs out before the first wave has ended.
  std::optional<double> rate_from_empty() && {
    run_until(std::llround(options_.effort * most_work), [&] { return has_served(enough_batches); });
    if (std::ssize(endings_) >= fewest_batches * largest_batch_ && !endings_.empty() &&
        endings_.front() < now_s())
      return tapered_rate(endings_, endings_.front(), now_s());
    // Speculation's draws break waves up in the end, so they are not worth the wait.
    if (llm_->speculation.tokens == 0) run_until(most_work_for_a_wave, [&] { return !endings_.empty(); });
    return endings_.empty() ? std::nullopt : std::optional{rate_of_progress(0)};
  }

  double rate_from_under_way() && {
    fill_batch();
    const double at_start = unfinished_shares();
    run_until(work_ + std::llround(options_.effort * most_work_under_way),
              [&] { return has_served(fewest_batches); });
    return std::ssize(endings_) >= fewest_endings ? tapered_rate(endings_, 0, now_s())
                                                  : rate_of_progress(at_start);
  }

 private:
  [[nodiscard]] double now_s() const { return events_.now().seconds(); }
  [[nodiscard]] double prompt_tokens() const {
    return decodes_only_ ? 1 : std::max(1.0, deck_->mean_input() * (1 - options_.cached_share));
  }

  /// With a first guess at as many as the limits allow, which the scheduler then corrects.
  void fill_batch() {
    if (deck_->mean_decoded() == 0) return;
    double batch = real(llm_->lane_batch());
    if (!llm_->engine.prompts_first)
      batch = std::min(batch, real(llm_->lane_tokens()) / (1 + prompt_tokens() / deck_->mean_decoded()));
    double blocks = 0;
    for (std::int64_t index = 0; real(index) < batch * real(lanes_); ++index) {
      const auto [lengths, generated] = deck_->under_way(index);
      blocks += real(llm_->layout.blocks(lengths.input + generated));
      if (blocks > real(llm_->kv_blocks) * real(lanes_)) return;
      submit(lengths, generated);
    }
  }

  [[nodiscard]] bool has_served(std::int64_t batches) const {
    return std::ssize(endings_) >= std::max(enough_endings, batches * largest_batch_);
  }

  void run_until(std::int64_t work, const std::function<bool()>& done) {
    // More than a step can start, with some over for lanes that run fewer than the others.
    const std::int64_t queue =
        lanes_ * std::min<std::int64_t>(2 * llm_->lane_batch(),
                                        8 + std::llround(2 * real(llm_->lane_tokens()) / prompt_tokens()));
    while (now_s() == 0 ||
           (!done() && (work_ < work || events_.fired() < fewest_events) && now_s() < horizon_seconds / 2)) {
      const std::int64_t running = replica_.running();
      largest_batch_ = std::max(largest_batch_, running);
      while (std::ssize(requests_) - std::ssize(idle_) - running < queue)
        submit(deck_->arriving(arrivals_++), decodes_only_ ? 1 : 0);
      ensure(events_.fire_next(), "no replica idles while it has work");
      work_ += lanes_ + (llm_->speculation.tokens > 0 ? running / visits_in_a_step : 0);
    }
  }

  /// One that has generated tokens finds its cache in place.
  void submit(Lengths lengths, std::int64_t generated) {
    if (idle_.empty()) idle_.push_back(&requests_.emplace_back());
    Request& request = *idle_.back();
    idle_.pop_back();
    request = {.ticket = {.measured = false, .tenant = &tenant_},
               .shape = {lengths.input, lengths.output},
               .arrival = events_.now(),
               .queued = events_.now(),
               .accounted = events_.now(),
               .sequence = {.generated = generated, .last_sent = events_.now()}};
    const std::int64_t cached = generated > 0 ? cached_tokens(request)
                                              : std::llround(options_.cached_share * real(lengths.input - 1));
    if (cached > 0) request.sequence.source = std::make_shared<KvSource>(KvSource{cached});
    replica_.enqueue(request);
    work_ += work_of_a_request + lanes_ / (4 * visits_in_a_step);
  }

  /// For when too few have ended to count: each counts for the share that has been done of it. It ends the
  /// run, since a request's own fields are brought up to date only as it leaves its batch.
  double rate_of_progress(double shares_at_start) {
    replica_.wipe();
    return (real(std::ssize(endings_)) + unfinished_shares() - shares_at_start) / now_s();
  }

  /// The sum of what has been done of each request, as a share of its steps.
  [[nodiscard]] double unfinished_shares() const {
    double sum = 0;
    for (const Request& request : requests_) {
      if (request.ticket.tenant == nullptr) continue;
      const Sequence& sequence = request.sequence;
      const double input = real(request.shape.input_tokens);
      const double chunks =
          decodes_only_ ? 0 : input * (1 - options_.cached_share) / real(llm_->lane_tokens());
      const double prefilled = sequence.generated > 0 ? 1 : real(sequence.prefilled) / input;
      sum += (chunks * prefilled + real(std::max<std::int64_t>(0, sequence.generated - 1))) /
             (chunks + real(request.shape.output_tokens - 1));
    }
    return sum;
  }

  bool may_start(Request& /*request*/) override { return true; }
  void on_first_token(Request& /*request*/) override {}
  void on_served(Request& request, const Ending& /*ending*/) override {
    endings_.push_back(now_s());
    request.ticket.tenant = nullptr;  // It is idle.
    idle_.push_back(&request);
  }
  void on_displaced(Request& /*request*/) override { report_bug("a saturated replica is never evacuated"); }
  void on_room() override {}
  void on_ended(const Request& /*request*/, const Ending& /*ending*/) override {}
  void on_gaps(std::uint32_t /*workload*/, const TokenGaps& /*gaps*/) override {}

  SaturationOptions options_;
  const LlmSpec* llm_;
  const RequestDeck* deck_;
  bool decodes_only_;
  std::int64_t lanes_;
  EventQueue events_;
  Fabric fabric_;
  NodeSpeeds speeds_;
  LlmStepModels models_;
  Mover mover_{fabric_, 0};
  RandomStream acceptance_seeds_{1, "speculation"};
  std::map<NodeId, OffloadStore> stores_;
  Tenant tenant_;
  std::deque<Request> requests_;
  std::vector<Request*> idle_;
  LlmReplica replica_;
  std::vector<double> endings_;  ///< In seconds.
  std::int64_t largest_batch_ = 0;
  std::int64_t arrivals_ = 0;
  std::int64_t work_ = 0;
};

}  // namespace

std::optional<double> saturated_rate(const Topology& topology, const ScaleUpWiring& wiring,
                                     const DeploymentSpec& spec, const std::vector<NodeId>& devices,
                                     const RequestDeck& deck, const SaturationOptions& options) {
  const ReplicaSpec group = alone(spec, devices);
  try {
    // A wave is worth the wait only with the whole effort, or where there is nothing to decode.
    if (deck.output_cv() < most_cv_of_waves && (options.effort == 1 || deck.mean_decoded() == 0)) {
      if (const auto rate = SaturatedRun{topology, wiring, group, devices, deck, options}.rate_from_empty())
        return rate;
    }
    return SaturatedRun{topology, wiring, group, devices, deck, options}.rate_from_under_way();
  } catch (const LayoutError&) {
    // The scenario's own requests may be few enough to end before the clock does.
    return std::nullopt;
  }
}

}  // namespace racksim
