#include "sim/study/size/bench.hpp"

#include <algorithm>
#include <utility>

#include "sim/study/parallel.hpp"
#include "sim/study/run_length.hpp"

namespace racksim::sizing {

Trial* Bench::run(const Design& design, const Layout& layout) {
  {
    const std::scoped_lock lock{mutex_};
    if (const auto known = trials_.find(layout); known != trials_.end()) return &known->second;
  }
  Trial trial{layout, platform_->name(), platform_->copies(layout), platform_->devices(layout),
              platform_->changes(layout)};
  try {
    trial.result = simulate_for_verdict(platform_->read(layout));
  } catch (const InputError& error) {
    const std::scoped_lock lock{mutex_};
    skipped_.emplace(describe(layout), error.without_file());
    return nullptr;
  }
  trial.standings.push_back(standing_of(trial.result));
  for (std::size_t pool = 0; offered_per_s_ && pool < layout.size(); ++pool) {
    const double capacity = design.capacity_per_s[pool] * static_cast<double>(layout[pool].replicas);
    trial.rough_load = std::max(trial.rough_load.value_or(0), *offered_per_s_ / capacity);
  }
  const std::scoped_lock lock{mutex_};
  return &trials_.emplace(layout, std::move(trial)).first->second;
}

bool Bench::meets(const Design& design, const Layout& layout) {
  const Trial* trial = run(design, layout);
  return trial != nullptr && trial->meets();
}

std::vector<Trial*> Bench::trials() {
  std::vector<Trial*> all;
  all.reserve(trials_.size());
  for (auto& [layout, trial] : trials_) all.push_back(&trial);
  return all;
}

void add_seeds(const Question& question, const std::vector<Trial*>& trials, std::size_t more) {
  std::vector<std::pair<Trial*, std::size_t>> runs;
  for (Trial* trial : trials) {
    const std::size_t done = trial->standings.size();
    trial->standings.resize(std::min(done + more, question.options.replications));
    for (std::size_t seed = done; seed < trial->standings.size(); ++seed) runs.emplace_back(trial, seed);
  }
  for_each_in_parallel(runs.size(), question.options.jobs,
                       [&](std::size_t index, const Progress&) {
                         const auto [trial, seed] = runs[index];
                         trial->standings[seed] = standing_of(simulate_for_verdict(
                             question.file->read({.changes = trial->changes, .replication = seed})));
                       },
                       {});
}

void confirm(const Question& question, Trial& trial) {
  if (!trial.confirmations.empty()) return;
  const std::size_t replications = question.options.replications;
  trial.confirmations.resize(confirming_seeds(replications));
  for_each_in_parallel(
      trial.confirmations.size(), question.options.jobs,
      [&](std::size_t index, const Progress&) {
        trial.confirmations[index] = standing_of(simulate_for_verdict(
            question.file->read({.changes = trial.changes, .replication = replications + index}),
            confirming_length));
      },
      {});
}

}  // namespace racksim::sizing
