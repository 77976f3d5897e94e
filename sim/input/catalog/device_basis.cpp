#include "sim/input/catalog/device_basis.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "models/serving/deployment_spec.hpp"
#include "sim/core/text.hpp"
#include "sim/input/catalog/error_table.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim {
namespace {

bool convolves(const DeploymentSpec& spec) {
  return spec.pass() != nullptr && std::ranges::any_of(spec.pass()->model.ops, [](const Op& op) {
           return std::holds_alternative<ConvShape>(op.kind);
         });
}

/// The device as it was when `part` was fitted: as the catalog that makes that claim has it. So a user's
/// entry that changes a built-in device does not inherit its calibration.
std::optional<DeviceSpec> as_fitted(const std::string& name, std::string_view part, const Catalog& catalog) {
  if (!catalog.has("devices", name)) return std::nullopt;
  Node entry = Node::scalar(name);
  DeviceSpec device = read_device({&entry}, catalog);
  const Node* claim = find_at(entry, {part, "calibrated_on"});
  if (claim == nullptr || !claim->origin.file.starts_with(built_in_prefix)) return device;
  const Catalog built_in;
  if (!built_in.has("devices", name)) return std::nullopt;
  entry = Node::scalar(name);
  return read_device({&entry}, built_in);
}

/// Reads each once, however many deployments use it.
class FittedDevices {
 public:
  explicit FittedDevices(const Catalog& catalog) : catalog_{&catalog} {}

  const std::optional<DeviceSpec>& of(const std::string& name, std::string_view part) {
    const auto [known, is_new] = known_.try_emplace({name, part});
    if (is_new) known->second = as_fitted(name, part, *catalog_);
    return known->second;
  }

