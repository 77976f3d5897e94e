#include <algorithm>

#include <fmt/core.h>

#include "models/fabric/fabric.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/cli/probe/system.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"

namespace racksim::cli {
namespace {

struct Stopwatch final : TransferListener {
  void on_delivered(std::uint64_t /*tag*/, const FabricTime& time) override { taken = time.total(); }
  std::optional<Duration> taken;
};

ProbeFigure busiest_link(const Fabric& fabric) {
  const std::vector<LinkUsage> usage = fabric.usage();
  const auto busiest = std::ranges::max_element(usage, {}, &LinkUsage::busy_s);
  if (busiest == usage.end() || busiest->busy_s == 0) return {"busiest_link"};
  return word_figure("busiest_link", "busiest link", busiest->name);
}

ProbeAnswer answer_copy(const Arguments& arguments) {
  const Bytes bytes = option_bytes(arguments, "bytes");
  const ProbedSystem probed = open_system(arguments);
  const Topology& topology = probed.system.topology;
  const NodeId from = probed.system.names.find(option_text(arguments, "from"), {"--from"});
  const NodeId to = probed.system.names.find(option_text(arguments, "to"), {"--to"});
  if (from == to) throw InputError{{"--to"}, "a copy crosses the fabric; name another node than --from"};

  EventQueue events;
  Fabric fabric{
      topology, events, {.distinct_nodes = {std::min(from, to), std::max(from, to)}, .seed = probed.seed}};
  require_route(fabric, topology, from, to);
  Stopwatch stopwatch;
  fabric.send({from, to, bytes}, stopwatch, 0);
  while (!stopwatch.taken) {
    if (!events.fire_next()) throw InputError{{"--bytes"}, "the copy would outlast the clock; send less"};
  }

  const double time_s = stopwatch.taken->seconds();
  const double latency_s = fabric.healthy_cost(std::array{Leg{from, to}}).latency.seconds();
  return {fmt::format("copy of {} from {} to {} of {}", format_bytes(bytes), topology.nodes[from].name,
                      topology.nodes[to].name, probed.system.name),
          time_s,
          fabric_bound(latency_s, time_s - latency_s),
          {seconds_figure("latency_s", "latency", latency_s),
           seconds_figure("transfer_s", "moving bytes", time_s - latency_s),
           rate_figure("bytes_per_s", "bandwidth", bytes, time_s), busiest_link(fabric)},
          probed.warnings};
}

}  // namespace

ProbeKind copy_probe() {
  return {"copy",
          "One transfer between two nodes of a system.",
          {option::system,
           {"from", "NODE", "The sender, such as gpu0, host0 or pool."},
           {"to", "NODE", "The receiver."},
           option::bytes},
          {option::set, option::seed},
          answer_copy};
}

}  // namespace racksim::cli
