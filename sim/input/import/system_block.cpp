// From a machine's own account of its topology to a `system` block. What the file leaves out, such as the
// type of an xGMI link or the host's model, is taken from the preset that has the same device.
#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/import/identify.hpp"
#include "sim/input/import/kinds.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim::importing {
namespace {

/// Estimated, as the middle of the 100-150 ns of like switches.
constexpr std::string_view pcie_switch_latency = "125 ns";

struct TopologyFormat {
  bool (*recognises)(std::string_view text);
  Survey (*survey)(std::string_view text, const std::string& file);
};

const TopologyFormat* format_of_topology(std::string_view text) {
  static constexpr std::array formats{TopologyFormat{is_rccl_xml, survey_rccl_xml},
                                      TopologyFormat{is_nvidia_smi, survey_nvidia_smi},
                                      TopologyFormat{is_amd_smi, survey_amd_smi}};
  const auto* found =
      std::ranges::find_if(formats, [&](const TopologyFormat& each) { return each.recognises(text); });
  return found == formats.end() ? nullptr : found;
}

/// What surrounds a device in its preset.
struct Surroundings {
  std::string host = "dual-socket";
  std::string host_link = "pcie-5";
  std::string link;
  bool forwards = false;
  bool reduces = false;
};

Surroundings surroundings_of(const std::string& device) {
  const Catalog built_in;
  for (const std::string& name : built_in.names("systems")) {
    const Node& preset = built_in.entry("systems", name, {}).body;
    if (text_at(preset, {"nodes", "gpu", "model"}) != device) continue;
    return {text_at(preset, {"nodes", "host", "model"}), text_at(preset, {"links", "host", "type"}),
            text_at(preset, {"links", "scale_up", "type"}),
            text_at(preset, {"nodes", "gpu", "forwards"}) == "true",
            text_at(preset, {"nodes", "switch", "reduces"}) == "true"};
  }
  return {};
}

Node yaml(const std::string& text) { return parse_yaml(text, "import", {}); }

Node nodes_of(const Survey& survey, const std::string& device, const Surroundings& usual) {
  Node nodes = Node::map();
  nodes
      .set("gpu", yaml(fmt::format("{{kind: accelerator, model: x, count: {}{}}}", survey.accelerators,
                                   survey.forwards || usual.forwards ? ", forwards: true" : "")))
      .set("model", Node::scalar(device));
  nodes.set("host", yaml(fmt::format("{{kind: host, model: {}, count: {}}}", usual.host, survey.hosts)));
  if (survey.pcie_switches > 0) {
    nodes.set("pcie_switch", yaml(fmt::format("{{kind: switch, count: {}, latency: {}}}",
                                              survey.pcie_switches, pcie_switch_latency)));
  }
  if (survey.switches > 0)
    nodes.set("switch",
              yaml(fmt::format("{{kind: switch, count: {}, reduces: {}}}", survey.switches, usual.reduces)));
  return nodes;
}

std::string pcie_type(const HostSideLink& link) {
  // Each generation doubles the rate, but for the step from 5 to 8 GT/s.
  return fmt::format("pcie-{}-x{}", std::lround(std::log2(link.gigatransfers)), link.lanes);
}

/// Gathers links into as few groups as their names, types and counts allow.
class LinkGroups {
 public:
  void add(const std::string& name, const std::string& type, int count, std::string from, std::string to) {
    Ends& ends = groups_[{name, type, count}];
    ends.from.push_back(std::move(from));
    ends.to.push_back(std::move(to));
  }

  [[nodiscard]] Node to_node(std::size_t accelerators) const {
    Node links = Node::map();
    std::map<std::string, int> uses;
    for (const auto& [key, ends] : groups_) {
      const auto& [name, type, count] = key;
      const std::string per_pair = count > 1 ? fmt::format(", per_pair: {}", count) : "";
      const int use = ++uses[name];
      links.set(use == 1 ? name : fmt::format("{}_{}", name, use),
                yaml(fmt::format("{{{}, type: {}{}}}", pattern_of(ends, accelerators), type, per_pair)));
    }
    return links;
  }

 private:
  using Names = std::vector<std::string>;
  struct Ends {
    Names from;
    Names to;
  };

  static Names distinct(const Names& names) {
    Names kept;
    std::set<std::string> seen;
    std::ranges::copy_if(names, std::back_inserter(kept),
                         [&](const std::string& name) { return seen.insert(name).second; });
    return kept;
  }

  /// As a range, if the names run on.
  static std::string selection(const Names& names) {
    if (names.size() == 1) return names.front();
    const std::size_t digits = names.front().find_first_of("0123456789");
    const std::string stem = names.front().substr(0, digits);
    const std::size_t first = std::stoul(names.front().substr(digits));
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] != stem + std::to_string(first + i)) return fmt::format("[{}]", join(names));
    }
    return fmt::format("{}..{}", names.front(), first + names.size() - 1);
  }

  static std::string pattern_of(const Ends& ends, std::size_t accelerators) {
    const bool among_accelerators =
        ends.from.front().starts_with("gpu") && ends.to.front().starts_with("gpu");
    const bool mesh = among_accelerators && ends.from.size() == accelerators * (accelerators - 1) / 2;
    if (mesh) return "from: gpu, pattern: mesh";
    const Names from = distinct(ends.from);
    const Names to = distinct(ends.to);
    if (from.size() * to.size() == ends.from.size())
      return fmt::format("from: {}, to: {}", selection(from), selection(to));
    return fmt::format("from: {}, to: {}, pattern: pairs", selection(ends.from), selection(ends.to));
  }

  std::map<std::tuple<std::string, std::string, int>, Ends> groups_;
};

