#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>
#include <utility>

#include "models/device/power/power_meter.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

DeviceSpec catalog_device(const std::string& name) {
  Node node = Node::scalar(name, {});
  return read_device({&node, "model"}, Catalog{});
}

/// One device that idles at 100 W, draws 500 W when busy and has round thermal figures. Its clock goes as the
/// square root of the 400 W between.
constexpr std::string_view heater = R"(system:
  nodes:
    gpu:
      kind: accelerator
      model:
        memory: 80 GB
        memory_bandwidth: 1 TB/s
        peak: {bf16: 1 PFLOP/s}
        power: {limit: 500 W, idle: 100 W, hbm_share_in_compute: 0%, clock_exponent: 2}
        thermal: {coolant: 30 C, cooler_resistance: 0.04 C/W, cooler_time: 10 s, die_resistance: 0.025 C/W,
                  die_limit: 80 C}
deployments:
  d: {model: {service_time: 10 ms}}
workloads:
  w: {arrivals: all_at_once, requests: 1000}
run: {window: 1 s}
)";

constexpr std::string_view chats = R"(system: {preset: mi300x-node}
deployments:
  d: {model: llama-3.1-8b, replicas: 2, parallel: {tensor: 2}}
workloads:
  w:
    arrivals: {process: poisson, rate: 30/s}
    requests: 300
    input_tokens: {dist: uniform, min: 500, max: 1500}
    output_tokens: {dist: uniform, min: 20, max: 100}
)";

double sum(const std::vector<double>& values) { return std::reduce(values.begin(), values.end()); }

struct PhaseErrors {
  std::string name;
  double samples = 0;
  double measured_w = 0;
  double predicted_w = 0;
  double die_squares = 0;
  double hbm_squares = 0;
};

TEST_CASE("the catalog's H100 follows its measured step response to 3 C and 10% of the power in each phase") {
  const DeviceSpec h100 = catalog_device("h100");
  PowerMeter meter{h100, false};
  std::ifstream file{"measurements/h100/heat/thermal.csv"};
  std::string line;
  REQUIRE(std::getline(file, line));
  std::vector<PhaseErrors> phases;
  Activity work;
  double last_s = 0;
  while (std::getline(file, line)) {
    std::ranges::replace(line, ',', ' ');
    double time_s = 0;
    std::string phase;
    double power_w = 0;
    Temperatures measured;
    std::istringstream cells{line};
    cells >> time_s >> phase >> power_w >> measured.die_c >> measured.hbm_c;
    REQUIRE(!cells.fail());
    const double span_s = time_s - std::exchange(last_s, time_s);
    if (span_s == 0) continue;
    if (phase == "gemm") work.compute_s += span_s;
    if (phase == "hbm_copy") work.memory_s += span_s;
    const double joules = meter.totals().joules;
    meter.advance(Instant::from_seconds(time_s), work);
    if (phases.empty() || phases.back().name != phase) phases.push_back({phase});
    PhaseErrors& errors = phases.back();
    ++errors.samples;
    errors.measured_w += power_w;
    errors.predicted_w += (meter.totals().joules - joules) / span_s;
    errors.die_squares += std::pow(meter.temperatures().die_c - measured.die_c, 2);
    errors.hbm_squares += std::pow(meter.temperatures().hbm_c - measured.hbm_c, 2);
  }
  REQUIRE(phases.size() == 4);
  for (const PhaseErrors& phase : phases) {
    INFO(phase.name);
    CHECK(std::abs(phase.predicted_w / phase.measured_w - 1) < 0.1);
    CHECK(std::sqrt(phase.die_squares / phase.samples) < 3);
    CHECK(std::sqrt(phase.hbm_squares / phase.samples) < 3);
  }
}

TEST_CASE("no catalog device throttles with its cooling intact, whatever it runs") {
  for (const std::string& name : Catalog{}.names("devices")) {
    const DeviceSpec device = catalog_device(name);
    for (const Activity work : {Activity{1e4, 1e4, 0}, Activity{1e4, 0, 1e4}}) {
      PowerMeter meter{device, false};
      meter.advance(Instant::from_seconds(1e4), work);
      CHECK_MESSAGE(!meter.govern(1), name);
      CHECK(meter.throttle() == Throttle{});
    }
  }
}

TEST_CASE("refresh doubles at 85 C and 95 C, and goes back only 3 C lower") {
  const ThermalSpec spec = catalog_device("mi300x").thermal;
  ThermalGovernor governor;
  const auto share_at = [&](double hbm_c) {
    governor.react(spec, {50, hbm_c}, 1);
    return governor.bandwidth_share(spec);
  };
  CHECK(share_at(84) == 1);
  CHECK(share_at(86) == near(0.82 / 0.91));
  CHECK(share_at(96) == near(0.64 / 0.91));
  CHECK(share_at(93) == near(0.64 / 0.91));
  CHECK(share_at(83) == near(0.82 / 0.91));
  CHECK(share_at(81) == 1);
}

