#include <map>

#include <fmt/core.h>

#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/conv.hpp"
#include "models/device/kernels/gemm.hpp"
#include "sim/core/text.hpp"
#include "sim/input/system/architecture_reader.hpp"
#include "sim/input/system/conv_library_reader.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "sim/study/calibrate/problems.hpp"

namespace racksim::calibrate {
namespace {

struct Kernel {
  std::function<double(const DeviceSpec&)> seconds;
  std::string family;
};

Precision precision_in(const Measurement& row) {
  return static_cast<Precision>(choice_in(row, "dtype", {precision_names.begin(), precision_names.end()}));
}

Kernel gemm_in(const Measurement& row) {
  const GemmShape shape{
      .m = row.number("m"), .n = row.number("n"), .k = row.number("k"), .weights = precision_in(row)};
  return {[shape](const DeviceSpec& device) { return gemm_time(device, shape).total(); },
          fmt::format("n {} k {}", shape.n, shape.k)};
}

Kernel attention_in(const Measurement& row) {
  const AttentionShape shape{.batch = row.number("batch"),
                             .heads = row.number("heads"),
                             .kv_heads = row.number("kv_heads"),
                             .head_dim = row.number("head_dim"),
                             .q_len = row.number("q_len"),
                             .kv_len = row.number("kv_len"),
                             .causal = row.number("causal") == 1,
                             .precision = precision_in(row)};
  if (static_cast<std::int64_t>(shape.heads) % static_cast<std::int64_t>(shape.kv_heads) != 0)
    throw InputError{row.origin_of("kv_heads"), "must divide the heads"};
  if (shape.causal && shape.q_len > shape.kv_len)
    throw InputError{row.origin_of("kv_len"),
                     "includes the queries of causal attention, so it is at least q_len"};
  return {[shape](const DeviceSpec& device) { return attention_time(device, shape).total(); },
          fmt::format("{}/{} heads of {}", shape.heads, shape.kv_heads, shape.head_dim)};
}

Kernel conv_in(const Measurement& row) {
  const auto count = [&](std::string_view column) {
    const double value = row.number_or(column, 1);
    if (value > largest_conv_size) throw InputError{row.origin_of(column), "is more than 10^9"};
    return static_cast<std::int64_t>(value);
  };
  const ConvShape shape{.batch = count("n"),
                        .channels = count("c"),
                        .filters = count("k"),
                        .input = {1, count("h"), count("w")},
                        .filter = {1, count("r"), count("s")},
                        .stride = {1, count("stride"), count("stride")},
                        .pad = {0, count("pad"), count("pad")},
                        .dilation = {1, count("dilation"), count("dilation")},
                        .groups = count("groups"),
                        .precision = precision_in(row),
                        .layout = static_cast<ConvLayout>(
                            choice_in(row, "layout", {conv_layout_names.begin(), conv_layout_names.end()}))};
  if (const auto problem = shape.problem()) throw InputError{row.origin, *problem};
  return {[shape](const DeviceSpec& device) {
            if (shape.precision != Precision::fp32) return conv_time(device, shape).total();
            // scripts/measure_kernels.py turns TF32 off.
            DeviceSpec strict = device;
            strict.convolution.tf32_share = 0;
            return conv_time(strict, shape).total();
          },
          fmt::format("{} to {} channels, {}x{}", shape.channels, shape.filters, count("r"), count("s"))};
}

Kernel kernel_in(const Measurement& row) {
  if (row.kind == MeasurementKind::gemm) return gemm_in(row);
  return row.kind == MeasurementKind::attention ? attention_in(row) : conv_in(row);
}

std::string device_key(MeasurementKind kind) {
  return kind == MeasurementKind::conv ? "convolution" : "architecture";
}

Node device_node(const Measurement& row) { return Node::scalar(row.word("device"), row.origin); }

/// A device that has constants of its own would hide those of a shared entry, so they are fitted in place.
Target target_of(const CatalogEntry& device, const std::string& key) {
  const Node* named = device.body.find(key);
  if (named != nullptr && named->is_map() && named->children.size() == 1) named = named->find("base");
  if (named == nullptr || !named->is_scalar()) return {"devices", device.name, key + "."};
  return {key + "s", lower_case(named->text), ""};
}

void add_keys(Problem& problem, MeasurementKind kind, const Node& body, const Catalog& catalog,
              const FitSettings& settings) {
  const Target& target = problem.rows.front().row.target;
  const CatalogEntry& entry = catalog.entry(target.kind, target.name, {});
  const auto add = [&](const std::string& prefix, const Parameter& key) {
    add_key(problem, prefix + std::string{key.name}, key, body, entry, target, settings);
  };
  if (kind == MeasurementKind::conv) {
    for (const Parameter& key : conv_library_section().keys) add("", key);
  } else if (kind == MeasurementKind::attention) {
    for (const Parameter& key : attention_section().keys) add("attention.", key);
  } else {
    for (const Parameter& key : architecture_section().keys) {
      if (key.name == "memory_efficiency" || key.name == "kernel_overhead") add("", key);
    }
    for (const Parameter& key : gemm_section().keys) add("gemm.", key);
  }
}

}  // namespace

TargetedRows target_kernels(const Measurements& rows, const Catalog& catalog) {
  std::map<std::string, std::pair<DeviceSpec, Target>> devices;
  TargetedRows targeted;
  for (const Measurement* row : rows) {
    const std::string& name = row->word("device");
    if (!devices.contains(name)) {
      Node node = device_node(*row);
      devices[name].first = read_device({&node, "device"}, catalog);
      devices[name].second = target_of(catalog.entry("devices", name, row->origin), device_key(row->kind));
    }
    const auto& [device, target] = devices[name];
    if (!device.arithmetic_for(precision_in(*row))) {
      throw InputError{row->origin_of("dtype"),
                       fmt::format("{} cannot multiply {}", device.name, row->word("dtype"))};
    }
    kernel_in(*row);
    targeted.push_back({row, target, device.name});
  }
  return targeted;
}

Problem kernel_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings) {
  const MeasurementKind kind = rows.front().measurement->kind;
  Problem problem{.groupings = {"device", "shape family"}, .starts = 3};
  std::map<std::string, DeviceSpec> devices;
  std::vector<std::pair<std::string, Kernel>> kernels;
  Node body;
  for (const TargetedRow& row : rows) {
    if (!devices.contains(row.device)) {
      Node node = device_node(*row.measurement);
      devices[row.device] = read_device({&node, "device"}, catalog);
      body = *node.find(device_key(kind));
    }
    kernels.emplace_back(row.device, kernel_in(*row.measurement));
    problem.rows.push_back({row, {timed(*row.measurement)}, {row.device, kernels.back().second.family}});
  }
  // The body is whole by now, and without its base it is read with no look into the catalog.
  body.erase("base");
  add_keys(problem, kind, body, catalog, settings);
  problem.predict = [=, keys = problem.keys](const KeyValues& values,
                                             const std::vector<std::size_t>& chosen) mutable {
    for (auto& [name, device] : devices) {
      Node changed = with_values(body, keys, values);
      if (kind == MeasurementKind::conv) {
        device.convolution = read_conv_library({&changed, "convolution"}, catalog);
      } else {
        device.architecture = read_architecture({&changed, "architecture"}, catalog);
      }
    }
    std::vector<double> seconds;
    seconds.reserve(chosen.size());
    for (const std::size_t row : chosen)
      seconds.push_back(kernels[row].second.seconds(devices[kernels[row].first]));
    return seconds;
  };
  return problem;
}

}  // namespace racksim::calibrate
