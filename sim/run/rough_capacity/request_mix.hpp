// The requests that a deployment's workloads send it, weighted by their rates where they have them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/input/scenario.hpp"

namespace racksim {

/// In tokens.
struct Lengths {
  std::int64_t input = 0;
  std::int64_t output = 0;
};

class RequestMix {
 public:
  /// `scenario` must outlive the mix. A decode pool has that of its prefill pool.
  RequestMix(const Scenario& scenario, std::size_t deployment);

  /// Requests a second, if every workload has a rate.
  [[nodiscard]] std::optional<double> rate() const { return rate_; }
  /// The same whatever the seed; empty without workloads. A prompt includes the mean of what it shares.
  [[nodiscard]] std::vector<Lengths> sample(double effort = 1) const;
  /// The mean of a prompt's tokens that earlier requests had too.
  [[nodiscard]] double shared_tokens() const;

 private:
  struct Part {
    const SourceSpec* source;
    double weight;
  };

  std::vector<Part> parts_;
  std::optional<double> rate_ = 0.0;
};

}  // namespace racksim
