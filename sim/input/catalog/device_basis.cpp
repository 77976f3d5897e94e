#include "sim/input/catalog/device_basis.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/serving/deployment_spec.hpp"
#include "sim/core/text.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim {
namespace {

const Node* find_below(const Node& node, std::string_view outer, std::string_view inner) {
  const Node* middle = node.find(outer);
  const Node* found = middle != nullptr ? middle->find(inner) : nullptr;
  return found != nullptr && !found->is_null() ? found : nullptr;
}

bool has_given_times(const DeploymentSpec& spec, const Node& deployments) {
  const Node* written = deployments.find(spec.name);
  return written != nullptr && (find_below(*written, "model", "service_time") != nullptr ||
                                find_below(*written, "model", "batch_times") != nullptr);
}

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
  const Node* claim = find_below(entry, part, "calibrated_on");
  if (claim == nullptr || !claim->origin.file.starts_with(built_in_prefix)) return device;
  const Catalog built_in;
  if (!built_in.has("devices", name)) return std::nullopt;
  entry = Node::scalar(name);
  return read_device({&entry}, built_in);
}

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
                             const Catalog& catalog) {
  const Constants& constants = device.*member;
  if (constants.calibrated_on.empty())
    return fmt::format("the constants of {} {} were fitted to no device", part, constants.name);
  if (std::ranges::count(constants.calibrated_on, device.name, lower_case) == 0)
    return fmt::format("{} {} was fitted to {}", part, constants.name, join(constants.calibrated_on));
  const std::optional<DeviceSpec> fitted = as_fitted(device.name, part, catalog);
  if (!fitted) return "the catalog has no such device";
  std::vector<std::string> keys = changed_keys(device, *fitted);
  if (constants != (*fitted).*member) keys.emplace_back(part);
  return keys.empty() ? "" : fmt::format("differs from the measured device in {}", join(keys));
}

}  // namespace

DeviceBasis device_basis(const DeploymentSpec& spec, const Node& deployments, const Catalog& catalog) {
  const DeviceSpec& device = *spec.device;
  if (has_given_times(spec, deployments))
    return {device.name, Footing::given_times, "the scenario gives its times, so no device model is used"};
  if (device.architecture.name == "custom" && device.architecture.calibrated_on.empty()) {
    return {device.name, Footing::uncalibrated,
            "it names no catalog architecture, so its constants are defaults or the user's own"};
  }
  std::string why = why_extrapolated(device, &DeviceSpec::architecture, "architecture", catalog);
  if (why.empty() && convolves(spec))
    why = why_extrapolated(device, &DeviceSpec::convolution, "convolution", catalog);
  if (!why.empty()) return {device.name, Footing::extrapolated, why};
  return {device.name, Footing::calibrated, "its kernel constants were fitted to measurements of it"};
}

}  // namespace racksim
