#include "sim/study/frontier/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/study/layouts/ratings.hpp"

namespace racksim::frontier {
namespace {

using layouts::Rated;
using layouts::Set;

class Lister {
 public:
  explicit Lister(const Contender& contender)
      : contender_{&contender},
        platform_{&contender.platform()},
        space_{&platform_->subject().space},
        slo_{&contender.sample().workloads.front().slo},
        limits_ttft_{platform_->limits(Metric::ttft)},
        sharing_{sharing_of(contender)},
        listed_{layouts::load_of(contender.sample(), platform_->target())} {}

  Candidates list(const Experiment& experiment) && {
    shapes_ = layouts::wanted_shapes(*platform_, listed_.left_out);
    measure_pauses();
    const Set budgets = layouts::given_or(space_->max_tokens, {2048, 8192, 16384});
    const auto rated = [&](Role role) {
      return rate_replicas(*platform_, role, shapes_, listed_.load, budgets, experiment.stage(0, 0),
                           listed_.left_out);
    };
    for (const Rated& replica : rated(Role::whole)) add_colocated(replica);
    const std::vector<Rated> prefillers = best_prefillers(rated(Role::prefill));
    for (const Rated& decoder : rated(Role::decode)) add_pooled(prefillers, decoder);
    return std::move(listed_);
  }

 private:
  /// By Little's law in a light run, which covers think times, tools and sub-agents alike.
  void measure_pauses() {
    const SourceSpec& source = contender_->sample().workloads.front().source;
    listed_.load.pause_s = std::get<ClosedLoop>(source.arrivals).think_time.rough_mean();
    if (!source.has_sessions()) return;
    constexpr std::int64_t clients = 8;
    const bool pooled = space_->pooling == layouts::Pooling::always;
    for (const Pool& pool : list_variants(*platform_, pooled ? Role::decode : Role::whole, shapes_)) {
      const Setting light{Layout(pooled ? 2 : 1, pool), clients};
      const Trial trial = Experiment{}.run_one(
          with_changes(contender_->file(), contender_->changes(light), Tolerate::input_errors));
      if (!trial.result || !(trial.result->workloads.front().throughput_per_s > 0)) continue;
      const WorkloadSummary& workload = trial.result->workloads.front();
      listed_.load.pause_s =
          clients / workload.throughput_per_s.value_or(1) - workload.metric(Metric::latency).mean.value_or(0);
      return;
    }
  }

  /// Those that no narrower one beats for each device, and under a limit on TTFT those that no quicker one
  /// does.
  [[nodiscard]] std::vector<Rated> best_prefillers(std::vector<Rated> all) const {
    constexpr double near = 0.9;
    std::ranges::stable_sort(all, std::greater{}, &Rated::per_device);
    std::vector<Rated> best;
    for (const Rated& each : all) {
      const auto outdoes = [&](const Rated& better) {
        const bool is_rival = each.per_device() > near * better.per_device() &&
                              describe_parallel(each.pool) != describe_parallel(better.pool);
        const bool is_quicker = limits_ttft_ && each.pace.ttft_s < near * better.pace.ttft_s;
        return better.pool.width() <= each.pool.width() && !is_rival && !is_quicker;
      };
      if (std::ranges::none_of(best, outdoes)) best.push_back(each);
    }
    return best;
  }

  /// A tight limit evens the data ranks out, but makes requests wait. Clients that pause come and go at
  /// random, so theirs is far above their mean.
  [[nodiscard]] std::int64_t limit_for(std::int64_t batch, bool with_room) const {
    const Set given{space_->max_batch.begin(), space_->max_batch.end()};
    constexpr std::int64_t ample = 64;
    std::int64_t limit = with_room ? batch + std::llround(2 * std::sqrt(real(batch))) : batch;
    if (listed_.load.pause_s != 0) limit = std::max(ample, 2 * batch);
    return given.empty() ? limit : *given.lower_bound(std::min(limit, *given.rbegin()));
  }

  /// Those of spares and of training jobs.
  [[nodiscard]] std::int64_t held_beside(Layout layout) const {
    for (Pool& pool : layout) pool.replicas = 0;
    return platform_->devices(layout);
  }

