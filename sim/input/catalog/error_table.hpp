// The catalog's `errors/serving`: which stacks have been measured, and how far predictions were from runs
// that the fit had not seen, by what was new about them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/catalog/catalog.hpp"
#include "sim/input/catalog/error_band.hpp"

namespace racksim {

struct DeploymentSpec;

/// What was left out of a fit, and so what a deployment may have that no measured run had.
enum class Novelty : std::uint8_t { sweep, stack, layout, model, engine, device, runtime };
inline constexpr std::array<std::string_view, 7> novelty_names{"sweep",  "stack",  "layout", "model",
                                                               "engine", "device", "runtime"};

/// What runs have in common if they tell of one another.
struct Stack {
  std::string runtime;
  std::string device;
  std::string engine;
  std::string model;       ///< For the reader; `parameters` identifies it.
  std::string parameters;  ///< In billions.
  std::string layout;      ///< Such as `pools+data-parallel`.
  std::int64_t runs = 0;

  /// `pools` is an LLM's deployment, or its prefill and decode pools, and `spec` is one of them.
  static Stack of(const DeploymentSpec& spec, std::span<const DeploymentSpec> pools);
  /// Without its runs.
  [[nodiscard]] std::string text() const;
};

struct ErrorTable {
  std::vector<Stack> measured;
  std::array<ErrorBand, novelty_names.size()> bands;
  ErrorBand one_pass;
  ErrorBand one_pass_extrapolated;

  [[nodiscard]] const ErrorBand& band(Novelty novelty) const {
    return bands.at(static_cast<std::size_t>(novelty));
  }
};

/// With that engine's own bands, where it has them.
ErrorTable read_error_table(const Catalog& catalog, std::string_view engine = {});

const Section& error_table_section();
const Section& engine_errors_section();
const Section& error_band_section();

}  // namespace racksim
