#include "sim/cli/probe.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"

namespace racksim {
namespace {

std::vector<ProbeKind> probe_kinds() { return {collective_probe(), copy_probe()}; }

std::vector<Option> options_of(const ProbeKind& kind) {
  std::vector<Option> options = kind.needed;
  options.insert(options.end(), kind.optional.begin(), kind.optional.end());
  options.insert(options.end(), {option::json, option::catalog, option::quiet});
  return options;
}

bool lists(const std::vector<Option>& options, std::string_view name) {
  return std::ranges::find(options, name, &Option::name) != options.end();
}

std::string usage(const ProbeKind& kind) {
  std::string line = fmt::format("racksim probe {}", kind.name);
  for (const Option& each : kind.needed) line += fmt::format(" --{} {}", each.name, each.value);
  for (const Option& each : kind.optional)
    line += fmt::format(" [--{}{}{}]", each.name, each.value.empty() ? "" : " ", each.value);
  return line;
}

void check_options(const ProbeKind& kind, const Arguments& arguments) {
  const Origin origin{fmt::format("racksim probe {}", kind.name)};
  const std::vector<Option> allowed = options_of(kind);
  for (const auto& [name, values] : arguments.options) {
    if (!lists(allowed, name))
      throw InputError{origin,
                       fmt::format("--{} is for another kind of probe; usage: {}", name, usage(kind))};
  }
  for (const Option& each : kind.needed) {
    if (!arguments.has(each.name))
      throw InputError{origin, fmt::format("--{} is missing; usage: {}", each.name, usage(kind))};
  }
}

std::string json_of(const ProbeAnswer& answer) {
  Json json = json_document();
  json["time_s"] = answer.time_s;
  json["bound"] = answer.bound;
  for (const ProbeFigure& figure : answer.figures) {
    Json& field = json[std::string{figure.field}];
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (!std::is_same_v<Value, std::monostate>) field = value;
        },
        figure.value);
  }
  json["warnings"] = answer.warnings;
  return json_text(json);
}

std::string report_of(const ProbeAnswer& answer) {
  std::vector<GridRow> rows{{"time", format_seconds(answer.time_s)}, {"bound by", std::string{answer.bound}}};
  for (const ProbeFigure& figure : answer.figures) {
    if (!std::holds_alternative<std::monostate>(figure.value))
      rows.push_back({std::string{figure.label}, figure.text});
  }
  return fmt::format("{}\n\n{}", answer.question, render_grid(rows));
}

ExitStatus probe(const Arguments& arguments) {
  const std::vector<ProbeKind> kinds = probe_kinds();
  std::vector<std::string_view> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &ProbeKind::name);
  Node name = Node::scalar(arguments.operands.front(), {"racksim probe"});
  const ProbeKind& kind = kinds[choose(Field{&name}, names, "kind")];
  check_options(kind, arguments);
  const ProbeAnswer answer = kind.answer(arguments);
  print_warnings(arguments, answer.warnings);
  print(arguments.has("json") ? json_of(answer) : report_of(answer));
  return ExitStatus::done;
}

Node option_node(const Arguments& arguments, std::string_view name) {
  return Node::scalar(option_text(arguments, name), {fmt::format("--{}", name)});
}

}  // namespace

Command probe_command() {
  std::vector<Option> options;
  for (const ProbeKind& kind : probe_kinds()) {
    for (const Option& each : options_of(kind)) {
      if (!lists(options, each.name)) options.push_back(each);
    }
  }
  return {"probe", "KIND", 1, 1, "Predict one microbenchmark: a collective or a copy.", options, probe};
}

std::string option_text(const Arguments& arguments, std::string_view name) {
  return arguments.all(name).at(0);
}

double option_number(const Arguments& arguments, std::string_view name, Dimension dimension,
                     const Bounds& bounds) {
  Node node = option_node(arguments, name);
  return Field{&node}.number(dimension, bounds);
}

std::size_t option_choice(const Arguments& arguments, std::string_view name,
                          const std::vector<std::string_view>& choices) {
  Node node = option_node(arguments, name);
  return choose(Field{&node}, choices, name);
}

Bytes option_bytes(const Arguments& arguments, std::string_view name) {
  constexpr Bounds sizes{0, true, 1e15};
  const std::string text = option_text(arguments, name);
  const bool is_plain = !text.empty() && std::isdigit(static_cast<unsigned char>(text.back())) != 0;
  return Bytes{option_number(arguments, name, is_plain ? Dimension::count : Dimension::size, sizes)};
}

ProbeFigure word_figure(std::string_view field, std::string_view label, std::string_view word) {
  return {field, std::string{word}, label, std::string{word}};
}

ProbeFigure count_figure(std::string_view field, std::string_view label, std::int64_t count) {
  return {field, count, label, format_count(count)};
}

ProbeFigure seconds_figure(std::string_view field, std::string_view label, double seconds) {
  return {field, seconds, label, format_seconds(seconds)};
}

ProbeFigure rate_figure(std::string_view field, std::string_view label, Bytes bytes, double seconds) {
  if (seconds == 0) return {field};
  const Bandwidth rate{bytes.value / seconds};
  return {field, rate.value, label, format_bandwidth(rate)};
}

}  // namespace racksim
