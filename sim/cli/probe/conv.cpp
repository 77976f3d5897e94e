#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "sim/cli/option_values.hpp"
#include "sim/cli/probe/conv_question.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/input/files/miopen_log.hpp"

namespace racksim::cli {
namespace {

constexpr std::array shape_options =
    std::to_array<Option>({{"input", "N,C,[D,]H,W", "The batch, the channels and the input's size."},
                           {"filter", "K,[T,]R,S", "The output channels and the filter's size."},
                           {"stride", "N", "One number, or one for each axis; 1 by default."},
                           {"pad", "N", "On each side; one number, or one for each axis; 0 by default."},
                           {"dilation", "N", "One number, or one for each axis; 1 by default."},
                           {"groups", "N", "1 by default; as many as the channels is depthwise."},
                           {"direction", "NAME", "forward (the default), data_gradient or weight_gradient."},
                           {"transposed", "", "A transposed convolution, whose stride enlarges the input."},
                           {"output-pad", "N", "What a transposed convolution adds to its output."}});

std::vector<std::int64_t> option_sizes(const Arguments& arguments, std::string_view name, double least) {
  const std::string text = option_text(arguments, name);
  std::vector<std::int64_t> sizes;
  for (const auto part : std::views::split(text, ',')) {
    sizes.push_back(
        count_in(std::string{trimmed({part.begin(), part.end()})}, name, {least, true, largest_conv_size}));
  }
  return sizes;
}

/// The last `axes` sizes, after a depth of `usual` if there are two.
Extent extent_of(const std::vector<std::int64_t>& sizes, std::size_t axes, std::int64_t usual) {
  Extent extent{usual, usual, usual};
  std::copy_n(sizes.rbegin(), axes, extent.rbegin());
  return extent;
}

Extent option_axes(const Arguments& arguments, std::string_view name, std::size_t axes, std::int64_t usual) {
  if (!arguments.has(name)) return {usual, usual, usual};
  std::vector<std::int64_t> sizes = option_sizes(arguments, name, real(usual));
  if (sizes.size() == 1) sizes = std::vector(axes, sizes.front());
  if (sizes.size() != axes)
    throw InputError{{fmt::format("--{}", name)}, "give one number, or {}: one for each axis", axes};
  return extent_of(sizes, axes, usual);
}

ConvShape given_shape(const Arguments& arguments) {
  const Origin origin{"racksim probe conv"};
  for (const std::string_view name : {"input", "filter", "dtype"}) {
    if (!arguments.has(name))
      throw InputError{origin, "--{} is missing; give --input, --filter and --dtype, or a --log", name};
  }
  const std::vector<std::int64_t> input = option_sizes(arguments, "input", 1);
  if (input.size() != 4 && input.size() != 5)
    throw InputError{{"--input"}, "give N,C,H,W or N,C,D,H,W, in that order whatever the layout"};
  const std::size_t axes = input.size() - 2;
  const std::vector<std::int64_t> filter = option_sizes(arguments, "filter", 1);
  if (filter.size() != axes + 1)
    throw InputError{{"--filter"}, axes == 2 ? "give K,R,S for a 2-D input" : "give K,T,R,S for a 3-D input"};
  ConvShape shape{.batch = input[0],
                  .channels = input[1],
                  .filters = filter[0],
                  .input = extent_of(input, axes, 1),
                  .filter = extent_of(filter, axes, 1),
                  .stride = option_axes(arguments, "stride", axes, 1),
                  .pad = option_axes(arguments, "pad", axes, 0),
                  .dilation = option_axes(arguments, "dilation", axes, 1),
                  .transposed = arguments.has("transposed"),
                  .output_pad = option_axes(arguments, "output-pad", axes, 0)};
  if (arguments.has("groups")) shape.groups = static_cast<std::int64_t>(option_extent(arguments, "groups"));
  if (arguments.has("direction"))
    shape.direction = option_enum<ConvDirection>(arguments, "direction", conv_direction_names);
  if (const auto problem = shape.problem()) throw InputError{origin, *problem};
  return shape;
}

std::vector<ConvCalls> logged_layers(const Arguments& arguments, std::vector<std::string>& warnings) {
  for (const Option& each : shape_options) {
    if (arguments.has(each.name))
      throw InputError{{fmt::format("--{}", each.name)},
                       "the log gives the shapes; only --dtype and --layout change them"};
  }
  MiopenLog log = read_miopen_log(option_text(arguments, "log"), {"--log"});
  warnings = std::move(log.warnings);
  return std::move(log.layers);
}

std::vector<ConvCalls> given_layers(const Arguments& arguments, std::vector<std::string>& warnings) {
  std::vector<ConvCalls> layers = arguments.has("log") ? logged_layers(arguments, warnings)
                                                       : std::vector<ConvCalls>{{given_shape(arguments)}};
  for (ConvCalls& layer : layers) {
    if (arguments.has("dtype")) layer.shape.precision = option_precision(arguments);
    if (arguments.has("layout"))
      layer.shape.layout = option_enum<ConvLayout>(arguments, "layout", conv_layout_names);
  }
  return layers;
}

ProbedDevice device_for(Arguments arguments, const std::string& name, const std::vector<ConvCalls>& layers,
                        std::vector<std::string>& warnings) {
  arguments.options["device"] = {name};
  arguments.options["dtype"] = {std::string{name_of(layers.front().shape.precision)}};
  ProbedDevice device = open_device(arguments);
  DeviceSpec& spec = device.spec;
  if (arguments.has("untuned")) spec.convolution.tuned = false;
  device.calibrated = !arguments.has("set") && spec.convolution.tuned &&
                      std::ranges::count(spec.convolution.calibrated_on, spec.name) > 0;
  Bytes largest;
  for (const auto& [shape, calls] : layers) {
    checked_arithmetic(spec, shape.precision, warnings);
    largest =
        std::max(largest, Bytes{(shape.input_elements() + shape.weight_elements() + shape.output_elements()) *
                                element_bytes(shape.precision)});
  }
  if (largest > spec.memory)
    warnings.push_back(fmt::format("one convolution's tensors take {}, and {} has {}", format_bytes(largest),
                                   spec.name, format_bytes(spec.memory)));
  return device;
}

/// The constants describe forward, 2-D, 16-bit kernels, and the model carries them over to the rest.
bool is_of_measured_kind(const ConvShape& shape) {
  return shape.direction == ConvDirection::forward && !shape.transposed && shape.filter[0] == 1 &&
         volume(shape.dilation) == 1 && element_bytes(shape.precision) == 2;
}

ProbeAnswer single_answer(const ConvQuestion& question) {
  const ProbedDevice& device = question.devices.front();
  const ConvShape& shape = question.layers.front().shape;
  const ConvEstimate estimate = question.required_estimate(device.spec, shape);
  const FlopRate rate{shape.flops() / estimate.total()};
  const double share = rate / conv_peak(device.spec, shape.precision);
  ProbeAnswer answer{fmt::format("convolution of {} on {}", conv_text(shape), device.spec.name),
                     estimate.total(), estimate.bound(), part_figures(estimate)};
  answer.figures.insert(answer.figures.end(),
                        {word_figure("algorithm", "algorithm", name_of(estimate.algorithm)),
                         {"flop_per_s", rate.value, "rate", format_flop_rate(rate)},
                         {"share_of_peak", share, "share of peak", format_number(100 * share) + "%"}});
  ConvShape other = shape;
  other.layout = shape.layout == ConvLayout::nchw ? ConvLayout::nhwc : ConvLayout::nchw;
  answer.figures.push_back(seconds_figure("other_layout_s",
                                          other.layout == ConvLayout::nchw ? "time in nchw" : "time in nhwc",
                                          question.required_estimate(device.spec, other).total()));
  answer.figures.push_back(word_figure("calibration", "library", calibration_of(device)));
  return answer;
}

ProbeAnswer answer_conv(const Arguments& arguments) {
  std::vector<std::string> warnings;
  ConvQuestion question{given_layers(arguments, warnings)};
  for (const std::string& name : arguments.all("device"))
    question.devices.push_back(device_for(arguments, name, question.layers, warnings));
  if (arguments.has("algorithm"))
    question.algorithm = option_enum<ConvAlgorithm>(arguments, "algorithm", conv_algorithm_names);
  if (!std::ranges::all_of(question.layers, is_of_measured_kind, &ConvCalls::shape)) {
    warnings.emplace_back(
        "the built-in libraries were fitted to forward 2-D convolutions in 16 bits with no dilation; "
        "the times of others are extrapolated");
  }
  const bool compares = arguments.has("log") || question.devices.size() > 1;
  const auto is_nhwc = [](const ConvCalls& layer) { return layer.shape.layout == ConvLayout::nhwc; };
  const auto has_miopen = [](const ProbedDevice& device) {
    return device.spec.convolution.name.starts_with("miopen");
  };
  if ((compares || std::ranges::any_of(question.layers, is_nhwc)) &&
      std::ranges::any_of(question.devices, has_miopen))
    warnings.emplace_back("MIOpen was measured only in NCHW, so its times in NHWC are extrapolated");
  ProbeAnswer found = compares ? compare_convolutions(question) : single_answer(question);
  found.warnings = std::move(warnings);
  return found;
}

}  // namespace

ProbeKind conv_probe() {
  Option devices = option::device;
  devices.help = "A name from `racksim catalog devices`. Repeat it to compare devices.";
  devices.repeatable = true;
  ProbeKind kind{"conv",
                 "One convolution, or every layer of a MIOpenDriver log, on one device or several.",
                 {devices},
                 {option::dtype, {"layout", "NAME", "nchw (the default) or nhwc, in 3-D too."}},
                 answer_conv};
  kind.optional.insert(kind.optional.end(), shape_options.begin(), shape_options.end());
  kind.optional.insert(
      kind.optional.end(),
      {{"log", "FILE", "MIOpenDriver command lines, to compare on each --device."},
       {"algorithm", "NAME", "direct, implicit_gemm or winograd, in place of the library's choice."},
       {"untuned", "", "The library follows a fixed rule and does not search for the best kernel."},
       option::set});
  return kind;
}

}  // namespace racksim::cli
