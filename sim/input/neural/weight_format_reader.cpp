#include "sim/input/neural/weight_format_reader.hpp"

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/input/system/hardware_reader.hpp"

namespace racksim {

WeightFormat read_weight_format(const Field& field) {
  if (!field.node->is_map()) return read_precision(field);
  MapReader map{field, weight_format_section()};
  WeightFormat format{static_cast<Precision>(map.choice("format"))};
  format.bits = map.number_if_given("bits").value_or(format.bits);
  if (map.has("activations")) format.activations = static_cast<Precision>(map.choice("activations"));
  if (element_bytes(element_of(format.activations)) < element_bytes(element_of(format.precision)))
    map.field("activations").fail("must be at least as wide as {}", name_of(format.precision));
  return format;
}

Node weight_format_node(const WeightFormat& format, const Origin& origin) {
  const WeightFormat usual{format.precision};
  Node word = Node::scalar(std::string{name_of(format.precision)}, origin);
  if (format == usual) return word;
  Node map = Node::map(origin);
  map.set("format", std::move(word));
  if (format.bits != usual.bits) map.set("bits", Node::scalar(fmt::format("{}", format.bits), origin));
  if (format.activations != usual.activations)
    map.set("activations", Node::scalar(std::string{name_of(format.activations)}, origin));
  return map;
}

void read_part_formats(MapReader& map, PartFormats& formats) {
  for (std::size_t part = 0; part < part_names.size(); ++part) {
    if (const std::string_view name = part_names.at(part).name; map.has(name))
      formats.set(static_cast<Part>(part), read_weight_format(map.field(name)));
  }
}

std::vector<Parameter> part_keys() {
  return mapped(part_names,
                [](const PartName& part) { return key::nested(part.name, no_default, part.help); });
}

Parameter precision_key(std::string_view name, std::string_view fallback, std::string_view help) {
  return key::choice(name, {precision_names.begin(), precision_names.end()}, fallback, help);
}

const Section& weight_format_section() {
  static const Section section{
      "weight format",
      "Wherever weights are given a precision, this map can stand for the word.",
      {precision_key("format", required, "Of the elements."),
       key::quantity("bits", Dimension::number, one_to(128), no_default,
                     "Stored for each weight, with scales and zero points; by default [the "
                     "format's](models.md#precision)."),
       precision_key("activations", no_default,
                     "What the weights are multiplied in, such as `bf16` for weight-only quantisation; by "
                     "default the `format`.")}};
  return section;
}

const Section& stored_parts_section() {
  static const Section section{"stored_parts",
                               "The parts of an LLM's checkpoint that are not in its `stored_precision`.",
                               part_keys()};
  return section;
}

}  // namespace racksim
