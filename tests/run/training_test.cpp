#include <numeric>

#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

/// Its all-reduce takes 2 x 7/8 x 800 MB over 50 GB/s, or 28 ms.
constexpr std::string_view job = R"(
system:
  nodes: {gpu: {kind: accelerator, model: h100, count: 10}, switch: {kind: switch}}
  links: {l: {from: gpu, to: switch, bandwidth: 50 GB/s}}
  collectives: ideal
traffic:
  t: {training: {devices: gpu0..7, compute: 100 ms, bytes: 800 MB, steps: 3}}
)";

double step_time(const Sets& sets) { return Run{job, sets}.result.traffic[0].duration.mean.value(); }

TEST_CASE("a step is its compute, then what of the collective is not overlapped") {
  check_all_near(Run{job}.column("finish_s", "flows"), {0.128, 0.256, 0.384});
  CHECK(step_time({"traffic.t.training.overlap=10%"}) == near(0.090 + 0.028));
  CHECK(step_time({"traffic.t.training.overlap=50%"}) == near(0.100));
  CHECK(step_time({"traffic.t.training.devices=gpu0"}) == near(0.100));
}

TEST_CASE("a straggler, a slow link and other traffic each hold back the whole job") {
  CHECK(step_time({"faults.f={kind: straggler, node: gpu5, factor: 0.5}"}) == near(0.200 + 0.028));
  CHECK(step_time({"faults.f={kind: link_degrade, between: [gpu5, switch], factor: 0.5}"}) ==
        near(0.100 + 0.056));
  CHECK(step_time({"traffic.s={from: gpu9, to: gpu5, rate: 50 GB/s, for: 1 s}"}) > 0.128);
}

TEST_CASE("a class with priority takes the link, but for another's reserve") {
  const Sets stream{"traffic.s={from: gpu9, to: gpu5, rate: 50 GB/s, for: 9 s, class: first}",
                    "system.qos.first.priority=1"};
  Sets reserved = stream;
  reserved.emplace_back("system.qos.default.reserve=25%");
  CHECK(step_time(reserved) == near(0.100 + 4 * 0.028, 1e-6));
  CHECK(Run{job, stream}.column("finish_s", "flows")[0] == near(9 + 0.028, 1e-3));
  CHECK_THROWS_WITH_AS(Run(job, {"traffic.t.class=none"}),
                       doctest::Contains("system.qos has no class 'none'"), InputError);
}

TEST_CASE("a job on hashed links uses every adapter, and a huge exchange has no cliff") {
  const auto exchange = [](const std::string& multipath, const std::string& training) {
    return simulate(read_text("system: {preset: helios, copies: 2, scale_out: {multipath: " + multipath +
                              "}}\ntraffic: {t: {training: {compute: 1 ns, bytes: 1 GB, steps: 1, " +
                              training + "}}}"))
        .simulated_s;
  };
  const std::string wide = "devices: gpu, collective: all_to_all";
  CHECK(exchange("ecmp", wide) == near(exchange("stripe", wide), 0.01));
  const std::string pair = "devices: [gpu0, gpu72]";
  CHECK(exchange("ecmp", pair) == near(exchange("stripe", pair), 0.01));
}

TEST_CASE("hashed uplinks are whole links") {
  const auto run = [](const std::string& ratio) {
    return Run{"system: {preset: mi300x-node, copies: 2, scale_out: {multipath: ecmp, oversubscription: " +
               ratio + "}}\ntraffic: {t: {from: gpu0, to: gpu8, bytes: 49 GB}}"};
  };
  CHECK(run("4").result.simulated_s == near(1, 0.001));
  CHECK_THROWS_WITH_AS(run("3"), doctest::Contains("2.667 would give 3"), LayoutError);
}

TEST_CASE("deployments keep off a job's devices, and the job stops with the last request") {
  const Scenario scenario =
      read_text(job, {"traffic.t.training.steps=null", "deployments.d.model.service_time=300 ms",
                      "workloads.w={arrivals: all_at_once, requests: 1}"});
  CHECK(scenario.deployments[0].replicas[0] == std::vector<NodeId>{8});
  CHECK(Run{scenario}.result.traffic[0].transfers == 2);
}

TEST_CASE("the links table shows when each link was busy") {
  const Run run{job, {"traffic.t.training.steps=1", "run.window=55 ms"}};
  const std::vector<double> utilisation = run.column("utilisation", "links");
  REQUIRE(utilisation.size() == 8 * 2 * 3);
  CHECK(utilisation[0] == 0);
  CHECK(utilisation[1] == near(10 / 55.0));
  CHECK(utilisation[2] == near(1));
  CHECK(run.column("end_s", "links")[2] == near(0.128));
}

TEST_CASE("the window widens with the run, and a long decode is spread over its windows") {
  const Run run{
      one_chat,
      {"deployments.d.parallel.tensor=2", "workloads.w.input_tokens=1", "workloads.w.output_tokens=1000"}};
  const auto links = run.column<Labels>("link", "links");
  const auto link =
      std::ranges::find_if(links.labels,
                           [](const std::string& name) { return name.starts_with("gpu1 > switch"); }) -
      links.labels.begin();
  const auto first = static_cast<std::size_t>(std::ranges::find(links.rows, link) - links.rows.begin());
  const auto windows = static_cast<std::size_t>(std::ranges::count(links.rows, link));
  CHECK(windows >= 40);
  CHECK(windows <= 200);
  const std::vector<double> bytes = run.column("bytes", "links");
  CHECK(bytes[first + windows / 2] > 0);
  CHECK(bytes[first + windows / 2] == near(bytes[first + windows / 2 + 1], 0.01));
}

}  // namespace
}  // namespace racksim::testing
