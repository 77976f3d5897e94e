#include <algorithm>
#include <functional>
#include <span>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/probe/conv_question.hpp"
#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/output/grid.hpp"
#include "sim/output/json.hpp"
#include "sim/output/json_values.hpp"

namespace racksim::cli {
namespace {

constexpr std::array layouts{ConvLayout::nchw, ConvLayout::nhwc};
constexpr std::array precisions{Precision::fp32, Precision::bf16, Precision::fp16, Precision::fp8,
                                Precision::int8};

/// The total if every layer had this layout or precision; none where the device or the algorithm lacks it.
struct Alternative {
  std::string_view name;
  std::optional<double> time_s;
};

struct DeviceColumn {
  std::string device;
  std::string_view calibration;
  std::vector<ConvEstimate> calls;  ///< One call of each layer.
  std::vector<std::optional<double>> other_layout_s;
  ConvEstimate total;
  std::vector<Alternative> alternatives;
};

std::optional<double> total_if(const ConvQuestion& question, const DeviceSpec& device,
                               std::span<const ConvCalls> layers,
                               const std::function<void(ConvShape&)>& change) {
  double total = 0;
  for (auto [shape, calls] : layers) {
    change(shape);
    const std::optional<ConvEstimate> estimate = question.estimate(device, shape);
    if (!estimate) return std::nullopt;
    total += estimate->total() * real(calls);
  }
  return total;
}

DeviceColumn column_of(const ConvQuestion& question, const ProbedDevice& probed) {
  const DeviceSpec& device = probed.spec;
  DeviceColumn column{device.name, calibration_of(probed)};
  for (const auto& [shape, calls] : question.layers) {
    column.calls.push_back(question.required_estimate(device, shape));
    column.total.add(column.calls.back(), real(calls));
    column.other_layout_s.push_back(
        total_if(question, device, std::array{ConvCalls{shape}}, [](ConvShape& each) {
          each.layout = each.layout == ConvLayout::nchw ? ConvLayout::nhwc : ConvLayout::nchw;
        }));
  }
  for (const ConvLayout layout : layouts) {
    column.alternatives.push_back(
        {name_of(layout),
         total_if(question, device, question.layers, [&](ConvShape& each) { each.layout = layout; })});
  }
  for (const Precision precision : precisions) {
    const auto change = [&](ConvShape& each) { each.precision = precision; };
    column.alternatives.push_back(
        {name_of(precision), device.peak.contains(precision)
                                 ? total_if(question, device, question.layers, change)
                                 : std::nullopt});
  }
  return column;
}

Json time_json(const DeviceColumn& column, const ConvEstimate& estimate) {
  Json json{{"device", column.device}, {"time_s", estimate.total()}, {"bound", estimate.bound()}};
  for (const ProbeFigure& part : part_figures(estimate))
    json[std::string{part.field}] = std::get<double>(part.value);
  return json;
}

Json layer_json(const ConvCalls& layer) {
  const ConvShape& shape = layer.shape;
  return {{"calls", layer.calls},
          {"batch", shape.batch},
          {"channels", shape.channels},
          {"filters", shape.filters},
          {"input", shown_sizes(shape, shape.input)},
          {"filter", shown_sizes(shape, shape.filter)},
          {"output", shown_sizes(shape, shape.output())},
          {"stride", shown_sizes(shape, shape.stride)},
          {"pad", shown_sizes(shape, shape.pad)},
          {"dilation", shown_sizes(shape, shape.dilation)},
          {"groups", shape.groups},
          {"transposed", shape.transposed},
          {"direction", name_of(shape.direction)},
          {"dtype", name_of(shape.precision)},
          {"layout", name_of(shape.layout)},
          {"flops", shape.flops()}};
}

void add_json(const std::vector<ConvCalls>& layers, const std::vector<DeviceColumn>& columns, Json& json) {
  for (const DeviceColumn& column : columns) {
    Json device = time_json(column, column.total);
    device["calibration"] = column.calibration;
    for (const auto& [name, time_s] : column.alternatives)
      device["time_if_s"][std::string{name}] = or_null(time_s);
    json["devices"].push_back(std::move(device));
  }
  for (std::size_t row = 0; row < layers.size(); ++row) {
    Json layer = layer_json(layers[row]);
    for (const DeviceColumn& column : columns) {
      Json call = time_json(column, column.calls[row]);
      call["algorithm"] = name_of(column.calls[row].algorithm);
      call["other_layout_s"] = or_null(column.other_layout_s[row]);
      layer["devices"].push_back(std::move(call));
    }
    json["layers"].push_back(std::move(layer));
  }
}

std::string layer_table(const std::vector<ConvCalls>& layers, const std::vector<DeviceColumn>& columns) {
  const DeviceColumn& first = columns.front();
  const auto cost = [&](std::size_t row) { return first.calls[row].total() * real(layers[row].calls); };
  std::vector<std::size_t> order(layers.size());
  std::ranges::generate(order, [row = std::size_t{0}]() mutable { return row++; });
  std::ranges::stable_sort(order, std::greater{}, cost);

  std::vector<GridRow> rows{{"layer", "calls", "share"}};
  for (const DeviceColumn& column : columns) {
    rows.front().insert(rows.front().end(), {column.device, "algorithm, bound"});
    if (&column != &first) rows.front().emplace_back("speed-up");
  }
  for (const std::size_t row : order) {
    GridRow cells{conv_text(layers[row].shape), format_count(layers[row].calls),
                  share_cell(cost(row) / first.total.total())};
    for (const DeviceColumn& column : columns) {
      const ConvEstimate& call = column.calls[row];
      cells.insert(cells.end(), {format_seconds(call.total()),
                                 fmt::format("{}, {}", name_of(call.algorithm), call.bound())});
      if (&column != &first) cells.push_back(fmt::format("{:.2f}x", first.calls[row].total() / call.total()));
    }
    rows.push_back(std::move(cells));
  }
  return fmt::format("One call of each layer, by its share of the time on {}\n{}", first.device,
                     render_grid(rows, 1));
}

std::string total_table(const std::vector<DeviceColumn>& columns) {
  const DeviceColumn& first = columns.front();
  std::vector<GridRow> rows;
  const auto add = [&](std::string label, const std::function<std::string(const DeviceColumn&)>& cell) {
    rows.push_back({std::move(label)});
    for (const DeviceColumn& column : columns) rows.back().push_back(cell(column));
  };
  add("", &DeviceColumn::device);
  add("total", [](const DeviceColumn& column) { return format_seconds(column.total.total()); });
  const std::vector<ProbeFigure> parts = part_figures(first.total);
  for (std::size_t part = 0; part < parts.size(); ++part)
    add(fmt::format("  {}", parts[part].label),
        [&](const DeviceColumn& column) { return part_figures(column.total)[part].text; });
  if (columns.size() > 1)
    add("speed-up", [&](const DeviceColumn& column) {
      return fmt::format("{:.2f}x", first.total.total() / column.total.total());
    });
  for (std::size_t each = 0; each < first.alternatives.size(); ++each) {
    add(fmt::format("total if all {}", first.alternatives[each].name),
        [&](const DeviceColumn& column) { return seconds_cell(column.alternatives[each].time_s); });
  }
  add("library", [](const DeviceColumn& column) { return std::string{column.calibration}; });
  return "All calls\n" + render_grid(rows, 1);
}

}  // namespace

ProbeAnswer compare_convolutions(const ConvQuestion& question) {
  const auto columns = mapped(question.devices, [&](const auto& each) { return column_of(question, each); });
  const std::int64_t calls = summed(question.layers, &ConvCalls::calls);
  ProbeAnswer answer{
      fmt::format("{} of {}", counted(calls, "call"), counted(std::ssize(question.layers), "convolution")),
      columns.front().total.total(), columns.front().total.bound()};
  answer.tables = fmt::format("{}\n{}", layer_table(question.layers, columns), total_table(columns));
  answer.add_json = [layers = question.layers, columns](Json& json) { add_json(layers, columns, json); };
  return answer;
}

}  // namespace racksim::cli