  void add(Layout layout, std::int64_t batch, Pace pace) {
    const std::int64_t held = held_beside(layout);
    const std::int64_t times =
        std::max<std::int64_t>(1, (sharing_.devices - held) / (platform_->devices(layout) - held));
    for (Pool& pool : layout) pool.replicas *= times;
    pace.requests_per_s *= real(times);
    const std::int64_t devices =
        sharing_.whole_copies ? platform_->copies(layout) * sharing_.devices : platform_->devices(layout);
    const std::int64_t clients = clients_for(listed_.load, pace);
    if (Setting setting{std::move(layout), clients}; settings_.insert(setting).second)
      listed_.all.push_back({std::move(setting), devices, batch, pace});
  }

  void add_colocated(Rated replica) {
    const std::int64_t batch = replica.pool.max_batch;
    replica.pool.max_batch = limit_for(batch, replica.pool.data > 1);
    if (space_->max_batch.empty())
      replica.pool.max_batch = std::min(replica.pool.max_batch, replica.pool.max_tokens);
    replica.pace.requests_per_s *= real(replica.pool.replicas);
    add({replica.pool}, batch, replica.pace);
  }

  void add_pooled(const std::vector<Rated>& prefillers, const Rated& decoder) {
    // Step costs overrate a prefill pool, by how much only a run can tell; and a full one has a queue.
    for (const double use : {1.0, 0.92, 0.84, 0.7, 0.5}) {
      if (use < 0.8 && !limits_ttft_) break;
      for (const Rated& prefiller : prefillers) add_ratios(prefiller, decoder, use);
    }
  }

  /// The replicas that serve most for each device and, under an SLO, those that serve most from a whole copy.
  void add_ratios(const Rated& prefiller, const Rated& decoder, double use) {
    Layout layout{prefiller.pool, decoder.pool};
    const std::int64_t held = held_beside(layout);
    struct Ratio {
      double worth = 0;
      std::pair<std::int64_t, std::int64_t> replicas;
    };
    std::array<Ratio, 2> best{};
    const std::int64_t least_prefillers = platform_->least_replicas(Role::prefill);
    for (std::int64_t decoders = platform_->least_replicas(Role::decode);; ++decoders) {
      const double rate = real(decoders) * decoder.pace.requests_per_s;
      const std::int64_t needed = std::max<std::int64_t>(
          least_prefillers,
          std::llround(std::min(1e9, std::ceil(rate / (use * prefiller.pace.requests_per_s)))));
      const std::int64_t devices = held + needed * prefiller.pool.width() + decoders * decoder.pool.width();
      if (devices > platform_->most_devices()) break;
      const std::array worth{rate / real(devices), slo_->objectives.empty() && !sharing_.whole_copies
                                                       ? 0
                                                       : rate * layouts_in_a_copy(*platform_, devices)};
      // A larger layout has to earn its place.
      for (std::size_t aim = 0; aim < best.size(); ++aim) {
        if (worth.at(aim) > 1.01 * best.at(aim).worth) best.at(aim) = {worth.at(aim), {needed, decoders}};
      }
    }
    for (const Ratio& ratio : best) {
      std::tie(layout.front().replicas, layout.back().replicas) = ratio.replicas;
      if (ratio.worth > 0) add_pools(layout, prefiller.pace, decoder.pace);
    }
  }

  void add_pools(Layout layout, const Pace& prefill, const Pace& decode) {
    constexpr std::int64_t least_budget = 2048;  // For a request that is preempted, and recomputed there.
    Pool& decoder = layout.back();
    const std::int64_t batch = decoder.max_batch;
    const double rate = real(decoder.replicas) * decode.requests_per_s;
    const double use = rate / (real(layout.front().replicas) * prefill.requests_per_s);
    const Pool& prefiller = layout.front();
    const double full_step_s = real(prefiller.data * prefiller.pipeline * prefiller.max_tokens) /
                               listed_.load.uncached / prefill.requests_per_s;
    decoder.max_batch = limit_for(batch, limits_ttft_);
    decoder.max_tokens = std::max(least_budget, decoder.max_batch * (decoder.draft.value_or(0) + 1));
    add(layout, batch,
        {decode.tpot_s, prefill.ttft_s + std::pow(use, 4) * full_step_s + decode.ttft_s, rate, prefill.tail_s,
         decode.itl_s});
  }

  const Contender* contender_;
  const Platform* platform_;
  const layouts::Space* space_;
  const Slo* slo_;
  bool limits_ttft_;
  Sharing sharing_;
  Candidates listed_;
  std::vector<Pool> shapes_;
  std::set<Setting> settings_;
};

}  // namespace

Candidates list_candidates(const Contender& contender, const Experiment& experiment) {
  return Lister{contender}.list(experiment);
}

}  // namespace racksim::frontier
