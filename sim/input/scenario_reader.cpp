#include "sim/input/scenario_reader.hpp"

#include <algorithm>

#include "sim/input/faults/fault_reader.hpp"
#include "sim/input/lint/lint.hpp"
#include "sim/input/placement/layout.hpp"
#include "sim/input/system/drives_reader.hpp"
#include "sim/input/values/quantity.hpp"
#include "sim/input/workload/traffic_reader.hpp"
#include "sim/input/workload/workload_reader.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

constexpr std::int64_t newest_version = 1;

std::uint64_t read_seed(MapReader& top, std::uint64_t replication) {
  const Field field = top.field("seed");
  const std::uint64_t seed = parse_seed(field.text(), field.origin()) + replication;
  field.node->text = std::to_string(seed);
  return seed;
}

/// Returns the time at which arrivals stop.
Instant read_run(const Field& field, Scenario& scenario) {
  MapReader run{field, run_section()};
  scenario.warmup_end = Instant{} + run.duration("warmup");
  const Instant stop = run.has("duration") ? Instant{} + run.duration("duration") : Instant::never();
  if (stop <= scenario.warmup_end)
    run.field("duration").fail("includes the warm-up, so it must be longer than run.warmup");
  scenario.measure = static_cast<Measure>(run.choice("measure"));
  scenario.packets = run.choice("fabric") > 0;
  scenario.packet_collectives = run.choice("fabric") == 2;
  scenario.heat = static_cast<HeatMode>(run.choice("heat"));
  if (run.has("window")) scenario.window = run.duration("window");
  return stop;
}

void end_traffic_without_workloads(std::vector<TrafficSpec>& traffic, Instant stop, Context& context) {
  for (TrafficSpec& each : traffic) {
    if (const auto* list = std::get_if<ListedFlows>(&each.pattern);
        list != nullptr && list->back().start >= stop) {
      context.warn(each.origin, "run.duration leaves out the flows that start after it");
    }
    each.end = std::min(each.end, stop);
    const auto* training = std::get_if<Training>(&each.pattern);
    if (each.repeats() && each.end == Instant::never() && (training == nullptr || !training->steps)) {
      throw InputError{each.origin,
                       "with no workloads it would never end; give it 'for', or set run.duration"};
    }
  }
}

bool offloads_to_drives(const DeploymentDraft& draft) {
  const LlmSpec* llm = draft.spec.llm();
  return llm != nullptr && std::ranges::count(llm->offload, MemoryTier::nvme, &OffloadSpec::tier) > 0;
}

Scenario read_scenario(Node& root, std::uint64_t replication, Context& context) {
  if (Node* version = root.find("version"); version != nullptr && !version->is_null()) {
    const Field field{version, "version"};
    if (field.number(Dimension::count, one_to(1e9)) > newest_version)
      field.fail("is newer than this racksim, which reads version 1");
  }
  MapReader top{{&root, ""}, scenario_section()};
  top.count("version");
  Scenario scenario{read_seed(top, replication)};
  const Instant stop = read_run(top.field("run"), scenario);
  System system = read_system(top.field("system"), context);

  std::vector<DeploymentDraft> drafts;
  for (const Field& each : top.field("deployments").named_entries())
    std::ranges::move(read_deployment(each, system.topology, system.names,
                                      survey_workloads(top.field("workloads"), each.node->key), context),
                      std::back_inserter(drafts));
  if (std::ranges::any_of(drafts, offloads_to_drives))
    add_drives(top.field("system"), *context.catalog, system);
  for (const Field& each : top.field("workloads").named_entries())
    scenario.workloads.push_back(read_workload(each, drafts, stop, context));
  for (const Field& each : top.field("traffic").named_entries())
    scenario.traffic.push_back(read_traffic(each, system.topology, system.names, context));
  for (const Field& each : top.field("faults").named_entries())
    scenario.faults.push_back(read_fault(each, system.topology, system.names, context));
  if (scenario.workloads.empty() && scenario.traffic.empty())
    top.self().fail("there is nothing to simulate; add 'workloads' or 'traffic'");
  if (scenario.workloads.empty()) end_traffic_without_workloads(scenario.traffic, stop, context);

  if (system.misfit) throw LayoutError{*system.misfit};
  scenario.deployments =
      placement::lay_out(std::move(drafts), scenario.traffic, scenario.faults, system, context);
  scenario.device_bases = device_bases(scenario.deployments, *context.catalog);
  scenario.system_name = system.name;
  scenario.copies = system.copies;
  scenario.topology = std::move(system.topology);
  lint::check(root, scenario, context);
  scenario.warnings = std::move(context.warnings);
  scenario.origin = {root.origin.file};
  return scenario;
}

}  // namespace

