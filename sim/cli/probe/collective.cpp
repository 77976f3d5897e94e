#include "models/fabric/collectives/collective.hpp"

#include <fmt/core.h>

#include "models/fabric/collectives/patterns.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/cli/probe/system.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/input/deployment/engine_reader.hpp"

namespace racksim::cli {
namespace {

CollectiveOptions read_options(const Arguments& arguments, const CollectiveTask& task) {
  CollectiveOptions options;
  if (arguments.has("skew")) {
    if (task.op != CollectiveOp::all_to_all) throw InputError{{"--skew"}, "applies only to --op all_to_all"};
    options.skew = option_number(arguments, "skew", Dimension::number, one_to(real(task.ranks.size())));
  }
  if (arguments.has("algorithm")) {
    options.algorithm = option_enum<CollectiveAlgorithm>(arguments, "algorithm", collective_algorithm_names);
    if (const auto why = obstacle(*options.algorithm, task)) throw InputError{{"--algorithm"}, *why};
  }
  return options;
}

/// Bus bandwidth over algorithm bandwidth, as rccl-tests defines it: what a ring puts on each port.
double bus_factor(CollectiveOp op, double ranks) {
  if (op == CollectiveOp::broadcast || op == CollectiveOp::sendrecv) return 1;
  return (op == CollectiveOp::all_reduce ? 2 : 1) * (ranks - 1) / ranks;
}

std::vector<ProbeFigure> method_figures(const std::optional<CollectiveMethod>& method) {
  if (!method) return {{"algorithm"}, {"protocol"}};
  if (method->own_rounds > 0)
    return {word_figure("algorithm", "algorithm", method->own_rounds == 1 ? "one_shot" : "two_shot"),
            {"protocol"}};
  return {word_figure("algorithm", "algorithm",
                      collective_algorithm_names.at(static_cast<std::size_t>(method->algorithm))),
          word_figure("protocol", "protocol",
                      collective_protocol_names.at(static_cast<std::size_t>(method->protocol)))};
}

ProbeAnswer time_collective(const Arguments& arguments, CollectiveOp op, const EngineSpec* engine) {
  const double ranks = option_number(arguments, "ranks", Dimension::count, one_to(100'000));
  const Bytes bytes = option_bytes(arguments, "bytes");
  const ProbedSystem probed = open_system(arguments, static_cast<std::size_t>(ranks));
  const Topology& topology = probed.system.topology;

  CollectiveTask task{op, std::span{probed.accelerators}.first(static_cast<std::size_t>(ranks))};
  task.domains = ScaleUpWiring{topology}.domains(task.ranks);
  CollectiveOptions options = read_options(arguments, task);
  if (engine != nullptr) options.own = &engine->own_collectives;
  EventQueue events;
  Fabric fabric{topology, events, {.seed = probed.seed}};
  require_routes(fabric, topology, task.ranks);
  const Collective collective = Collective::plan(fabric, topology, task.op, task.ranks, options);

  const CollectiveTime time = collective.time(bytes);
  const double time_s = time.total_s();
  const std::optional<CollectiveMethod> method = collective.method(bytes);
  const bool is_own = engine != nullptr && method && method->own_rounds > 0;
  std::vector<ProbeFigure> figures = method_figures(method);
  figures.insert(
      figures.end(),
      {word_figure("library", "library", is_own ? engine->name : topology.library->name),
       count_figure("domains", "scale-up domains", std::ssize(task.domains)),
       count_figure("steps", "steps", static_cast<std::int64_t>(time.crossings)),
       seconds_figure("latency_s", "software and latency", time.latency_s),
       seconds_figure("transfer_s", "moving bytes", time.burst_s),
       rate_figure("algorithm_bytes_per_s", "algorithm bandwidth", bytes, time_s),
       rate_figure("bus_bytes_per_s", "bus bandwidth", bytes * bus_factor(task.op, ranks), time_s)});
  return {fmt::format("{} of {} on {} of {}", collective_op_names.at(static_cast<std::size_t>(op)),
                      format_bytes(bytes), counted(std::ssize(task.ranks), "rank"), probed.system.name),
          time_s, fabric_bound(time.latency_s, time.burst_s), figures, probed.warnings};
}

ProbeAnswer answer_collective(const Arguments& arguments) {
  return time_collective(arguments, option_enum<CollectiveOp>(arguments, "op", collective_op_names), nullptr);
}

ProbeAnswer answer_all_reduce(const Arguments& arguments) {
  Node name = Node::scalar(option_text(arguments, "engine"), {"--engine"});
  const EngineSpec engine = read_engine({&name}, open_catalog(arguments));
  return time_collective(arguments, CollectiveOp::all_reduce, &engine);
}

}  // namespace

ProbeKind all_reduce_probe() {
  return {"all-reduce",
          "One all-reduce as an engine runs it, by its own kernel or else by the library.",
          {option::system, {"engine", "NAME", "Such as vllm."}, option::ranks, option::bytes},
          {option::set, option::seed},
          answer_all_reduce};
}

ProbeKind collective_probe() {
  return {"collective",
          "One collective on a system's idle links.",
          {option::system,
           {"op", "OP", "all_reduce, all_gather, reduce_scatter, all_to_all, broadcast or sendrecv."},
           option::ranks,
           option::bytes},
          {{"skew", "X", "What an all_to_all's busiest rank receives over the mean."},
           {"algorithm", "NAME",
            "ring, tree, direct, hierarchical or in_switch, in place of the library's choice."},
           option::set,
           option::seed},
          answer_collective};
}

}  // namespace racksim::cli
