// Simulates layouts on one system, each only once on each seed.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "sim/study/size/designs.hpp"
#include "sim/study/size/trial.hpp"

namespace racksim::sizing {

/// Threads may share it, as long as no two work on the same design.
class Bench {
 public:
  Bench(const Platform& platform, std::optional<double> offered_per_s)
      : platform_{&platform}, offered_per_s_{offered_per_s} {}

  /// Null if the layout cannot run; `skipped` then says why.
  Trial* run(const Design& design, const Layout& layout);
  /// Whether it runs, and has met the SLOs on every seed so far.
  bool meets(const Design& design, const Layout& layout);

  [[nodiscard]] std::vector<Trial*> trials();
  [[nodiscard]] const std::map<std::string, std::string>& skipped() const { return skipped_; }

 private:
  const Platform* platform_;
  std::optional<double> offered_per_s_;
  std::mutex mutex_;
  std::map<Layout, Trial> trials_;
  std::map<std::string, std::string> skipped_;
};

/// Runs each trial on up to `more` further seeds, short of the question's replications.
void add_seeds(const Question& question, const std::vector<Trial*>& trials, std::size_t more);

/// Runs it for longer on seeds that no search has used, unless that has been done.
void confirm(const Question& question, Trial& trial);

}  // namespace racksim::sizing
