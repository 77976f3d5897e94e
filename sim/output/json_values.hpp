// Apart from json.hpp, whose users need not compile the JSON library.
#pragma once

#include <optional>

#include <nlohmann/json.hpp>

#include "sim/output/json.hpp"

namespace racksim {

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace racksim