TEST_CASE("energy is idle power throughout plus the rest while busy, and prices make it a cost") {
  // Two seconds of work, at 0 s and at 1,000 s.
  const Run run =
      replay(heater,
             {"run.measure=whole", "deployments.d.model.service_time=1 s", "system.power_budget=625 W",
              "system.energy_price=0.1 USD/kWh", "system.nodes.gpu.price=3.6 USD/h"},
             "arrival_s\n0\n1000\n");
  const double joules = 100 * 1001 + 400 * 2;
  const PowerSummary power = run.result.power.value();
  CHECK(power.energy_j == near(joules));
  CHECK(power.peak_w == near(500));
  CHECK(power.headroom.value() == near(0.2));
  CHECK(power.joules_per_request.value() == near(joules / 2));
  CHECK(!power.joules_per_token);
  CHECK(run.result.cost.value().usd == near(1.001 + 0.1 * joules / 3.6e6));
}

TEST_CASE("work after a long rest is metered where it happens, beside a device that never works") {
  // Ten seconds of work at 0 s and at 1,000 s, while a busy third device keeps the meters being read.
  const Run run = replay(
      heater,
      {"run.measure=whole", "run.heat=cold", "run.window=5 s", "system.nodes.gpu.count=3",
       "deployments.d={model: {service_time: 10 s}}", "deployments.rested={model: {service_time: 1 s}}",
       "deployments.busy={model: {service_time: 1 s}}", "workloads.w.target=d",
       "workloads.all={target: busy, arrivals: {process: closed_loop, clients: 1}, requests: 1010}"},
      "arrival_s\n0\n1000\n");
  const PowerSummary power = run.result.power.value();
  CHECK(power.energy_j == near(3 * 100 * 1010 + 400 * (1010 + 20)));
  CHECK(power.peak_w == near(500 + 500 + 100));
  const auto names = run.column<Labels>("device", "devices");
  const std::vector<double> watts = run.column("power_w", "devices");
  std::vector<double> own;
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (names.labels[names.rows[row]] == "gpu0") own.push_back(watts[row]);
  }
  CHECK(own.at(199) == near(100));
  CHECK(own.at(200) == near(500));
}

TEST_CASE("scale-out switches draw by the rate of their ports") {
  const auto switches_w = [](const std::string& more) {
    const Run run{"system: {preset: h100-node, copies: 2, scale_out: {" + more +
                  "}}\n"
                  "traffic: {t: {from: gpu0, to: gpu8, bytes: 1 GB}}"};
    return run.result.power.value().mean_w_by_part[static_cast<std::size_t>(NodeKind::network_switch)];
  };
  // Each of 16 GPUs has a 400 Gb/s port on its leaf, and with an uplink one more there and one on a spine.
  constexpr double each_w = 0.4 * 20;
  const double scale_up_w = switches_w("switch_energy: null");
  CHECK(switches_w("switch_energy: 20 pJ/bit") - scale_up_w == near(16 * 3 * each_w));
  CHECK(switches_w("switch_energy: 20 pJ/bit, oversubscription: 2") - scale_up_w == near(16 * 2 * each_w));
  CHECK(switches_w("") > scale_up_w);
}

TEST_CASE("a run starts settled unless it is told to start cold") {
  // 30 C + 500 W x 0.04 + 400 W x 0.025; when cold, the cooler's last 16 C take 10 s.
  CHECK(Run{heater}.column("die_c", "devices")[0] == near(60, 1e-6));
  CHECK(Run{heater, {"run.heat=cold"}}.column("die_c", "devices")[4] == near(60 - 16 * std::exp(-0.5), 1e-6));
}

TEST_CASE("a cap lowers the clock until the device holds it, and the time added is throttle") {
  // 256 W of the 400 W above idle allow 0.8 of the clock.
  const Sets cap{"faults.f={kind: power_cap, node: gpu, power: 356 W}"};
  const Run run{heater, cap};
  CHECK(run.result.simulated_s == near(10 / 0.8, 1e-6));
  CHECK(run.first("throttle_s") == near(0.0025, 1e-5));
  CHECK(run.result.power.value().peak_w == near(356, 1e-6));
  CHECK(run.column("clock", "devices")[3] == near(0.8, 1e-6));
  CHECK(run.result.heat.value().throttled_devices == 1);
  CHECK(Run{heater, {cap[0], "run.heat=off"}}.result.simulated_s == near(10));
}

TEST_CASE("a cap that ends gives the clock back") {
  const Run run{heater, {"faults.f={kind: power_cap, node: gpu, power: 356 W, at: 2 s, for: 5 s}"}};
  CHECK(run.result.simulated_s == near(10 + 5 * 0.2, 1e-6));
}

