#include "sim/study/calibrate/fit.hpp"

#include <doctest/doctest.h>

#include "sim/study/calibrate/least_squares.hpp"
#include "sim/study/calibrate/validation.hpp"
#include "tests/support/near.hpp"

namespace racksim::calibrate {
namespace {

using testing::near;

/// a x + b y - target
Residual linear(double a, double b, double target, Loss loss = {}) {
  const auto at = [=](std::span<const double> unknowns, std::span<double> gradient) {
    gradient[0] = a;
    gradient[1] = b;
    return a * unknowns[0] + b * unknowns[1] - target;
  };
  return {at, 1, loss};
}

TEST_CASE("an unknown that stops at its bound leaves the other free to make up for it") {
  // With x at 1, (y - 4)^2 + (0.1 y)^2 is least at 4 / 1.01.
  const std::vector<double> found = least_squares({{-1, 1}, {-10, 10}}, {linear(1, 1, 5), linear(0, 0.1, 0)});
  CHECK(found[0] == 1);
  CHECK(found[1] == near(4 / 1.01, 1e-3));
}

TEST_CASE("an outlier moves a squared loss to the mean, and a robust loss hardly at all") {
  const auto centre = [](Loss loss) {
    return least_squares({{-50, 50}, {-1, 1}}, {linear(1, 0, 1, loss), linear(1, 0, 1, loss),
                                                linear(1, 0, 1, loss), linear(1, 0, 21, loss)})[0];
  };
  CHECK(centre({}) == near(6, 1e-3));
  CHECK(centre({Loss::Kind::soft_l1, 0.05}) == near(1, 0.03));
  CHECK(centre({Loss::Kind::cauchy, 0.15}) == near(1, 0.003));
}

TEST_CASE("a fit recovers planted constants, and leaves alone a key that moves no row") {
  const auto seconds = [](double overhead, double efficiency, std::size_t row) {
    return overhead + static_cast<double>(row * row) / efficiency;
  };
  Problem problem{.keys = {{"overhead", Dimension::time, positive, 3, 3},
                           {"efficiency", Dimension::share, up_to_one, 0.9, 0.9},
                           {"idle", Dimension::time, positive, 7, 7}}};
  for (std::size_t row = 0; row < 40; ++row)
    problem.rows.push_back({.observations = {{"time", seconds(100, 0.5, row)}}});
  problem.predict = [&](const KeyValues& values, const std::vector<std::size_t>& rows) {
    std::vector<double> predicted;
    predicted.reserve(rows.size());
    for (const std::size_t row : rows) predicted.push_back(seconds(values[0], values[1], row));
    return predicted;
  };
  const Fit fit{problem};
  CHECK(fit.fitted() == std::vector<std::size_t>{0, 1});
  CHECK(fit.values()[0] == near(100, 0.01));
  CHECK(fit.values()[1] == near(0.5, 0.01));
  CHECK(fit.values()[2] == 7);
}

TEST_CASE("each engine's band holds nine in ten of its own runs, but for the broken ones") {
  constexpr std::size_t runs_of_an_engine = 201;
  const Measurement working;
  Measurement broken;
  broken.numbers["weight"] = 0.01;
  Problem problem{
      .keys = {{"scale", Dimension::time, positive, 1, 1}}, .groupings = {"sweep"}, .measures_bands = true};
  const auto add = [&](const Measurement& run, const char* engine, double seconds, double weight) {
    FitRow& row = problem.rows.emplace_back(FitRow{
        {.measurement = &run, .stack = Stack{.engine = engine}}, {}, {std::to_string(problem.rows.size())}});
    for (const std::string_view metric : serving_metrics)
      row.observations.push_back({metric, seconds, weight});
  };
  for (std::size_t run = 0; run < runs_of_an_engine; ++run) {
    const double place = real(run) / real(runs_of_an_engine - 1);
    add(working, "steady", 0.95 + 0.1 * place, 1);
    add(working, "stalling", 1 + 2 * place, 1e-6);
    add(broken, "steady", 50, 1e-6);
  }
  problem.predict = [](const KeyValues& values, const std::vector<std::size_t>& rows) {
    return std::vector<double>(rows.size() * serving_metrics.size(), values[0]);
  };
  const Fit fit{problem};
  const auto bands = cross_validate(problem, fit, fit.values(), [](double /*done*/) {}).bands;
  const ErrorRange steady = bands.at("steady").at("sweep").throughput();
  CHECK(steady.low == near(0.955, 0.005));
  CHECK(steady.high == near(1.045, 0.005));
  // A band always holds the prediction.
  CHECK(bands.at("stalling").at("sweep").throughput().low == 1);
  CHECK(bands.at("stalling").at("sweep").throughput().high == near(2.9, 0.005));
  CHECK(bands.at("").at("sweep").throughput().high == near(2.8, 0.005));
}

}  // namespace
}  // namespace racksim::calibrate