Node links_of(Survey& survey, const Surroundings& usual) {
  LinkGroups groups;
  for (const HostSideLink& link : survey.host_side) {
    groups.add(link.upper.starts_with("host") ? "host" : "pcie",
               link.lanes > 0 ? pcie_type(link) : usual.host_link, 1, link.upper, link.lower);
  }
  if (const auto unrated = std::ranges::count(survey.host_side, 0, &HostSideLink::lanes); unrated > 0)
    survey.warn(fmt::format("the file gives no rate for {}; assuming {}", counted(unrated, "host link"),
                            usual.host_link));

  const auto is_slow = [](const HostSideLink& link) { return link.lanes > 0 && link.gigatransfers < 8; };
  if (const auto slow = std::ranges::find_if(survey.host_side, is_slow); slow != survey.host_side.end()) {
    survey.warn(fmt::format(
        "the link to {} is {}, below generation 3 ({} in all); an idle link can slow down to save power, so "
        "check its rate under load",
        slow->lower, pcie_type(*slow),
        counted(std::ranges::count_if(survey.host_side, is_slow), "such link")));
  }
  const auto gpu = [](std::size_t number) { return fmt::format("gpu{}", number); };
  for (const auto& [ends, count] : survey.between_accelerators)
    groups.add("scale_up", usual.link, count, gpu(ends.first), gpu(ends.second));
  for (const auto& [ends, count] : survey.to_switches)
    groups.add(survey.between_accelerators.empty() ? "scale_up" : "switched", usual.link, count,
               gpu(ends.first), fmt::format("switch{}", ends.second));
  return groups.to_node(survey.accelerators);
}

/// Such an accelerator slows every collective that it is in, so it must not pass unseen.
void warn_of_isolated(Survey& survey) {
  std::map<std::size_t, int> users;
  for (const auto& [ends, count] : survey.to_switches) ++users[ends.second];
  std::set<std::size_t> joined;
  for (const auto& [ends, count] : survey.between_accelerators) joined.insert({ends.first, ends.second});
  for (const auto& [ends, count] : survey.to_switches) {
    if (users[ends.second] > 1) joined.insert(ends.first);
  }
  std::vector<std::string> alone;
  for (std::size_t gpu = 0; gpu < survey.accelerators; ++gpu) {
    if (!joined.contains(gpu)) alone.push_back(fmt::format("gpu{}", gpu));
  }
  if (!alone.empty())
    survey.warn(fmt::format(
        "no xGMI or NVLink leads from {} to another accelerator, so that traffic takes PCIe", join(alone)));
}

void check_scale_up(Survey& survey, const std::string& device, const Surroundings& usual) {
  const bool any = survey.has_scale_up();
  if (any && usual.link.empty()) {
    throw InputError{
        {survey.file}, "no preset has {}, so the type of its links is unknown; add --link TYPE", device};
  }
  if (!any && survey.accelerators > 1)
    survey.warn("the file shows no xGMI or NVLink, so the accelerators talk over PCIe");
  if (any && survey.accelerators > 1) warn_of_isolated(survey);
  const bool all_single =
      std::ranges::all_of(survey.between_accelerators, [](const auto& pair) { return pair.second == 1; });
  if (any && all_single && device.ends_with("-gcd"))
    survey.warn(
        "no pair has more than one link, though the two dies of a package have four; check 'per_pair'");
}

}  // namespace

bool is_topology(std::string_view text) { return format_of_topology(text) != nullptr; }

Imported import_system(const ImportRequest& request) {
  const Catalog& catalog = *request.catalog;
  const auto& [file, text] = request.files.front();
  std::optional<std::string> chosen = request.choice("device");
  if (chosen) chosen = catalog.entry("devices", *chosen, {"--device"}).name;
  Survey survey = format_of_topology(text)->survey(text, file.string());

  const Identity identity = identify_device(survey, chosen);
  if (!identity.doubt.empty()) survey.warn(identity.doubt);
  Surroundings usual = surroundings_of(identity.device);
  if (const std::optional<std::string> link = request.choice("link")) {
    if (!survey.has_scale_up()) throw InputError{{"--link"}, "the file shows no xGMI or NVLink; remove it"};
    Node name = Node::scalar(*link, {"--link"});
    read_link_type({&name}, catalog);
    usual.link = lower_case(*link);
  }
  check_scale_up(survey, identity.device, usual);

  Node system = Node::map();
  system.set("nodes", nodes_of(survey, identity.device, usual));
  system.set("links", links_of(survey, usual));
  Imported imported{"system", std::move(system), {}, std::move(survey.warnings)};
  if (!identity.doubt.empty()) imported.comments.push_back(identity.doubt);
  return imported;
}

}  // namespace racksim::importing
