#include "sim/study/calibrate/run_scenarios.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::calibrate {
namespace {

std::string only_deployment(const std::string& scenario) {
  if (scenario.empty()) return "deployments.run";
  Node root = load_with_extends(scenario);
  drop_nulls(root);
  const Node* deployments = root.find("deployments");
  if (deployments == nullptr || !deployments->is_map() || deployments->children.size() != 1)
    throw InputError{{scenario}, "needs exactly one deployment, the one that was measured"};
  return "deployments." + deployments->children.front().key;
}

Node number_node(double value, const Measurement& row) {
  return Node::scalar(fmt::format("{}", value), row.origin);
}

Node lengths_of(const Measurement& row, std::string_view column) {
  const double most = row.number(column);
  const double floor = row.number_or("length_floor", 1);
  if (floor == 1) return number_node(most, row);
  Node lengths = Node::map(row.origin);
  lengths.set("dist", Node::scalar("uniform", row.origin));
  lengths.set("min", number_node(std::max(1.0, std::floor(most * floor)), row));
  lengths.set("max", number_node(most, row));
  return lengths;
}

Node workload_of(const Measurement& row) {
  constexpr double requests_for_a_client = 10;
  Node workload = Node::map(row.origin);
  Node arrivals = Node::map(row.origin);
  if (row.has("trace")) {
    arrivals.set("process", Node::scalar("trace", row.origin));
    arrivals.set("file", Node::scalar(std::filesystem::absolute(row.word("trace")).string(), row.origin));
  } else {
    arrivals.set("process", Node::scalar(row.word("arrivals"), row.origin));
    for (const char* column : {"clients", "cv"}) {
      if (row.has(column)) arrivals.set(column, number_node(row.number(column), row));
    }
    if (row.has("rate_per_s"))
      arrivals.set("rate", Node::scalar(fmt::format("{}/s", row.number("rate_per_s")), row.origin));
    const bool counted = row.has("requests") || !row.has("clients");
    workload.set(
        "requests",
        number_node(counted ? row.number("requests") : requests_for_a_client * row.number("clients"), row));
    for (const char* column : {"input_tokens", "output_tokens"})
      workload.set(column, lengths_of(row, column));
  }
  workload.set("arrivals", std::move(arrivals));
  Node workloads = Node::map(row.origin);
  workloads.set("run", std::move(workload));
  return workloads;
}

}  // namespace

RunScenarios::RunScenarios(const std::string& scenario, const Catalog& catalog)
    : catalog_{&catalog},
      blank_{scenario.empty()},
      deployment_{only_deployment(scenario)},
      file_{blank_ ? ScenarioFile{catalog} : ScenarioFile{scenario, {}, catalog}} {}

std::string RunScenarios::model_of(const Measurement& row) const {
  if (!row.has("model") && !blank_) return {};
  if (!row.has("model") && row.has("model_id")) {
    const std::string& id = row.word("model_id");
    const std::string name = id.substr(id.rfind('/') + 1);
    if (catalog_->has("models", name)) return lower_case(name);
  }
  return row.word("model");
}

Scenario RunScenarios::read(const Measurement& row) const {
  constexpr double usual_batch_limit = 256;
  SweepPoint point;
  const auto set = [&](std::string path, Node value) {
    point.changes.push_back({std::move(path), std::move(value), row.origin});
  };
  const auto word = [&](std::string_view column) { return Node::scalar(row.word(column), row.origin); };
  // A guess at any of these would give a plausible wrong fit, so without a scenario the row must have them.
  if (blank_ || row.has("system")) set("system", word("system"));
  if (const std::string model = model_of(row); !model.empty())
    set(deployment_ + ".model", Node::scalar(model, row.origin));
  if (blank_ || row.has("weights") || row.has("kv")) {
    Node precision = Node::map(row.origin);
    precision.set("weights", word("weights"));
    if (row.has("kv")) precision.set("kv", word("kv"));
    set(deployment_ + ".precision", std::move(precision));
  }
  if (blank_ || row.has("tensor"))
    set(deployment_ + ".parallel.tensor", number_node(row.number("tensor"), row));
  if (row.has("expert")) set(deployment_ + ".parallel.expert", number_node(row.number("expert"), row));
  if (row.has("engine")) set(deployment_ + ".engine", word("engine"));
  if (blank_ || row.has("max_batch") || row.has("max_tokens"))
    set(deployment_ + ".batching.policy", Node::scalar("continuous", row.origin));
  if (blank_ || row.has("max_batch")) {
    const double limit = row.number_or("max_batch", std::max(usual_batch_limit, row.number_or("clients", 0)));
    set(deployment_ + ".batching.max_batch", number_node(limit, row));
  }
  if (row.has("max_tokens"))
    set(deployment_ + ".batching.max_tokens", number_node(row.number("max_tokens"), row));
  set("workloads", workload_of(row));
  // A benchmark starts empty and counts its drain.
  Node run = Node::map(row.origin);
  run.set("measure", Node::scalar("whole", row.origin));
  set("run", std::move(run));
  return file_.read(point);
}

}  // namespace racksim::calibrate
