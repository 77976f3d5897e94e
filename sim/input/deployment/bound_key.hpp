// A declared key that is tied to the field which it fills, so that one table declares, reads and fits it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/hardware/engine_spec.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

/// A list of catalog entries.
struct EntryNames {
  std::vector<std::string>* names;
  std::string_view kind;

  const std::vector<std::string>& operator*() const { return *names; }
};

struct BoundKey {
  static constexpr unsigned fitted = 1;    ///< To serving runs.
  static constexpr unsigned llm_only = 2;  ///< Only an LLM's steps use it.

  Parameter declared;
  std::variant<double*, bool*, std::int64_t*, Bytes*, MemoryRule*, SchedulerKind*, std::optional<double>*,
               std::vector<std::int64_t>*, EntryNames>
      field;
  unsigned traits = 0;
};

using BoundKeys = std::vector<BoundKey>;

void read_bound_keys(const BoundKeys& keys, MapReader& map, const Catalog& catalog);

/// The declarations of those that have all of `traits`.
std::vector<Parameter> declarations_of(const BoundKeys& keys, unsigned traits = 0);

}  // namespace racksim
