#include "sim/study/sweep.hpp"

#include "sim/run/simulation.hpp"

namespace racksim {

std::vector<PointResult> run_sweep(const ScenarioFile& file, std::size_t jobs, const Progress& on_progress) {
  const Sweep& sweep = file.sweep();
  for_each_in_parallel(sweep.size() / sweep.replications, jobs,
                       [&](std::size_t index, const Progress& /*report*/) {
                         file.check(sweep.point(index * sweep.replications));
                       },
                       {});

  std::vector<PointResult> points(sweep.size());
  for_each_in_parallel(
      points.size(), jobs,
      [&](std::size_t index, const Progress& report) {
        PointResult& each = points[index];
        each.point = sweep.point(index);
        try {
          each.result = simulate(file.read(each.point), {.on_progress = report});
        } catch (const LayoutError& error) {
          each.error = error.without_file();
        }
      },
      on_progress);
  return points;
}

}  // namespace racksim
