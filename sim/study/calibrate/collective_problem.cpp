#include <algorithm>
#include <map>
#include <memory>

#include <fmt/core.h>

#include "models/fabric/collectives/collective.hpp"
#include "sim/core/text.hpp"
#include "sim/input/system/library_reader.hpp"
#include "sim/input/system/system_reader.hpp"
#include "sim/input/yaml/merge.hpp"
#include "sim/study/calibrate/entry_file.hpp"
#include "sim/study/calibrate/problems.hpp"

namespace racksim::calibrate {
namespace {

struct LibraryKey {
  std::string_view path;
  double start;
  double most = Bounds{}.most;
};

// The declared defaults are an ideal library's, from which no protocol would ever be chosen over another. A
// fresh fit starts from figures like those of NCCL's own cost model. A protocol's flags bound its efficiency.
constexpr std::array<LibraryKey, 20> library_keys{{{"launch", 6.6e-6},
                                                   {"peer_overhead", 0.2e-6},
                                                   {"memory_passes", 1},
                                                   {"simple.setup", 20e-6},
                                                   {"simple.step", 2.6e-6},
                                                   {"simple.network_step", 11.5e-6},
                                                   {"simple.efficiency", 0.95},
                                                   {"ll128.setup", 7.4e-6},
                                                   {"ll128.step", 1.1e-6},
                                                   {"ll128.network_step", 1.5e-6},
                                                   {"ll128.efficiency", 0.75, 120.0 / 128},
                                                   {"ll.step", 0.2e-6},
                                                   {"ll.network_step", 0.2e-6},
                                                   {"ll.efficiency", 0.4, 0.5},
                                                   {"tree.efficiency", 0.9},
                                                   {"direct.setup", 1e-6},
                                                   {"direct.efficiency", 0.95},
                                                   {"hierarchical.efficiency", 0.9},
                                                   {"in_switch.setup", 25e-6},
                                                   {"in_switch.efficiency", 0.85}}};

const Parameter& declaration_of(std::string_view path) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) return *library_section().find(path);
  const bool protocol = std::ranges::count(collective_protocol_names, path.substr(0, dot)) > 0;
  return *(protocol ? library_protocol_section() : library_algorithm_section()).find(path.substr(dot + 1));
}

/// A system with enough copies for a row's ranks, which are its first accelerators.
class Testbed {
 public:
  Testbed(const Measurement& row, const Catalog& catalog, const FitSettings& settings) {
    const auto wanted = static_cast<std::size_t>(row.number("ranks"));
    if (wanted < 2 || wanted > 100'000) throw InputError{row.origin_of("ranks"), "must be from 2 to 100,000"};
    Node root = Node::map(row.origin);
    if (row.has("system") || settings.scenario.empty()) {
      root.set("system", Node::scalar(row.word("system"), row.origin));
    } else {
      root = load_with_extends(settings.scenario);
      if (root.find("system") == nullptr) throw InputError{{settings.scenario}, "has no 'system'"};
    }
    read(root, catalog);
    if (!ranks_.empty() && ranks_.size() < wanted && find_path(root, "system.copies") == nullptr) {
      const std::size_t in_copy = ranks_.size() / system_.copies;
      set_path(root, "system.copies",
               Node::scalar(std::to_string((wanted + in_copy - 1) / in_copy), row.origin), row.origin);
      read(root, catalog);
    }
    if (ranks_.size() < wanted)
      throw InputError{row.origin_of("ranks"),
                       fmt::format("the system has only {} accelerators", ranks_.size())};
    ranks_.resize(wanted);
    fabric_ = std::make_unique<Fabric>(system_.topology, events_, FabricOptions{});
    wiring_ = std::make_unique<ScaleUpWiring>(system_.topology);
    for (const NodeId rank : std::span{ranks_}.subspan(1)) {
      if (!fabric_->connected(ranks_.front(), rank))
        throw InputError{row.origin_of("ranks"), "no route joins so many of the system's accelerators"};
    }
  }

  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] const std::string& device() const {
    return system_.topology.nodes[ranks_.front()].device->name;
  }

  Collective plan(CollectiveOp op, std::shared_ptr<const CollectiveLibrary> library) {
    system_.topology.library = std::move(library);
    return Collective::plan(*fabric_, system_.topology, op, ranks_, {.wiring = wiring_.get()});
  }

