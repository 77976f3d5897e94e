#include "sim/study/explain/signs.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace racksim::explain {
namespace {

/// Finds the links behind a name such as `gpu3 > switch1..11 (scale_up) #2`. A memory has none.
class LinkFinder {
 public:
  explicit LinkFinder(const Topology& topology) {
    for (const LinkSpec& link : topology.links)
      by_ends_.emplace(ordered(topology.nodes[link.a].name, topology.nodes[link.b].name), &link);
  }

  [[nodiscard]] const LinkSpec* find(std::string_view name) const {
    if (name.find('>') == std::string_view::npos) return nullptr;
    const auto first_node = [](std::string_view text) { return text.substr(0, text.find_first_of(".+ ")); };
    const auto [first, last] =
        by_ends_.equal_range(ordered(first_node(name), first_node(name.substr(name.find('>') + 2))));
    ensure(first != last, "a link is named after its ends");
    const auto named = std::find_if(first, last, [&](const auto& each) {
      return name.find("(" + each.second->group + ")") != std::string_view::npos;
    });
    return (named == last ? first : named)->second;
  }

 private:
  using Ends = std::pair<std::string_view, std::string_view>;
  static Ends ordered(std::string_view a, std::string_view b) { return a < b ? Ends{a, b} : Ends{b, a}; }
  std::multimap<Ends, const LinkSpec*> by_ends_;
};

TimeSpot window_of(const Scenario& scenario, const Gathering& set) {
  return set.window.value_or(TimeSpot{.start_s = scenario.warmup_end.seconds(), .last_answer_s = HUGE_VAL});
}

}  // namespace

std::vector<LinkSign> link_signs(const Scenario& scenario, const RunResult& result, const Gathering& slow) {
  const Table& table = by_name(result.tables, "links");
  const auto& names = column_named<Labels>(table, "link");
  const auto& starts = column_named(table, "start_s");
  const auto& ends = column_named(table, "end_s");
  const auto& busy = column_named(table, "utilisation");
  const TimeSpot window = window_of(scenario, slow);
  std::vector<LinkSign> signs(names.labels.size());
  std::vector<double> seconds(signs.size());
  for (std::size_t row = 0; row < busy.size(); ++row) {
    LinkSign& sign = signs[names.rows[row]];
    if (ends[row] > scenario.warmup_end.seconds()) sign.peak = std::max(sign.peak, busy[row]);
    if (ends[row] <= window.start_s || starts[row] > window.last_answer_s) continue;
    sign.utilisation += busy[row] * (ends[row] - starts[row]);
    seconds[names.rows[row]] += ends[row] - starts[row];
  }
  const LinkFinder finder{scenario.topology};
  for (std::size_t link = 0; link < signs.size(); ++link) {
    LinkSign& sign = signs[link];
    sign.name = names.labels[link];
    sign.spec = finder.find(sign.name);
    if (seconds[link] > 0) sign.utilisation /= seconds[link];
    sign.at_replica =
        slow.replica && sign.spec != nullptr && std::ranges::any_of(slow.replica->nodes, [&](NodeId node) {
          return node == sign.spec->a || node == sign.spec->b;
        });
  }
  std::ranges::stable_sort(signs, std::greater{}, &LinkSign::utilisation);
  return signs;
}

std::vector<DeviceSign> device_signs(const Scenario& scenario, const RunResult& result,
                                     const Gathering& slow) {
  const auto table = std::ranges::find(result.tables, "devices", &Table::name);
  if (table == result.tables.end()) return {};
  const auto& names = column_named<Labels>(*table, "device");
  const auto& starts = column_named(*table, "start_s");
  const auto& ends = column_named(*table, "end_s");
  const auto& throttled = column_named(*table, "throttled");
  const auto& power = column_named(*table, "power_w");
  const auto& die = column_named(*table, "die_c");
  const auto& hbm = column_named(*table, "hbm_c");
  const auto& ecc = column_named<Counts>(*table, "ecc_events");
  const TimeSpot window = window_of(scenario, slow);
  std::vector<DeviceSign> signs(names.labels.size(), {.die_c = NAN, .hbm_c = NAN});
  std::vector<double> seconds(signs.size());
  for (std::size_t row = 0; row < starts.size(); ++row) {
    if (ends[row] <= window.start_s || starts[row] > window.last_answer_s) continue;
    DeviceSign& sign = signs[names.rows[row]];
    const double length = ends[row] - starts[row];
    seconds[names.rows[row]] += length;
    sign.throttled += throttled[row] * length;
    sign.power_w += power[row] * length;
    sign.die_c = std::fmax(sign.die_c, die[row]);
    sign.hbm_c = std::fmax(sign.hbm_c, hbm[row]);
    sign.ecc_events += ecc[row];
  }
  for (std::size_t device = 0; device < signs.size(); ++device) {
    signs[device].name = names.labels[device];
    if (seconds[device] <= 0) continue;
    signs[device].throttled /= seconds[device];
    signs[device].power_w /= seconds[device];
  }
  std::erase_if(signs, [](const DeviceSign& sign) { return sign.throttled <= 0 && sign.ecc_events == 0; });
  std::ranges::stable_sort(signs, std::greater{},
                           [](const DeviceSign& sign) { return std::pair{sign.throttled, sign.ecc_events}; });
  return signs;
}

std::vector<FaultSign> fault_signs(const RunResult& result, const Gathering& set) {
  if (!set.window) return {};
  const Table& table = by_name(result.tables, "faults");
  const auto& names = column_named<Texts>(table, "name");
  const auto& places = column_named<Texts>(table, "where");
  const auto& starts = column_named(table, "start_s");
  const auto& ends = column_named(table, "end_s");
  std::vector<FaultSign> signs;
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (ends[row] < set.window->start_s || starts[row] > set.window->last_answer_s) continue;
    auto sign = std::ranges::find(signs, names[row], &FaultSign::name);
    if (sign == signs.end()) sign = signs.insert(sign, {names[row], 0, starts[row]});
    ++sign->occurrences;
    sign->end_s = std::max(sign->end_s, ends[row]);
    if (std::ranges::count(sign->places, places[row]) == 0) sign->places.push_back(places[row]);
  }
  return signs;
}

}  // namespace racksim::explain
