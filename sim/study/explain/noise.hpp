// How far a result moves when nothing that matters has changed.
//
// Any change reshuffles the batches, and with them the p99. Placebo runs measure by how much: they have the
// same requests and the same faults, on accelerators slowed by 0.05% to 0.35%. A remedy that does
// nothing is one more such run, so its difference from the scenario has a deviation of sqrt(2) s, and the
// band is t sqrt(2) s, with Student's t at 99%. It leaves out the luck of the requests themselves, that is,
// the seed.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "sim/study/explain/question.hpp"

namespace racksim::explain {

/// The figures of one run that remedies are judged by.
struct Score {
  std::optional<double> p50_s;
  std::optional<double> p99_s;
  std::optional<double> mean_s;
  std::optional<double> goodput_per_s;
  std::int64_t offered = 0;
  std::int64_t lost = 0;
  std::optional<bool> slo_met;
  bool overloaded = false;
  double throttle_s = 0;  ///< In the tail of the latency.

  [[nodiscard]] double lost_share() const { return offered > 0 ? real(lost) / real(offered) : 0; }
  /// The logarithm of its p99 over the other's. A run that completed nothing is slower than any that did.
  [[nodiscard]] double slower_than(const Score& other) const;
};

Score score_of(const RunResult& result, const Question& question);

inline constexpr std::size_t placebo_runs = 7;

/// The change, as `--set` takes it, that makes one of the placebo runs.
std::string placebo(const Scenario& scenario, std::size_t index);

struct Noise {
  double log_p99 = 0;
  double lost_share = 0;
};

Noise measure_noise(const Score& baseline, std::span<const Score> placebos);

}  // namespace racksim::explain
