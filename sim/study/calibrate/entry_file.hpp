// Catalog entries as their files have them, with every figure's provenance.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/input/catalog/catalog.hpp"

namespace racksim::calibrate {

/// It stands without the built-in entry of its name, though it may be based on another.
Node whole_entry(const Catalog& catalog, std::string_view kind, const std::string& name);

/// The least that changes can be added to and lose nothing: the user's file, or a name for the built-in
/// entry.
Node entry_to_amend(const Catalog& catalog, std::string_view kind, const std::string& name);

/// How many entries lie below it, base upon base.
int depth_of(const Catalog& catalog, std::string_view kind, const std::string& name);

/// The nearest of the entry and its bases whose own file has the key; the entry itself if none has.
std::string entry_that_states(const Catalog& catalog, std::string_view kind, const std::string& name,
                              std::string_view key);

/// The path of a value that `old` has and `replacement` lacks; empty if there is none.
std::string first_lost(const Node& old, const Node& replacement);

}  // namespace racksim::calibrate
