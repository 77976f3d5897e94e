#include "sim/study/experiment.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "sim/study/run_length.hpp"

namespace racksim {

Variant with_changes(const ScenarioFile& file, std::vector<Change> changes, Tolerate tolerate) {
  return {[&file, changes = std::move(changes)](std::uint64_t replication) {
            return file.read({.changes = changes, .replication = replication});
          },
          tolerate};
}

std::vector<Trial> Experiment::run(const std::vector<Variant>& variants, Seeds seeds) const {
  std::vector<Trial> trials(variants.size() * seeds.count);
  for_each(trials.size(), [&](std::size_t index, const Progress& progress) {
    trials[index] = run_one(variants[index / seeds.count], seeds.first + index % seeds.count, progress);
  });
  return trials;
}

Trial Experiment::run_one(const Variant& variant, std::uint64_t replication, const Progress& progress) const {
  RunOptions own = options;
  own.on_progress = progress;
  try {
    Scenario scenario = variant.read(replication);
    return {verdict_length ? simulate_for_verdict(std::move(scenario), *verdict_length)
                           : simulate(scenario, own)};
  } catch (const InputError& error) {
    const bool is_layout = dynamic_cast<const LayoutError*>(&error) != nullptr;
    if (variant.tolerate < (is_layout ? Tolerate::layout_errors : Tolerate::input_errors)) throw;
    return {.error = error.without_file()};
  }
}

Experiment Experiment::stage(double from, double to) const {
  Experiment part = *this;
  if (on_progress)
    part.on_progress = [whole = on_progress, from, to](double done) { whole(from + (to - from) * done); };
  return part;
}

void Experiment::for_each(std::size_t count,
                          const std::function<void(std::size_t, const Progress&)>& task) const {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  double done = 0;
  std::map<std::size_t, std::exception_ptr> failures;

  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      double reported = 0;
      const Progress progress = [&](double share) {
        const std::scoped_lock lock{mutex};
        done += share - std::exchange(reported, share);
        report(done / real(count));
      };
      try {
        task(index, progress);
        progress(1);
      } catch (...) {
        const std::scoped_lock lock{mutex};
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    const std::size_t wanted =
        std::min<std::size_t>(count, jobs > 0 ? jobs : std::thread::hardware_concurrency());
    while (threads.size() + 1 < wanted) threads.emplace_back(work);
    work();
  }
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

}  // namespace racksim