TEST_CASE("a device that loses cooling holds its limit at the power that the rest can carry") {
  const Run run{heater,
                {"faults.f={kind: cooling_loss, node: gpu, factor: 0.25, at: 1 s}", "run.window=20 s",
                 "deployments.d.model.service_time=200 ms"}};
  // 77 to 80 C = 30 C + P x 0.16 + (P - 100 W) x 0.025, so P is 268 to 284 W.
  CHECK(run.column("power_w", "devices")[10] == near(276, 0.03));
  CHECK(run.result.heat.value().die_c == near(80, 0.01));
  CHECK(!run.warns("would shut down"));
}

TEST_CASE("a device that cannot hold its limit even when idle gets a warning") {
  CHECK(Run{heater, {"faults.f={kind: cooling_loss, node: gpu, factor: 0.01}"}}.warns("would shut down"));
}

TEST_CASE("a rack's cap counts its switches, and busy devices get what idle ones leave") {
  const Run run{heater,
                {"system.nodes.gpu.count=3", "system.nodes.switch={kind: switch, power: 200 W}",
                 "faults.f={kind: power_cap, rack_power: 756 W}"}};
  // 756 W, less the switch and two idle devices, leaves 356 W; the steps are 3% of the 256 W above idle.
  const double watts = run.column("power_w", "devices")[5];
  CHECK(watts <= 356);
  CHECK(watts > 356 - 0.03 * 256);
}

TEST_CASE("a rack's cap that begins late finds long-idle devices at their idle power") {
  const Run run{heater,
                {"system.nodes.gpu.count=3", "workloads.w.requests=10000",
                 "faults.f={kind: power_cap, rack_power: 556 W, at: 90 s}"}};
  CHECK(run.result.simulated_s > 100);
  CHECK(run.result.power.value().peak_w == near(500 + 2 * 100));
}

TEST_CASE("heat changes no time on a healthy system, and tables change no figure") {
  const Run run{chats};
  CHECK(run.column("latency_s") == Run{chats, {"run.heat=off"}}.column("latency_s"));
  const RunResult bare = simulate(read_text(chats));
  CHECK(bare.power.value().energy_j == run.result.power.value().energy_j);
  CHECK(bare.heat.value().die_c == run.result.heat.value().die_c);
  CHECK(run.result.heat.value().throttled_devices == 0);
}

TEST_CASE("the devices table adds up to the summary") {
  const Run run{chats, {"run.measure=whole"}};
  const auto starts = run.column("start_s", "devices");
  const auto ends = run.column("end_s", "devices");
  auto joules = run.column("power_w", "devices");
  for (std::size_t row = 0; row < joules.size(); ++row) joules[row] *= ends[row] - starts[row];
  // Four devices have no work, and so no rows.
  CHECK(sum(joules) / run.result.simulated_s + 4 * 191 ==
        near(run.result.power.value().mean_w_by_part[0], 1e-4));
  CHECK(starts[1] == run.column("start_s", "links")[1]);
  CHECK(std::ranges::max(run.column("kv_share", "devices")) > 0);
}

TEST_CASE("throttled runs are the same without shortcuts") {
  for (const char* fault : {"faults.f={kind: cooling_loss, node: gpu1, factor: 0.2}",
                            "faults.f={kind: power_cap, node: gpu, power: 400 W, mtbf: 2 s, repair: 1 s}",
                            "faults.f={kind: power_cap, rack_power: 3 kW, at: 1.23 s, for: 5 s}"}) {
    CAPTURE(fault);
    const Scenario scenario = read_text(chats, {fault});
    const Run fast{scenario};
    const Run plain{scenario, false};
    CHECK(sum(fast.column("throttle_s")) > 0);
    CHECK(fast.column("latency_s") == plain.column("latency_s"));
    CHECK(fast.column("die_c", "devices") == plain.column("die_c", "devices"));
    CHECK(fast.column("kv_share", "devices") == plain.column("kv_share", "devices"));
    CHECK(fast.result.power.value().energy_j == near(plain.result.power.value().energy_j, 1e-12));
  }
}

TEST_CASE("a device without power figures reports none, and cannot be capped or overheated") {
  const Sets unknown{"system.nodes.gpu.model.power=null", "system.nodes.gpu.model.thermal=null"};
  CHECK(!Run{heater, unknown}.result.power);
  for (const char* fault : {"faults.f={kind: cooling_loss, node: gpu, factor: 0.5}",
                            "faults.f={kind: power_cap, node: gpu, power: 300 W}"})
    CHECK_THROWS_WITH(read_text(heater, {unknown[0], unknown[1], fault}),
                      doctest::Contains("give its model a 'power'"));
}

TEST_CASE("a cap that cannot be held is refused") {
  for (const char* fault : {"faults.f={kind: power_cap, node: gpu, power: 101 W}",
                            "faults.f={kind: power_cap, rack_power: 101 W}"})
    CHECK_THROWS_WITH(read_text(heater, {fault}), doctest::Contains("cannot hold this cap"));
}

}  // namespace
}  // namespace racksim::testing
