// A system's data sheet added up, and the devices that a target rate needs. Nothing runs, so there is no
// time.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include <fmt/core.h>

#include "sim/cli/option_values.hpp"
#include "sim/cli/probe/device.hpp"
#include "sim/cli/probe/system.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"

namespace racksim::cli {
namespace {

const DeviceSpec& device_of(const ProbedSystem& probed, NodeId node) {
  return *probed.system.topology.nodes[node].device;
}

/// For `--dtype`, or else for each precision over the devices that have instructions for it.
ProbeMap<double> total_peaks(const Arguments& arguments, ProbedSystem& probed) {
  std::map<Precision, FlopRate> totals;
  const std::optional<Precision> asked =
      arguments.has("dtype") ? std::optional{option_precision(arguments)} : std::nullopt;
  for (const NodeId node : probed.accelerators) {
    const DeviceSpec& device = device_of(probed, node);
    if (asked) {
      totals[*asked] += device.peak.at(checked_arithmetic(device, *asked, probed.warnings));
    } else {
      for (const auto& [precision, rate] : device.peak) totals[precision] += rate;
    }
  }
  return mapped(totals, [](const auto& each) { return std::pair{name_of(each.first), each.second.value}; });
}

/// What the ends of a tier's links can send at once; switches only pass it on.
Bandwidth sent_on(const Topology& topology, Tier tier) {
  Bandwidth total;
  for (const LinkSpec& link : topology.links) {
    if (link.tier != tier) continue;
    for (const NodeId end : {link.a, link.b}) {
      if (topology.nodes[end].kind != NodeKind::network_switch) total += link.bandwidth * link.count;
    }
  }
  return total;
}

/// The network between copies is wired only once there are two.
Bandwidth scale_out_bandwidth(const Arguments& arguments, const System& system) {
  if (system.copies > 1) return sent_on(system.topology, Tier::scale_out);
  Arguments doubled = arguments;
  std::vector<std::string>& changes = doubled.options["set"];
  std::erase_if(changes,
                [](const std::string& text) { return parse_change(text, "--set").path == "system.copies"; });
  changes.emplace_back("system.copies=2");
  return sent_on(open_system(doubled).system.topology, Tier::scale_out) / 2;
}

ProbeFigure bandwidth_figure(std::string_view field, std::string_view label, Bandwidth bandwidth) {
  return {field, bandwidth.value, label, format_bandwidth(bandwidth)};
}

/// On the terminal each entry has a row.
template <class Value>
ProbeFigure map_figure(std::string_view field, std::string_view label, const ProbeMap<Value>& map,
                       std::string (*format)(Value)) {
  const auto row = [&](const auto& each) { return fmt::format("{} in {}", format(each.second), each.first); };
  return {field, map, label, join(mapped(map, row), "\n")};
}

std::vector<ProbeFigure> target_figures(const Arguments& arguments, const ProbeMap<double>& peaks,
                                        std::size_t accelerators) {
  const FlopRate target{option_number(arguments, "target", Dimension::flop_rate, positive)};
  const double efficiency =
      arguments.has("efficiency") ? option_number(arguments, "efficiency", Dimension::share, up_to_one) : 1;
  ProbeMap<std::int64_t> needed;
  needed.reserve(peaks.size());
  for (const auto& [name, peak] : peaks) {
    // Rounding in the sum must not ask for one more device than an exact fit.
    const double devices = std::ceil(target.value / (peak * efficiency) * real(accelerators) * (1 - 1e-12));
    if (devices > 1e15) throw InputError{{"--target"}, "would need more than 1e15 devices; ask for less"};
    needed.emplace_back(name, std::max<std::int64_t>(1, static_cast<std::int64_t>(devices)));
  }
  return {{"target_flop_per_s", target.value, "target", format_flop_rate(target)},
          {"efficiency", efficiency, "at an efficiency of", format_number(100 * efficiency) + "%"},
          map_figure("devices_needed", "devices needed", needed, format_count)};
}

ProbeAnswer answer_peak(const Arguments& arguments) {
  if (arguments.has("efficiency") && !arguments.has("target"))
    throw InputError{{"--efficiency"}, "applies only to a --target, such as '1 EFLOP/s'"};
  ProbedSystem probed = open_system(arguments);
  const std::size_t accelerators = probed.accelerators.size();
  if (accelerators == 0) throw InputError{{"--system"}, "the system has no accelerators"};
  Bytes memory;
  Bandwidth memory_bandwidth;
  for (const NodeId node : probed.accelerators) {
    memory += device_of(probed, node).memory;
    memory_bandwidth += device_of(probed, node).memory_bandwidth;
  }
  const ProbeMap<double> peaks = total_peaks(arguments, probed);
  std::vector<ProbeFigure> figures{
      count_figure("devices", "devices", static_cast<std::int64_t>(accelerators)),
      map_figure<double>("peak_flop_per_s", "dense peak", peaks,
                         [](double rate) { return format_flop_rate(FlopRate{rate}); }),
      {"memory_bytes", memory.value, "memory", format_bytes(memory)},
      bandwidth_figure("memory_bytes_per_s", "memory bandwidth", memory_bandwidth),
      bandwidth_figure("scale_up_bytes_per_s", "scale-up payload, one way",
                       sent_on(probed.system.topology, Tier::scale_up)),
      bandwidth_figure("scale_out_bytes_per_s", "scale-out payload, one way",
                       scale_out_bandwidth(arguments, probed.system))};
  if (arguments.has("target"))
    std::ranges::move(target_figures(arguments, peaks, accelerators), std::back_inserter(figures));
  return {fmt::format("peak rates of {}", probed.system.name), std::nullopt, {}, figures, probed.warnings};
}

}  // namespace

ProbeKind peak_probe() {
  return {
      "peak",
      "A system's FLOP rates, memory and bandwidth, from its data sheet.",
      {option::system},
      {option::dtype,
       {"target", "RATE", "Count the devices that reach this rate, such as '1 EFLOP/s'."},
       {"efficiency", "SHARE", "The share of its peak that each device gives to --target; by default 100%."},
       option::set},
      answer_peak};
}

}  // namespace racksim::cli
