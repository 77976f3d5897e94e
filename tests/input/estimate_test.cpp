#include "sim/input/catalog/estimate.hpp"

#include <algorithm>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/input/files/decimal.hpp"
#include "sim/input/values/date.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/scenario_text.hpp"

namespace racksim::testing {
namespace {

std::string refusal_of_range(std::string_view value, std::string_view range) {
  Scratch scratch;
  scratch.write(
      "links/a.yaml",
      fmt::format("latency: {{value: {}, range: {}, status: estimated, source: A guess}}", value, range));
  Catalog catalog;
  catalog.add_folder(scratch.path());
  return refusal_of([&] { return catalog.entry("links", "a", {}); });
}

/// Of a one-pass model, with the files of a user's catalog.
DeviceBasis basis_with(const std::map<std::string, std::string>& files, const std::string& model) {
  Scratch scratch;
  for (const auto& [name, text] : files) scratch.write("own/" + name, text);
  Catalog catalog;
  catalog.add_folder(scratch.path() / "own");
  const std::vector changes{parse_change("system.nodes.gpu.model=" + model, "--set"),
                            parse_change("deployments.d.model={ops: [{op: gemm, n: 64, k: 64}]}", "--set")};
  return ScenarioFile{scratch.write("s.yaml", one_job), changes, catalog}.read().device_bases.front();
}

TEST_CASE("a range has two ends of its value's dimension, in order, with the value between them") {
  CHECK(refusal_of_range("1 us", "[1 B, 2 us]") == Holding{"'1 B' is not the same kind of quantity"});
  CHECK(refusal_of_range("1 us", "[0.5, 2]") == Holding{"not the same kind of quantity"});
  CHECK(refusal_of_range("1 us", "[2 us, 500 ns]") == Holding{"the low end comes first"});
  CHECK(refusal_of_range("1 us", "[100 ns, 999 ns]") == Holding{"latency.range: must contain the value"});
  CHECK(refusal_of_range("1 us", "[1 us]") == Holding{"as [low, high]"});
  CHECK(refusal_of_range("fast", "[1 us, 2 us]") == Holding{"one number"});
}

TEST_CASE("an estimate moves in a straight line on each side of its value, in that value's unit") {
  const Estimate latency{.value = "800 ns", .low = "600 ns", .high = "2 us"};
  CHECK(latency.at(-0.5) == "700 ns");
  CHECK(latency.at(0.25) == "1100 ns");
  CHECK(latency.at(1) == "2 us");
  CHECK(Estimate{.value = "50%", .low = "0.4", .high = "60%"}.at(-0.5) == "45%");
  CHECK(Estimate{.value = "4", .low = "1", .high = "8"}.at(0.3) == "5");
  CHECK(Estimate{.value = "4.0", .low = "1", .high = "8"}.at(0.3) == "5.2");
  CHECK_FALSE(Estimate{.value = "1 us", .low = "1000 ns", .high = "2 us"}.moves_at(-1));
}

TEST_CASE("every estimated number of the built-in catalog has a range") {
  const Catalog catalog;
  for (const std::string_view kind : catalog_kinds) {
    for (const std::string& name : catalog.names(kind)) {
      for (const Figure& figure : catalog.entry(kind, name, {}).figures) {
        if (figure.status == "estimated" && !parse_date(figure.value()) && is_digit(figure.value().front()))
          CHECK_MESSAGE(figure.range.size() == 2, kind, "/", name, ": ", figure.path, " has no range");
      }
    }
  }
}

TEST_CASE("every built-in system can be read with all its estimates at their low ends, and at their high") {
  Scratch scratch;
  const Catalog catalog;
  for (const std::string& system : catalog.names("systems")) {
    const std::vector changes{parse_change("system=" + system, "--set"),
                              parse_change("deployments.d.precision=fp16", "--set")};
    const ScenarioFile file{scratch.write("s.yaml", one_chat), changes, catalog};
    for (const double end : {-1, 1}) {
      Catalog moved = catalog;
      for (const Estimate& each : file.estimates())
        moved = moved.with(each.kind, each.entry, each.path, each.at(end));
      CHECK_MESSAGE(file.read({}, moved).resolved() != file.read().resolved(), system);
    }
  }
}

TEST_CASE("an inherited estimate goes by the name of the entry that states it") {
  Scratch scratch;
  const Catalog catalog;
  const std::vector changes{parse_change("system=h200-node", "--set")};
  const std::vector<Estimate> estimates =
      ScenarioFile{scratch.write("s.yaml", one_chat), changes, catalog}.estimates();
  CHECK(std::ranges::count(estimates, "systems.h100-node.scale_out.switch_latency", &Estimate::name) == 1);
  CHECK(std::ranges::count(estimates, "helios", &Estimate::entry) == 0);
}

TEST_CASE("a device is calibrated only as it was measured") {
  const std::map<std::string, std::string> files{
      {"architectures/fit.yaml", "base: hopper\ncalibrated_on: [measured]"},
      {"devices/measured.yaml", "base: h100\narchitecture: fit"},
      {"devices/sibling.yaml", "base: measured"}};
  CHECK(basis_with(files, "measured").word() == "calibrated");
  CHECK(basis_with(files, "{base: measured, memory: 94 GB}").word() == "calibrated");
  CHECK(basis_with(files, "sibling").reason == "architecture fit was fitted to measured");
  for (const std::string change :
       {"memory_bandwidth: 4 TB/s", "peak: {bf16: 2 PFLOP/s}", "architecture: {kernel_overhead: 9 us}"}) {
    const DeviceBasis basis = basis_with(files, "{base: measured, " + change + "}");
    CHECK(basis.word() == "extrapolated");
    CHECK(basis.reason.ends_with(change.substr(0, change.find(':'))));
  }
  const std::string invented = "{memory: 80 GB, memory_bandwidth: 3 TB/s, peak: {bf16: 1 PFLOP/s}";
  CHECK(basis_with(files, invented + "}").word() == "uncalibrated");
  CHECK(basis_with(files, invented + ", architecture: fit}").word() == "extrapolated");
}

TEST_CASE("a user's entry that changes a built-in device does not inherit its calibration") {
  CHECK(basis_with({{"devices/h100.yaml", "base: h100\nmemory: 94 GB"}}, "h100").word() == "calibrated");
  CHECK(basis_with({{"devices/h100.yaml", "base: h100\nmemory_bandwidth: 3.9 TB/s"}}, "h100").word() ==
        "extrapolated");
}

TEST_CASE("a convolution library counts only for a model that convolves") {
  const auto word = [](const std::string& model) {
    const Sets sets{"system.nodes.gpu.model.convolution=miopen-cdna3", "deployments.d.model=" + model};
    return std::string{read_text(one_job, sets).device_bases.front().word()};
  };
  CHECK(word("{ops: [{op: conv, input: [8, 9, 9], filter: [8, 3, 3]}]}") == "extrapolated");
  CHECK(word("{ops: [{op: gemm, n: 64, k: 64}]}") == "calibrated");
}

TEST_CASE("a deployment whose times are given uses no device model") {
  CHECK(read_text(one_job).device_bases.front().word() == "given_times");
  CHECK(read_text(one_job, {"deployments.d.model={batch_times: {1: 1 ms}}"}).device_bases.front().word() ==
        "given_times");
}

}  // namespace
}  // namespace racksim::testing
