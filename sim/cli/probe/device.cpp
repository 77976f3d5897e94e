#include "sim/cli/probe/device.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/cli/option_values.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::cli {
namespace {

DeviceSpec read_probed_device(const Arguments& arguments) {
  const Origin flag{"--device"};
  Node model = Node::map(flag);
  model.set("base", Node::scalar(option_text(arguments, "device"), flag));
  Node root = Node::map(flag);
  root.set("device", std::move(model));
  std::vector<Change> changes;
  for (const std::string& text : arguments.all("set")) changes.push_back(parse_change(text, "--set"));
  check_changes(changes);
  for (const Change& change : changes) {
    if (!change.path.starts_with("device.")) {
      throw InputError{change.origin, "this probe reads only the device; start '{}' with 'device.'",
                       change.path};
    }
    set_path(root, change.path, change.value, change.origin);
  }
  return read_device({root.find("device"), "device"}, open_catalog(arguments));
}

std::string_view bound_of(const KernelLimits& limits) {
  if (limits.latency_s > std::max(limits.compute_s, limits.memory_s)) return "latency";
  return limits.compute_s > limits.memory_s ? "compute" : "memory";
}

}  // namespace

ProbedDevice open_device(const Arguments& arguments) {
  ProbedDevice probed{read_probed_device(arguments), option_precision(arguments)};
  probed.arithmetic = checked_arithmetic(probed.spec, probed.stored, probed.warnings);
  const std::vector<std::string>& measured = probed.spec.architecture.calibrated_on;
  probed.calibrated =
      !arguments.has("set") && std::ranges::find(measured, probed.spec.name) != measured.end();
  return probed;
}

Precision option_precision(const Arguments& arguments) {
  Node name = Node::scalar(option_text(arguments, "dtype"), {"--dtype"});
  return read_precision(Field{&name});
}

Precision checked_arithmetic(const DeviceSpec& device, Precision stored, std::vector<std::string>& warnings) {
  const std::optional<Precision> arithmetic = device.arithmetic_for(stored);
  const std::string lacks = fmt::format("{} cannot multiply {}", device.name, name_of(stored));
  if (!arithmetic) {
    const auto has = mapped(device.peak, [](const auto& each) { return std::string{name_of(each.first)}; });
    throw InputError{{"--dtype"}, "{} or anything wider; it has: {}", lacks, join(has)};
  }
  if (element_bytes(*arithmetic) > element_bytes(stored)) {
    const std::string note =
        fmt::format("{}; the values are stored narrow and computed in {}", lacks, name_of(*arithmetic));
    if (std::ranges::find(warnings, note) == warnings.end()) warnings.push_back(note);
  }
  return *arithmetic;
}

double option_extent(const Arguments& arguments, std::string_view name) {
  return option_number(arguments, name, Dimension::count, one_to(1e9));
}

std::string_view calibration_of(const ProbedDevice& device) {
  if (device.calibrated) return "calibrated";
  return device.spec.architecture.name == "custom" ? "uncalibrated" : "extrapolated";
}

ProbeAnswer kernel_answer(std::string_view what, const ProbedDevice& device, const ProbedKernel& kernel) {
  const double time_s = kernel.time.total();
  const FlopRate rate{kernel.work.value / time_s};
  const double share = rate / peak_for(device.spec, device.stored);
  return {fmt::format("{} in {} on {}", what, name_of(device.stored), device.spec.name),
          time_s,
          bound_of(kernel.limits),
          {seconds_figure("compute_s", "compute alone", kernel.limits.compute_s),
           seconds_figure("memory_s", "memory alone", kernel.limits.memory_s),
           seconds_figure("latency_s", "latency alone", kernel.limits.latency_s),
           word_figure("arithmetic", "computed in", name_of(device.arithmetic)),
           {"flop_per_s", rate.value, "rate", format_flop_rate(rate)},
           {"share_of_peak", share, "share of peak", format_number(100 * share) + "%"},
           rate_figure("bytes_per_s", "bandwidth", kernel.moved, time_s),
           word_figure("calibration", "device", calibration_of(device))},
          device.warnings};
}

}  // namespace racksim::cli
