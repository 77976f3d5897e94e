// Sends flows across a 72-port switch, in our fabric or in SimGrid; solver.py compares the two.
// Usage: solver_benchmark racksim|simgrid [SimGrid's options] < flows
// Reads lines of `start_s from to bytes` in order of time. Prints the CPU seconds of the run without its
// set-up, then each flow's finish time.
#include <ctime>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <simgrid/s4u.hpp>

#include "models/fabric/fabric.hpp"
#include "tests/fabric/systems.hpp"

namespace racksim::testing {
namespace {

constexpr int ports = 72;
constexpr double port_gigabytes_per_s = 100;

struct Flow {
  double start_s = 0;
  NodeId from = 0;
  NodeId to = 0;
  double bytes = 0;
  double finish_s = 0;
};

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

class OurRun final : public TransferListener {
 public:
  explicit OurRun(std::vector<Flow>& flows) : flows_{flows} {}

  double run() {
    const double start = cpu_seconds();
    await_next();
    while (events_.fire_next()) {
    }
    return cpu_seconds() - start;
  }

  void on_delivered(std::uint64_t tag, const FabricTime& /*time*/) override {
    flows_[tag].finish_s = events_.now().seconds();
  }

 private:
  void await_next() {
    if (next_ == flows_.size()) return;
    events_.schedule(arrival_, Instant::from_seconds(flows_[next_].start_s), Phase::arrival);
  }

  void send_next() {
    const Flow& flow = flows_[next_];
    fabric_.send({flow.from, flow.to, Bytes{flow.bytes}}, *this, next_++);
    await_next();
  }

  std::vector<Flow>& flows_;
  std::size_t next_ = 0;
  System system_ = star(ports, port_gigabytes_per_s);
  EventQueue events_;
  Fabric fabric_{system_, events_, {}};
  Timer arrival_{[this] { send_next(); }};
};

namespace s4u = simgrid::s4u;

std::vector<s4u::Host*> simgrid_star() {
  s4u::NetZone* zone = s4u::create_star_zone("switch");
  std::vector<s4u::Host*> hosts;
  hosts.reserve(ports);
  for (int port = 0; port < ports; ++port) {
    const std::string name = std::to_string(port);
    hosts.push_back(zone->create_host("gpu" + name, giga)->seal());
    const s4u::Link* link =
        zone->create_split_duplex_link("port" + name, port_gigabytes_per_s * giga)->seal();
    zone->add_route(hosts.back()->get_netpoint(), nullptr, nullptr, nullptr,
                    {{link, s4u::LinkInRoute::Direction::UP}}, true);
  }
  zone->seal();
  return hosts;
}

double run_simgrid(std::vector<Flow>& flows, int argc, char** argv) {
  const s4u::Engine engine{&argc, argv};
  const std::vector<s4u::Host*> hosts = simgrid_star();
  std::vector<s4u::CommPtr> sent;
  sent.reserve(flows.size());
  s4u::Actor::create("sender", hosts.front(), [&] {
    for (const Flow& flow : flows) {
      if (flow.start_s > s4u::Engine::get_clock()) s4u::this_actor::sleep_until(flow.start_s);
      sent.push_back(
          s4u::Comm::sendto_async(hosts[flow.from], hosts[flow.to], static_cast<std::uint64_t>(flow.bytes)));
    }
    for (const s4u::CommPtr& comm : sent) comm->wait();
  });
  const double start = cpu_seconds();
  engine.run();
  const double used = cpu_seconds() - start;
  for (std::size_t index = 0; index < flows.size(); ++index)
    flows[index].finish_s = sent[index]->get_finish_time();
  return used;
}

int benchmark(int argc, char** argv) {
  const std::string_view simulator = argc > 1 ? argv[1] : "";
  if (simulator != "racksim" && simulator != "simgrid") {
    std::cerr << "usage: solver_benchmark racksim|simgrid [SimGrid's options] < flows\n";
    return 2;
  }
  std::vector<Flow> flows;
  for (Flow flow; std::cin >> flow.start_s >> flow.from >> flow.to >> flow.bytes;) flows.push_back(flow);
  const double used = simulator == "racksim" ? OurRun{flows}.run() : run_simgrid(flows, argc, argv);
  std::cout.precision(15);
  std::cout << used << '\n';
  for (const Flow& flow : flows) std::cout << flow.finish_s << '\n';
  return 0;
}

}  // namespace
}  // namespace racksim::testing

int main(int argc, char** argv) {
  try {
    return racksim::testing::benchmark(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
