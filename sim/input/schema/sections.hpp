// The one list of the scenario format's maps, from which the schema and the reference are made.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "sim/input/values/map_reader.hpp"

namespace racksim::schema {

using DeclaredMap = std::variant<Section, Family>;

/// In the order of the reference.
const std::vector<DeclaredMap>& declared_maps();

/// The one map whose name is `name`, or ends in it after a dot.
const DeclaredMap& declared_map(std::string_view name);

/// Of a family, what its variants share.
const Section& common_keys(const DeclaredMap& map);

}  // namespace racksim::schema
