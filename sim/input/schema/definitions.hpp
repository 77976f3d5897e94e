// Turns declared keys into the `definitions` of a JSON Schema. No key is ever required, since any map may be
// merged over another.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "sim/input/schema/sections.hpp"
#include "sim/input/schema/values.hpp"

namespace racksim::schema {

/// What keys hold, by `KEY` or `VARIANT.KEY`. A nested key that is left out holds the declared map of its
/// name. It is a bug to name a key that is not declared.
using Shapes = std::map<std::string, Json, std::less<>>;

/// The schemas that it returns are short, and refer to the definitions.
class Definitions {
 public:
  [[nodiscard]] const Json& all() const { return all_; }

  /// May come before the definition, for a map that holds its like.
  static Json reference(std::string_view name);
  Json define(std::string_view name, const Json& schema);

  Json quantity(Dimension dimension, const Bounds& bounds);
  Json choice(const Parameter& parameter);
  /// The declared map of this name. For a family, that or the bare name of a variant.
  Json map(std::string_view name, const Shapes& shapes = {});
  /// In full and not defined, for a caller that changes it.
  Json inline_section(const Section& section, const Shapes& shapes);

 private:
  /// Hands out shapes, and notices those that nothing asked for.
  struct ShapeSource {
    const Shapes* shapes;
    std::set<std::string> taken;

    const Json* take(std::string_view section, std::string_view key);
    void ensure_all_taken() const;
  };

  Json distribution(Dimension dimension);
  Json value(const Parameter& parameter);
  Json map_of(const Section& section, ShapeSource& source);
  Json map_of(const Family& family, const std::string& name, const Shapes& shapes);
  Json variant_names(const Family& family);

  Json all_ = Json::object();
};

}  // namespace racksim::schema