 private:
  const Catalog* catalog_;
  std::map<std::pair<std::string, std::string_view>, std::optional<DeviceSpec>> known_;
};

/// The keys that kernel times depend on, and that differ.
std::vector<std::string> changed_keys(const DeviceSpec& device, const DeviceSpec& fitted) {
  std::vector<std::string> keys;
  if (device.peak != fitted.peak) keys.emplace_back("peak");
  if (device.memory_bandwidth != fitted.memory_bandwidth) keys.emplace_back("memory_bandwidth");
  if (device.units != fitted.units) keys.emplace_back("units");
  if (device.clock_hz != fitted.clock_hz) keys.emplace_back("clock");
  if (device.clock_factor != fitted.clock_factor) keys.emplace_back("clock_factor");
  return keys;
}

/// Empty if the constants under the device's key `part` were fitted to this very device.
template <class Constants>
std::string why_extrapolated(const DeviceSpec& device, Constants DeviceSpec::* member, std::string_view part,
                             FittedDevices& devices) {
  const Constants& constants = device.*member;
  if (constants.calibrated_on.empty())
    return fmt::format("the constants of {} {} were fitted to no device", part, constants.name);
  if (std::ranges::count(constants.calibrated_on, device.name, lower_case) == 0)
    return fmt::format("{} {} was fitted to {}", part, constants.name, join(constants.calibrated_on));
  const std::optional<DeviceSpec>& fitted = devices.of(device.name, part);
  if (!fitted) return "the catalog has no such device";
  std::vector<std::string> keys = changed_keys(device, *fitted);
  if (constants != (*fitted).*member) keys.emplace_back(part);
  return keys.empty() ? "" : fmt::format("differs from the measured device in {}", join(keys));
}

bool has_generic_constants(const DeviceSpec& device) {
  return device.architecture.name == "custom" && device.architecture.calibrated_on.empty();
}

constexpr std::string_view generic_reason =
    "it names no catalog architecture, so its constants are defaults or the user's own";

DeviceBasis pass_basis(const DeploymentSpec& spec, const ErrorTable& errors, FittedDevices& devices) {
  const DeviceSpec& device = *spec.device;
  if (has_generic_constants(device))
    return {device.name, Footing::uncalibrated, std::string{generic_reason}, errors.one_pass_extrapolated};
  std::string why = why_extrapolated(device, &DeviceSpec::architecture, "architecture", devices);
  if (why.empty() && convolves(spec))
    why = why_extrapolated(device, &DeviceSpec::convolution, "convolution", devices);
  if (!why.empty()) return {device.name, Footing::extrapolated, why, errors.one_pass_extrapolated};
  return {device.name, Footing::calibrated, "its kernel constants were fitted to measurements of it",
          errors.one_pass};
}

/// The keys in which it differs from the catalog's device of its name.
std::vector<std::string> changes_to(const DeviceSpec& device, FittedDevices& devices) {
  const std::optional<DeviceSpec>& fitted = devices.of(device.name, "architecture");
  if (!fitted) return {};
  std::vector<std::string> keys = changed_keys(device, *fitted);
  if (device.architecture != fitted->architecture) keys.emplace_back("architecture");
  return keys;
}

DeviceBasis llm_basis(const DeploymentSpec& spec, const Stack& stack, const ErrorTable& errors,
                      FittedDevices& devices) {
  // With fewer, the errors of other runtimes' models and layouts say little of this one's.
  constexpr std::int64_t runs_of_a_known_runtime = 100;
  const auto runs_alike = [&](auto... parts) {
    std::int64_t runs = 0;
    for (const Stack& each : errors.measured) runs += ((each.*parts == stack.*parts) && ...) ? each.runs : 0;
    return runs;
  };
  ErrorBand band = errors.band(Novelty::sweep);
  std::vector<std::string> reasons;
  const auto note = [&](bool is_new, Novelty novelty, std::string reason) {
    if (!is_new) return;
    band.cover(errors.band(novelty));
    reasons.push_back(std::move(reason));
  };
  const std::vector<std::string> changed = changes_to(*spec.device, devices);
  const std::int64_t runs = runs_alike(&Stack::device, &Stack::engine, &Stack::parameters, &Stack::layout);
  note(!changed.empty(), Novelty::device, "differs from the measured device in " + join(changed));
  note(runs_alike(&Stack::device) == 0, Novelty::device, "no measured run has this device");
  note(runs_alike(&Stack::engine) == 0, Novelty::engine, "no measured run has this engine");
  note(runs_alike(&Stack::parameters) == 0, Novelty::model, "no measured run has this model");
  note(reasons.empty() && runs_alike(&Stack::runtime, &Stack::layout) == 0, Novelty::layout,
       fmt::format("no measured run on this architecture has this layout, {}", stack.layout));
  note(reasons.empty() && runs == 0, Novelty::stack,
       "no measured run has this device, model, engine and layout together");
  note(spec.llm()->shard.tensor > widest_measured_tensor, Novelty::layout,
       fmt::format("no measured run has a parallel.tensor above {}", widest_measured_tensor));
  if (runs_alike(&Stack::layout) == 0) band.cover(errors.band(Novelty::layout));
  if (!reasons.empty()) band.cover(errors.band(Novelty::stack));
  if (runs_alike(&Stack::runtime) < runs_of_a_known_runtime) band.cover(errors.band(Novelty::runtime));
  // A projected gain is taken to be uncertain by half of its size.
  const SoftwareAge& software = spec.llm()->software;
  const auto widened = [&](double end) {
    return std::exp(std::hypot(std::log(end), std::log(software.change) / 2));
  };
  for (ErrorRange& range : band.ranges) range = {1 / widened(range.low), widened(range.high)};
  if (software.projected) reasons.emplace_back("its software is a projection");

  const std::string& device = spec.device->name;
  if (has_generic_constants(*spec.device))
    return {device, Footing::uncalibrated, std::string{generic_reason}, band};
  if (!reasons.empty()) return {device, Footing::extrapolated, join(reasons, "; "), band};
  return {device, Footing::calibrated,
          fmt::format("fitted to {} of this device, model, engine and layout", counted(runs, "run")), band};
}

}  // namespace

std::vector<DeviceBasis> device_bases(std::span<const DeploymentSpec> specs, const Catalog& catalog) {
  std::vector<DeviceBasis> bases;
  std::map<std::string, ErrorTable> by_engine;
  FittedDevices devices{catalog};
  for (std::size_t index = 0; index < specs.size(); ++index) {
    const DeploymentSpec& spec = specs[index];
    const std::string engine = spec.llm() != nullptr ? spec.llm()->engine.name : "";
    if (!by_engine.contains(engine)) by_engine[engine] = read_error_table(catalog, engine);
    const ErrorTable& errors = by_engine[engine];
    if (spec.llm() == nullptr && spec.pass() == nullptr) {
      bases.push_back({spec.device->name, Footing::given_times,
                       "the scenario gives its times, so no device model is used"});
    } else if (spec.llm() == nullptr) {
      bases.push_back(pass_basis(spec, errors, devices));
    } else {
      const auto pools =
          specs.subspan(spec.role == Role::decode ? index - 1 : index, spec.role == Role::whole ? 1 : 2);
      bases.push_back(llm_basis(spec, Stack::of(spec, pools), errors, devices));
    }
  }
  return bases;
}

}  // namespace racksim