 private:
  void read(Node root, const Catalog& catalog) {
    Context context{&catalog};
    const Field field{root.find("system"), "system"};
    system_ = read_system(field, context);
    if (system_.misfit) throw LayoutError{*system_.misfit};
    ranks_.clear();
    for (NodeId node = 0; node < system_.topology.nodes.size(); ++node) {
      if (system_.topology.nodes[node].kind == NodeKind::accelerator) ranks_.push_back(node);
    }
    const Field library = field.child(*field.node->find("collectives"));
    Node plain = Node::scalar(system_.topology.library->name);
    if (catalog.has("libraries", plain.text)) read_library({&plain}, catalog);
    if (to_yaml(plain) != to_yaml(*library.node))
      library.fail("its own keys would hide the fit; name a library, and put them in a --catalog entry");
  }

  System system_;
  std::vector<NodeId> ranks_;
  EventQueue events_;
  std::unique_ptr<Fabric> fabric_;
  std::unique_ptr<ScaleUpWiring> wiring_;
};

class Testbeds {
 public:
  const std::shared_ptr<Testbed>& of(const Measurement& row, const Catalog& catalog,
                                     const FitSettings& settings) {
    auto& testbed = testbeds_[{row.has("system") ? row.word("system") : "", row.number("ranks")}];
    if (!testbed) testbed = std::make_shared<Testbed>(row, catalog, settings);
    return testbed;
  }

 private:
  std::map<std::pair<std::string, double>, std::shared_ptr<Testbed>> testbeds_;
};

struct Case {
  std::shared_ptr<Testbed> testbed;
  CollectiveOp op = CollectiveOp::all_reduce;
  Bytes bytes;
};

CollectiveOp op_in(const Measurement& row) {
  return static_cast<CollectiveOp>(
      choice_in(row, "op", {collective_op_names.begin(), collective_op_names.end()}));
}

/// A library that is based on another says in which constants it differs, and only those are fitted.
void add_keys(Problem& problem, const Node& body, const Catalog& catalog, const FitSettings& settings) {
  const Target& target = problem.rows.front().row.target;
  const CatalogEntry entry = catalog.entry(target.kind, target.name, {});
  const Node written = whole_entry(catalog, target.kind, target.name);
  const auto stated = [&](const LibraryKey& key) { return find_path(written, key.path) != nullptr; };
  const bool only_stated = written.find("base") != nullptr && std::ranges::any_of(library_keys, stated);
  for (const LibraryKey& key : library_keys) {
    if (only_stated && !stated(key)) continue;
    const std::size_t before = problem.keys.size();
    add_key(problem, std::string{key.path}, declaration_of(key.path), body, entry, target, settings);
    if (problem.keys.size() == before) continue;
    FitKey& added = problem.keys.back();
    added.bounds.most = std::min(added.bounds.most, key.most);
    if (settings.fresh || added.start == 0) added.start = key.start;
  }
}

}  // namespace

TargetedRows target_collectives(const Measurements& rows, const Catalog& catalog,
                                const FitSettings& settings) {
  Testbeds testbeds;
  TargetedRows targeted;
  for (const Measurement* row : rows) {
    const Testbed& testbed = *testbeds.of(*row, catalog, settings);
    op_in(*row);
    targeted.push_back({row, {"libraries", testbed.system().topology.library->name, ""}, testbed.device()});
  }
  return targeted;
}

Problem collective_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings) {
  // The fastest of several lines has local minima.
  Problem problem{.groupings = {"system", "op", "number of ranks"}, .starts = 7};
  Testbeds testbeds;
  std::vector<Case> cases;
  for (const TargetedRow& row : rows) {
    const Measurement& measured = *row.measurement;
    cases.push_back(
        {testbeds.of(measured, catalog, settings), op_in(measured), Bytes{measured.number("bytes")}});
    problem.rows.push_back({row,
                            {timed(measured)},
                            {cases.back().testbed->system().name, lower_case(measured.word("op")),
                             fmt::format("{} ranks", measured.number("ranks"))}});
  }
  Node body = Node::scalar(rows.front().target.name);
  read_library({&body}, catalog);
  body.erase("base");
  add_keys(problem, body, catalog, settings);
  problem.predict = [=, keys = problem.keys](const KeyValues& values,
                                             const std::vector<std::size_t>& chosen) {
    Node changed = with_values(body, keys, values);
    const auto library = read_library({&changed}, catalog);
    std::map<std::pair<const Testbed*, CollectiveOp>, Collective> plans;
    std::vector<double> seconds;
    seconds.reserve(chosen.size());
    for (const std::size_t row : chosen) {
      const Case& each = cases[row];
      const auto [plan, is_new] = plans.try_emplace({each.testbed.get(), each.op});
      if (is_new) plan->second = each.testbed->plan(each.op, library);
      const CollectiveTime time = plan->second.time(each.bytes);
      seconds.push_back(time.latency_s + time.burst_s);
    }
    return seconds;
  };
  return problem;
}

}  // namespace racksim::calibrate
