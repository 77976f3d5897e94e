#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/input/catalog/catalog.hpp"

namespace racksim {

/// A JSON Schema (draft 7) that passes every scenario that the reader takes with this catalog, and the files
/// that it extends.
nlohmann::ordered_json scenario_schema(const Catalog& catalog);

}  // namespace racksim
