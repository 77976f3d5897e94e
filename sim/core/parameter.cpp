#include "sim/core/parameter.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace key {

using Form = Parameter::Form;

Parameter quantity(std::string_view name, Dimension dimension, Bounds bounds, std::string_view fallback,
                   std::string_view help) {
  return {name, Form::quantity, fallback, help, dimension, bounds};
}

Parameter drawn(std::string_view name, Dimension dimension, Bounds bounds, std::string_view fallback,
                std::string_view help) {
  return {name, Form::drawn, fallback, help, dimension, bounds};
}

Parameter choice(std::string_view name, std::vector<std::string_view> choices, std::string_view fallback,
                 std::string_view help) {
  return {
      .name = name, .form = Form::choice, .fallback = fallback, .help = help, .choices = std::move(choices)};
}

Parameter flag(std::string_view name, std::string_view fallback, std::string_view help) {
  return {name, Form::flag, fallback, help};
}

Parameter text(std::string_view name, std::string_view fallback, std::string_view help) {
  return {name, Form::text, fallback, help};
}

Parameter nested(std::string_view name, std::string_view fallback, std::string_view help) {
  return {name, Form::nested, fallback, help};
}

}  // namespace key

const Parameter* Section::find(std::string_view key_name) const {
  const auto found = std::ranges::find(keys, key_name, &Parameter::name);
  return found == keys.end() ? nullptr : &*found;
}

const Settings::Value& Settings::at(std::string_view name) const {
  const auto found = values_.find(name);
  ensure(found != values_.end(), "a policy reads only the keys that it declares");
  return found->second;
}

}  // namespace racksim
