// What a deployment's predictions rest on, and so how far off they may be.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/catalog/error_band.hpp"

namespace racksim {

enum class Footing : std::uint8_t {
  calibrated,    ///< Its device as it is here was measured; for an LLM, with its model, engine and kind of
                 ///< layout.
  extrapolated,  ///< Some of that was not, or its software is a projection.
  uncalibrated,  ///< Its device's constants are generic defaults.
  given_times,   ///< The scenario gives the times, so no device model is used.
};
inline constexpr std::array<std::string_view, 4> calibration_names{"calibrated", "extrapolated",
                                                                   "uncalibrated", "given_times"};

/// Of the runs in measurements/serving.
inline constexpr std::int64_t widest_measured_tensor = 16;

struct DeviceBasis {
  std::string device;
  Footing calibration = Footing::uncalibrated;
  std::string reason;
  std::optional<ErrorBand> band;  ///< None with given times.

  [[nodiscard]] std::string_view word() const {
    return calibration_names.at(static_cast<std::size_t>(calibration));
  }
};

class Catalog;
struct DeploymentSpec;

/// One for each spec.
std::vector<DeviceBasis> device_bases(std::span<const DeploymentSpec> specs, const Catalog& catalog);

}  // namespace racksim
