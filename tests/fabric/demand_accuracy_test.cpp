// Standing demands against the bursts that they stand for, sent as transfers with random gaps.
#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <vector>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/fabric/bench.hpp"

namespace racksim::testing {
namespace {

constexpr double port_gigabytes_per_s = 100;

/// Replica i sends from accelerator 2i to 2i + 1 of a dumbbell. Unloaded, each step takes 1 s.
struct Crowd {
  std::vector<double> duties;
  double uplink_ports = 1;  ///< The uplink's capacity, in ports.
  int streams = 0;          ///< Endless transfers on the uplink.

  [[nodiscard]] NodeId replicas() const { return static_cast<NodeId>(duties.size()); }
  [[nodiscard]] System system() const {
    return dumbbell(static_cast<int>(replicas()) + streams, port_gigabytes_per_s,
                    uplink_ports * port_gigabytes_per_s);
  }
};

Crowd alike(std::size_t replicas, double duty, double uplink_ports = 1, int streams = 0) {
  return {std::vector(replicas, duty), uplink_ports, streams};
}

void start_streams(Bench& bench, const Crowd& crowd) {
  for (int stream = 0; stream < crowd.streams; ++stream) {
    const NodeId from = 2 * (crowd.replicas() + static_cast<NodeId>(stream));
    bench.send({from, from + 1, Bytes{std::numeric_limits<double>::infinity()}});
  }
}

std::vector<double> step_times_as_demands(const Crowd& crowd) {
  Bench bench{crowd.system()};
  start_streams(bench, crowd);
  std::vector<DemandId> demands;
  for (NodeId replica = 0; replica < crowd.replicas(); ++replica) {
    demands.push_back(bench.fabric.add_demand(std::vector<Leg>{{2 * replica, 2 * replica + 1}}, bench));
    bench.fabric.set_load(demands.back(), crowd.duties[replica], 1 - crowd.duties[replica]);
  }
  bench.run();
  std::vector<double> times(crowd.replicas());
  for (NodeId replica = 0; replica < crowd.replicas(); ++replica) {
    times[replica] = 1 + crowd.duties[replica] * bench.fabric.slowdown(demands[replica]).congestion;
  }
  return times;
}

/// Sends a burst, waits an exponential time, and so on.
class Burster final : public TransferListener {
 public:
  Burster(Bench& bench, RandomStream& random, NodeId replica, double duty)
      : bench_{bench}, random_{random}, replica_{replica}, duty_{duty} {
    wait();
  }

  void on_delivered(std::uint64_t, const FabricTime& time) override {
    bursts_s_ += time.total().seconds();
    ++bursts_;
    wait();
  }

  [[nodiscard]] double step_time_s() const { return bursts_s_ / bursts_ + 1 - duty_; }

 private:
  void wait() {
    bench_.events.schedule(timer_, bench_.events.now().after_seconds((1 - duty_) * random_.exponential()),
                           Phase::arrival);
  }
  void send() {
    bench_.fabric.send({2 * replica_, 2 * replica_ + 1, gigabytes(duty_ * port_gigabytes_per_s)}, *this, 0);
  }

  Bench& bench_;
  RandomStream& random_;
  NodeId replica_;
  double duty_;
  double bursts_s_ = 0;
  int bursts_ = 0;
  Timer timer_{[this] { send(); }};
};

std::vector<double> step_times_as_transfers(const Crowd& crowd) {
  Bench bench{crowd.system()};
  start_streams(bench, crowd);
  RandomStream random{1, "gaps"};
  std::deque<Burster> bursters;
  for (NodeId replica = 0; replica < crowd.replicas(); ++replica) {
    bursters.emplace_back(bench, random, replica, crowd.duties[replica]);
  }
  while (bench.events.now().seconds() < 3000) bench.events.fire_next();
  std::vector<double> times(crowd.replicas());
  std::ranges::transform(bursters, times.begin(), &Burster::step_time_s);
  return times;
}

double worst_error(const Crowd& crowd) {
  const std::vector<double> modelled = step_times_as_demands(crowd);
  const std::vector<double> sent = step_times_as_transfers(crowd);
  double worst = 0;
  for (NodeId replica = 0; replica < crowd.replicas(); ++replica) {
    worst = std::max(worst, std::abs(modelled[replica] / sent[replica] - 1));
  }
  return worst;
}

TEST_CASE("two replicas on one uplink step within 5% of their bursts sent as transfers") {
  for (const double duty : {0.1, 0.3, 0.5, 0.9}) CHECK(worst_error(alike(2, duty)) < 0.05);
  CHECK(worst_error({{0.1, 0.8}}) < 0.05);
}

TEST_CASE("so do many, below the uplink's capacity and above it") {
  for (const std::size_t replicas : {3U, 8U, 16U}) {
    for (const double duty : {0.06, 0.125, 0.3, 0.7}) {
      CAPTURE(replicas);
      CAPTURE(duty);
      CHECK(worst_error(alike(replicas, duty)) < 0.05);
    }
  }
  CHECK(worst_error({{0.05, 0.1, 0.2, 0.4, 0.7}}) < 0.05);
}

TEST_CASE("so do replicas on an uplink wider than a port") {
  CHECK(worst_error(alike(2, 0.5, 1.5)) < 0.05);
  CHECK(worst_error(alike(4, 0.4, 2)) < 0.05);
  CHECK(worst_error(alike(8, 0.5, 4)) < 0.05);
}

TEST_CASE("so do replicas beside transfers") {
  CHECK(worst_error(alike(1, 0.3, 1, 3)) < 0.05);
  CHECK(worst_error(alike(2, 0.5, 1, 1)) < 0.05);
  CHECK(worst_error(alike(6, 0.2, 2, 2)) < 0.05);
}

TEST_CASE("demands together never move more than their link's capacity") {
  RandomStream random{1, "crowds"};
  for (int trial = 0; trial < 300; ++trial) {
    Crowd crowd{std::vector<double>(2 + random.below(20)), trial % 2 == 0 ? 1 : 1 + 4 * random.uniform()};
    const double most = random.uniform();
    for (double& duty : crowd.duties) duty = most * random.uniform();
    const std::vector<double> times = step_times_as_demands(crowd);
    double ports = 0;
    for (NodeId replica = 0; replica < crowd.replicas(); ++replica)
      ports += crowd.duties[replica] / times[replica];
    CAPTURE(trial);
    CHECK(ports <= crowd.uplink_ports * 1.002);  // The iteration's tolerance.
  }
}

}  // namespace
}  // namespace racksim::testing
