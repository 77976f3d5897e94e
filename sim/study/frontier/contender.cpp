#include "sim/study/frontier/contender.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "models/workload/rough_load.hpp"
#include "sim/core/text.hpp"

namespace racksim::frontier {
namespace {

/// Enough for a p99, or for a verdict on one, and for every client to have sent several.
std::int64_t requests_for(std::int64_t clients, const Slo& slo) {
  return std::max<std::int64_t>(slo.objectives.empty() ? 2000 : 5000, 4 * clients);
}

void make_closed_loop(Node& workload) {
  const Node* found = find_at(workload, {"arrivals"});
  const Node written = found != nullptr ? *found : Node{};
  const std::string process = lower_case(written.is_scalar() ? written.text : text_at(written, {"process"}));
  if (process == "trace" && find_at(workload, {"lengths"}) == nullptr &&
      find_at(workload, {"input_tokens"}) == nullptr) {
    throw InputError{
        written.origin,
        "frontier chooses the arrivals itself; to draw this trace's lengths, write lengths: {{file: {}}} in "
        "place of 'arrivals'",
        text_at(written, {"file"})};
  }
  Node loop = process == "closed_loop" && written.is_map() ? written : Node::map(workload.origin);
  loop.set("process", Node::scalar("closed_loop", loop.origin));
  loop.set("clients", Node::scalar("1", loop.origin));
  workload.set("arrivals", std::move(loop));
  workload.set("requests", Node::scalar("1", workload.origin));
}

/// Clients with answers of one length would come in waves, whose prompts collide. A short random pause parts
/// them.
void part_clients(Node& workload) {
  constexpr double pause_s_a_token = 1e-3;
  const Node* length = find_at(workload, {"output_tokens"});
  if (length == nullptr || !length->is_scalar() || find_at(workload, {"slo", "ttft"}) == nullptr ||
      find_at(workload, {"conversation"}) != nullptr ||
      find_at(workload, {"arrivals", "think_time"}) != nullptr)
    return;
  Node copy = *length;
  const double tokens = Field{&copy, fmt::format("workloads.{}.output_tokens", workload.key)}.number(
      Dimension::count, one_to(1e8));
  workload.find("arrivals")
      ->set("think_time",
            parse_yaml(fmt::format("{{dist: exponential, mean: {:.6g} s}}", tokens * pause_s_a_token),
                       workload.origin.file, {}));
}

/// The search would overwrite it, and so give fronts that differ only in name.
void refuse_searched_keys(const Sweep& sweep) {
  static const std::regex searched{
      R"(deployments\.[^.]+(\.pools\.[^.]+)?\.(replicas|overlap|speculation\.tokens|parallel(\.(tensor|data|pipeline|expert|redundant_experts))?)"
      R"(|batching\.max_(batch|tokens))|workloads\.[^.]+\.(requests|arrivals(\.(?!think_time).*)?)|system\.copies|run\.(duration|warmup))"};
  const auto is_searched = [](const Change& change) { return std::regex_match(change.path, searched); };
  std::vector<std::vector<Change>> groups = sweep.axes;
  for (const SweepPoint& each : sweep.cases) groups.push_back(each.changes);
  for (const std::vector<Change>& changes : groups) {
    if (changes.empty() || !std::ranges::all_of(changes, is_searched)) continue;
    throw InputError{
        changes.front().origin,
        "frontier chooses {} itself, so it cannot vary from front to front. Narrow the search with options "
        "such as "
        "--tensor, --max-batch and --draft, or leave a scenario's sweep out with --set sweep=null",
        changes.front().path};
  }
}

}  // namespace

Contender::Contender(const ScenarioFile& file, const Options& options, std::string preset, SweepPoint point)
    : given_{&file},
      options_{&options},
      preset_{std::move(preset)},
      point_{std::move(point)},
      file_{file.rewritten(tree())},
      subject_{file_, options.space},
      platform_{subject_, ""} {
  if (platform_.sample()) require_llm();
}

Node Contender::tree() {
  Node root = given_->written();
  const layouts::SystemChoice choice = layouts::choose_system(root, preset_);
  if (choice.system) root.set("system", *choice.system);
  if (choice.drops_changes)
    warnings_.emplace_back(
        "it is searched as the catalog has it, without the scenario's changes to its own system");
  check_changes(point_.changes);
  apply_changes(root, point_.changes);
  system_ = layouts::choose_system(root, "").name;
  if (!preset_.empty() && system_ != choice.name)
    throw InputError{{"--system"}, "has no effect, since the sweep names the system too"};
  keep_one_load(root);
  if (!preset_.empty()) layouts::require_free_system(root, "--system");
  if (Node* run = root.find("run")) {
    run->erase("duration");
    run->erase("warmup");
  }
  return root;
}

void Contender::keep_one_load(Node& root) {
  workload_ = layouts::chosen_entry(root, "workloads", "workload", options_->workload);
  std::string target = text_at(root, {"workloads", workload_, "target"});
  if (target.empty() && find_at(root, {"deployments"}) != nullptr &&
      root.find("deployments")->children.size() == 1)
    target = root.find("deployments")->children.front().key;
  Node& workload = *root.find("workloads")->find(workload_);
  if (!workload.is_map())
    throw InputError{workload.origin, "workloads.{}: expected a map of keys", workload_};
  make_closed_loop(workload);
  part_clients(workload);
  std::erase_if(root.find("workloads")->children, [&](const Node& each) { return each.key != workload_; });
  // The reader says what is wrong with a target that is missing or unknown.
  if (find_at(root, {"deployments", target}) == nullptr) {
    given_->rewritten(root).check({});
    target = layouts::chosen_entry(root, "deployments", "deployment", target);
  }
  std::erase_if(root.find("deployments")->children, [&](const Node& each) { return each.key != target; });
}

void Contender::require_llm() const {
  const DeploymentSpec& spec = sample().deployments.back();
  if (spec.llm() == nullptr)
    throw InputError{spec.origin,
                     "a frontier is of tokens, so it needs an LLM; for other models use capacity or size"};
  const SourceSpec& source = sample().workloads.front().source;
  if (mean_own_lengths(source).second < 2)
    throw InputError{source.origin, "a frontier is of the time between tokens, so answers need at least 2"};
}

std::vector<Change> Contender::changes(const Setting& setting) const {
  std::vector<Change> made = platform().changes(setting.layout);
  const Origin origin = sample().workloads.front().source.origin;
  for (const auto& [key, count] :
       {std::pair{"arrivals.clients", setting.clients},
        {"requests", requests_for(setting.clients, sample().workloads.front().slo)}})
    made.push_back({fmt::format("workloads.{}.{}", workload_, key),
                    Node::scalar(std::to_string(count), origin), origin});
  return made;
}

Scenario Contender::read(const Setting& setting, std::uint64_t replication) const {
  return file_.read({.changes = changes(setting), .replication = replication});
}

std::optional<SweepPoint> Contender::mature_point() const {
  if (!llm().software.invites_projection()) return std::nullopt;
  SweepPoint mature = point_;
  const Origin origin = sample().deployments.back().origin;
  mature.changes.push_back({fmt::format("deployments.{}.software", subject_.space.deployment),
                            Node::scalar("mature", origin), origin});
  return mature;
}

std::deque<Contender> contenders_of(const ScenarioFile& file, const Options& options) {
  const Sweep& sweep = file.sweep();
  if (sweep.replications > 1)
    throw InputError{file.written().find("sweep")->origin,
                     "'replications' has no effect on a frontier; for another seed, give --seed"};
  refuse_searched_keys(sweep);
  std::deque<Contender> contenders;
  std::set<std::string> presets;
  for (const std::string& preset : options.systems.empty() ? std::vector<std::string>{""} : options.systems) {
    if (!presets.insert(lower_case(preset)).second)
      throw InputError{{"--system"}, "'{}' is given twice", preset};
    for (std::size_t index = 0; index < sweep.size(); ++index)
      contenders.emplace_back(file, options, preset, sweep.point(index));
  }
  return contenders;
}

}  // namespace racksim::frontier
