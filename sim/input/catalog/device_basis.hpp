// What a deployment's kernel times rest on.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace racksim {

enum class Footing : std::uint8_t {
  calibrated,    ///< The device's constants were fitted to measurements of it, as it is here.
  extrapolated,  ///< They come from another device or are estimates, or the device has been changed.
  uncalibrated,  ///< They are generic defaults.
  given_times,   ///< The scenario gives the times, so no device model is used.
};
inline constexpr std::array<std::string_view, 4> calibration_names{"calibrated", "extrapolated",
                                                                   "uncalibrated", "given_times"};

struct DeviceBasis {
  std::string device;
  Footing calibration = Footing::uncalibrated;
  std::string reason;

  [[nodiscard]] std::string_view word() const {
    return calibration_names.at(static_cast<std::size_t>(calibration));
  }
};

class Catalog;
struct DeploymentSpec;
struct Node;

/// `deployments` is that key of the resolved scenario.
DeviceBasis device_basis(const DeploymentSpec& spec, const Node& deployments, const Catalog& catalog);

}  // namespace racksim