ScenarioFile::ScenarioFile(const std::filesystem::path& file, std::span<const Change> changes,
                           const Catalog& catalog, const FileSearch& search)
    : finder_{std::make_shared<FileFinder>(search)},
      root_{load_with_extends(file, *finder_)},
      folder_{search.relative_to.value_or(file.parent_path())},
      catalog_{&catalog} {
  apply_changes(root_, changes);
  if (Node* sweep = root_.find("sweep"); sweep != nullptr && !sweep->is_null())
    sweep_ = read_sweep({sweep, "sweep"});
}

ScenarioFile::ScenarioFile(const Catalog& catalog)
    : finder_{std::make_shared<FileFinder>()}, root_{Node::map()}, catalog_{&catalog} {}

ScenarioFile ScenarioFile::rewritten(Node root) const {
  ScenarioFile other = *this;
  other.root_ = std::move(root);
  other.root_.erase("sweep");
  other.sweep_ = {};
  return other;
}

std::uint64_t ScenarioFile::seed() const {
  Node root = root_;
  MapReader top{{&root, ""}, scenario_section()};
  return read_seed(top, 0);
}

void ScenarioFile::add_axis(const Change& values) {
  sweep_.add_axis(values);
  Node* written = root_.find("sweep");
  if (written == nullptr || !written->is_map()) written = &root_.set("sweep", Node::map());
  written->erase(values.path);
  written->set(values.path, values.value);
}

Scenario ScenarioFile::read(const SweepPoint& point) const { return read(point, *catalog_); }

Scenario ScenarioFile::read(const SweepPoint& point, const Catalog& catalog) const {
  const auto root = std::make_shared<Node>();
  Scenario scenario = read_into(*root, point, catalog);
  scenario.resolved = [root] { return to_yaml(*root); };
  return scenario;
}

std::vector<Estimate> ScenarioFile::estimates(const SweepPoint& point) const {
  Node root;
  read_into(root, point, *catalog_);
  return catalog_->estimates_in(root);
}

Scenario ScenarioFile::read_into(Node& root, const SweepPoint& point, const Catalog& catalog) const {
  check_changes(point.changes);
  root = root_;
  apply_changes(root, point.changes);
  Context context{&catalog, traces_.get(), folder_, finder_};
  return read_scenario(root, point.replication, context);
}

void ScenarioFile::check(const SweepPoint& point) const {
  try {
    static_cast<void>(read(point));
  } catch (const LayoutError&) {  // NOLINT(bugprone-empty-catch): it becomes that point's result.
  }
}

void ScenarioFile::check_sweep() const {
  if (sweep_.empty()) return;
  // One value may need another axis's value to make sense, so each is tried within the first point.
  std::size_t stride = sweep_.size();
  const auto walk = [&](std::size_t values) {
    stride /= values;
    for (std::size_t value = 0; value < values; ++value) check(sweep_.point(value * stride));
  };
  walk(std::max<std::size_t>(1, sweep_.cases.size()));
  for (const std::vector<Change>& axis : sweep_.axes) walk(axis.size());
}

std::string ScenarioFile::resolved() const {
  try {
    return read().resolved();
  } catch (const InputError&) {
    return to_yaml(root_);
  }
}

const Section& scenario_section() {
  static const Section section{
      "Top level",
      "A scenario needs `system`, and `workloads` or `traffic`.",
      {key::quantity("version", Dimension::count, one_to(newest_version), "1",
                     "The version of the scenario format."),
       key::text("extends", no_default, "Another scenario file, which this one is merged over."),
       key::text("seed", "1", "A whole number from which every random draw follows."),
       key::nested("system", required, "The hardware, such as `{preset: helios}`."),
       key::nested("deployments", "{}", "Named models and how they are served."),
       key::nested("workloads", "{}", "Named streams of requests."),
       key::nested("traffic", "{}", "Named background load on the fabric."),
       key::nested("faults", "{}", "Named faults."),
       key::nested("run", "{}", "What is measured, and for how long."),
       key::nested("sweep", "{}", "Variations to run with `racksim sweep`.")}};
  return section;
}

const Section& run_section() {
  static const Section section{
      "run",
      "",
      {key::choice("measure", {"steady", "whole"}, "steady",
                   "The system [once settled](measuring.md); or from an empty start until the last request "
                   "ends, as a benchmark counts."),
       key::quantity("warmup", Dimension::time, zero_or_more, "0 s",
                     "Requests that arrive before this are simulated but left out of every figure."),
       key::quantity("duration", Dimension::time, positive, no_default,
                     "Requests that arrive from this time on are not measured. It counts from zero."),
       key::choice("fabric", {"flow", "packet", "all_packets"}, "flow",
                   "Transfers as fluid flows, or [packet by packet](packets.md), which is far slower; "
                   "`all_packets` sends collectives so too."),
       key::choice("heat", {"settled", "cold", "off"}, "settled",
                   "Devices start as warm as their load would leave them, or as cool as idle ones. With "
                   "`off`, neither [heat nor a power cap](power.md) slows anything."),
       key::quantity(
           "window", Dimension::time, {1e-9, true}, no_default,
           "The width of a row of the time series; by default a round time that gives 40 to 200 rows.")}};
  return section;
}

}  // namespace racksim
