#include "sim/study/experiment.hpp"

#include <stdexcept>

#include <doctest/doctest.h>

#include "tests/support/near.hpp"
#include "tests/support/scenario_text.hpp"

namespace racksim {
namespace {

using testing::near;

struct OneJob {
  testing::Scratch scratch;
  Catalog catalog;
  ScenarioFile file{scratch.write("s.yaml", testing::one_job), {}, catalog};

  [[nodiscard]] Variant with(std::string_view set, Tolerate tolerate = Tolerate::nothing) const {
    return with_changes(file, {parse_change(set, "--set")}, tolerate);
  }
};

double latency_s(const Trial& trial) { return *trial.result->workloads.front().metric(Metric::latency).mean; }

TEST_CASE_FIXTURE(OneJob,
                  "trials come variant by variant, each on the seeds asked for, on any number of threads") {
  const std::vector variants{with("deployments.d.model.service_time=20 ms"),
                             with("deployments.d.model.service_time=30 ms")};
  for (const std::size_t jobs : {1U, 4U}) {
    const std::vector<Trial> trials = Experiment{jobs}.run(variants, {2, 3});
    REQUIRE(trials.size() == 6);
    for (std::size_t index = 0; index < trials.size(); ++index) {
      CHECK(latency_s(trials[index]) == near(index < 3 ? 0.02 : 0.03, 0.01));
      CHECK(trials[index].result->seed == file.read({.replication = 2 + index % 3}).seed);
    }
    CHECK(trials[0].result->seed != trials[1].result->seed);
  }
}

TEST_CASE_FIXTURE(OneJob, "only the errors that a variant tolerates become its result") {
  const Experiment experiment;
  const char* const too_many = "deployments.d.replicas=9";
  const char* const misspelt = "deployments.d.replica=2";
  CHECK_THROWS_AS(static_cast<void>(experiment.run({with(too_many)})), LayoutError);
  CHECK_THROWS_AS(static_cast<void>(experiment.run({with(misspelt, Tolerate::layout_errors)})), InputError);
  for (const Trial& trial :
       experiment.run({with(too_many, Tolerate::layout_errors), with(too_many, Tolerate::input_errors),
                       with(misspelt, Tolerate::input_errors)})) {
    CHECK_FALSE(trial.result);
    CHECK(trial.error.find("replica") != std::string::npos);
  }
}

TEST_CASE_FIXTURE(OneJob, "runs for a verdict are lengthened until the percentile has samples beyond it") {
  const Variant brief = with(
      "workloads.w={arrivals: {process: poisson, rate: 10/s}, requests: 100, slo: {latency: {p99: 1 s}}}");
  CHECK(Experiment{}.run_one(brief).result->workloads.front().offered <= 100);
  // Fifty samples beyond a p99 take 5,000.
  CHECK(Experiment{}.for_verdicts().run_one(brief).result->workloads.front().offered > 4500);
}

TEST_CASE("of the tasks that throw, the first is reported, and later ones are not started") {
  const auto fail_from_two = [](std::size_t index, const Progress& /*report*/) {
    if (index >= 2) throw std::runtime_error{std::to_string(index)};
  };
  CHECK_THROWS_WITH(Experiment{4}.for_each(100, fail_from_two), "2");
  std::size_t started = 0;
  CHECK_THROWS(Experiment{1}.for_each(100, [&](std::size_t index, const Progress& report) {
    ++started;
    fail_from_two(index, report);
  }));
  CHECK(started == 3);
}

TEST_CASE("a stage's tasks share its part of the progress") {
  std::vector<double> heard;
  const Experiment experiment{1, [&](double done) { heard.push_back(done); }};
  experiment.stage(0.5, 1).for_each(2, [](std::size_t /*index*/, const Progress& report) { report(0.5); });
  CHECK(heard == std::vector{0.625, 0.75, 0.875, 1.0});
}

}  // namespace
}  // namespace racksim
