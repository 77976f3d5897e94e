#include "sim/input/files/miopen_command.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/core/mapped.hpp"
#include "sim/core/text.hpp"
#include "sim/input/files/line_reader.hpp"

namespace racksim {
namespace {

struct Flag {
  char letter = 0;
  std::string_view name;
};

constexpr std::array flags = std::to_array<Flag>({{'n', "batchsize"},
                                                  {'c', "in_channels"},
                                                  {'k', "out_channels"},
                                                  {'!', "in_d"},
                                                  {'H', "in_h"},
                                                  {'W', "in_w"},
                                                  {'@', "fil_d"},
                                                  {'y', "fil_h"},
                                                  {'x', "fil_w"},
                                                  {'$', "pad_d"},
                                                  {'p', "pad_h"},
                                                  {'q', "pad_w"},
                                                  {'#', "conv_stride_d"},
                                                  {'u', "conv_stride_h"},
                                                  {'v', "conv_stride_w"},
                                                  {'^', "dilation_d"},
                                                  {'l', "dilation_h"},
                                                  {'j', "dilation_w"},
                                                  {'%', "trans_output_pad_d"},
                                                  {'Y', "trans_output_pad_h"},
                                                  {'X', "trans_output_pad_w"},
                                                  {'_', "spatial_dim"},
                                                  {'g', "group_count"},
                                                  {'m', "mode"},
                                                  {'z', "pad_mode"},
                                                  {'F', "forw"},
                                                  {'I', "in_layout"},
                                                  {'f', "fil_layout"},
                                                  {'O', "out_layout"},
                                                  {'b', "bias"},
                                                  {'M', "math_type"},
                                                  // The rest steer the driver and leave the shape alone.
                                                  {'t', "time"},
                                                  {'i', "iter"},
                                                  {'V', "verify"},
                                                  {'w', "wall"},
                                                  {'s', "search"},
                                                  {'S', "solution"},
                                                  {'P', "printconv"},
                                                  {'G', "gpualloc"},
                                                  {'C', "verification_cache"},
                                                  {'o', "dump_output"},
                                                  {'d', "in_data"},
                                                  {'e', "weights"},
                                                  {'a', "in_bias"},
                                                  {'D', "dout_data"},
                                                  {'r', "pad_val"},
                                                  {'Z', "tensor_vect"},
                                                  {'L', "vector_length"},
                                                  {'U', "in_cast_type"},
                                                  {'T', "out_cast_type"},
                                                  {'R', "wei_cast_type"},
                                                  {'N', "init_output_nan"},
                                                  {'&', "tuning_policy"},
                                                  {'~', "gpubuffer_check"},
                                                  {'J', "use_hip_graph"}});

constexpr std::array<std::string_view, 3> axis_suffixes{"_d", "_h", "_w"};

std::size_t choose_word(const CommandWord& word, const std::vector<std::string>& choices,
                        std::string_view noun) {
  const std::string given = lower_case(word.text);
  const auto found = std::ranges::find(choices, given);
  if (found == choices.end())
    throw InputError{word.origin, "unknown {} {}; {}", noun, in_quotes(word.text), suggest(given, choices)};
  return static_cast<std::size_t>(found - choices.begin());
}

Precision precision_of(const CommandWord& type) {
  constexpr std::array precisions{Precision::fp32, Precision::fp16, Precision::bf16,
                                  Precision::int8, Precision::fp8,  Precision::fp8};
  return precisions.at(choose_word(type, {"conv", "convfp16", "convbfp16", "convint8", "convfp8", "convbfp8"},
                                   "type of convolution"));
}

std::string_view flag_name(const CommandWord& word) {
  const std::string_view text = word.text;
  if (!text.starts_with('-'))
    throw InputError{word.origin, "expected a flag such as -n or --in_h, not {}", in_quotes(text)};
  for (const Flag& flag : flags) {
    if (text.starts_with("--") ? text.substr(2) == flag.name : text.size() == 2 && text[1] == flag.letter)
      return flag.name;
  }
  const auto known = mapped(flags, [](const Flag& flag) { return fmt::format("--{}", flag.name); });
  throw InputError{word.origin, "unknown MIOpenDriver flag {}; {}", in_quotes(text), suggest(text, known)};
}

/// A command's values, by the long name of their flag.
class Values {
 public:
  explicit Values(const std::vector<CommandWord>& words) {
    for (std::size_t at = 1; at < words.size(); at += 2) {
      const std::string_view name = flag_name(words[at]);
      if (at + 1 == words.size())
        throw InputError{words[at].origin, "{} needs a value; is the line cut short?", words[at].text};
      CommandWord value = words[at + 1];
      value.origin.key = words[at].text;
      if (has(name) && values_.find(name)->second.text != value.text)
        throw InputError{value.origin, "--{} is given twice, with different values", name};
      values_.emplace(name, std::move(value));
    }
  }

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }

  [[nodiscard]] std::int64_t number(std::string_view name, std::int64_t fallback, std::int64_t least,
                                    std::int64_t most = largest_conv_size) const {
    if (!has(name)) return fallback;
    const CommandWord& word = values_.find(name)->second;
    const auto value = parse_plain<std::int64_t>(word.text);
    if (!value || value < least || value > most) {
      throw InputError{word.origin, "{} is not a whole number from {} to {}", in_quotes(word.text), least,
                       format_count(most)};
    }
    return *value;
  }

  /// The first choice is the default.
  [[nodiscard]] std::size_t choice(std::string_view name, const std::vector<std::string>& choices) const {
    return has(name) ? choose_word(values_.find(name)->second, choices, name) : 0;
  }

  [[nodiscard]] bool is_3d() const { return number("spatial_dim", 2, 2, 3) == 3; }

  /// A 2-D convolution has the `least` depth.
  [[nodiscard]] Extent extent(std::string_view stem, std::int64_t fallback, std::int64_t least) const {
    Extent sizes{least, least, least};
    for (std::size_t axis = is_3d() ? 0 : 1; axis < sizes.size(); ++axis)
      sizes[axis] = number(fmt::format("{}{}", stem, axis_suffixes.at(axis)), fallback, least);
    return sizes;
  }

  [[nodiscard]] ConvLayout layout(std::string_view name) const {
    return choice(name, {"nchw", "ncdhw", "nhwc", "ndhwc"}) < 2 ? ConvLayout::nchw : ConvLayout::nhwc;
  }

 private:
  std::map<std::string_view, CommandWord> values_;
};

/// `same` pads so that the output is the input over the stride.
void apply_pad_mode(const Values& values, ConvShape& shape) {
  const std::size_t mode = values.choice("pad_mode", {"default", "same", "valid"});
  if (mode == 0 || shape.transposed) return;
  for (std::size_t axis = 0; axis < shape.pad.size(); ++axis) {
    const std::int64_t last_stride = (shape.input[axis] - 1) % shape.stride[axis] + 1;
    const std::int64_t overhang = shape.dilation[axis] * (shape.filter[axis] - 1) + 1 - last_stride;
    shape.pad[axis] = mode == 1 ? std::clamp<std::int64_t>((overhang + 1) / 2, 0, largest_conv_size) : 0;
  }
}

ConvShape shape_of(const Values& values) {
  ConvShape shape{.batch = values.number("batchsize", 100, 1),
                  .channels = values.number("in_channels", 3, 1),
                  .filters = values.number("out_channels", 32, 1),
                  .input = values.extent("in", 32, 1),
                  .filter = values.extent("fil", 3, 1),
                  .stride = values.extent("conv_stride", 1, 1),
                  .pad = values.extent("pad", 0, 0),
                  .dilation = values.extent("dilation", 1, 1),
                  .groups = values.number("group_count", 1, 1),
                  .layout = values.layout("in_layout"),
                  .transposed = values.choice("mode", {"conv", "trans"}) == 1,
                  .output_pad = values.extent("trans_output_pad", 0, 0)};
  apply_pad_mode(values, shape);
  return shape;
}

std::vector<std::string> caveats_of(const Values& values, const ConvShape& shape) {
  std::vector<std::string> caveats;
  std::vector<std::string> missing;
  for (const std::string_view name :
       {"batchsize", "in_channels", "out_channels", "in_h", "in_w", "fil_h", "fil_w", "in_d", "fil_d"}) {
    if (!values.has(name) && (values.is_3d() || !name.ends_with("_d")))
      missing.push_back(fmt::format("--{}", name));
  }
  if (!missing.empty())
    caveats.push_back(fmt::format("MIOpenDriver's default is used for {}", join(missing)));
  const auto differs = [&](std::string_view name) {
    return values.has(name) && values.layout(name) != shape.layout;
  };
  if (differs("fil_layout") || differs("out_layout"))
    caveats.emplace_back("the tensors' layouts differ, and the input's is used for all");
  if (values.number("bias", 0, 0) != 0) caveats.emplace_back("adding the bias is left out");
  if (values.number("math_type", -1, -1, 1) == 0 && shape.precision == Precision::fp32)
    caveats.emplace_back("TF32 is allowed, but is used only on a device whose convolution has a tf32_share");
  return caveats;
}

}  // namespace

MiopenCommand read_miopen_command(const std::vector<CommandWord>& words) {
  const CommandWord& type = words.front();
  const Precision precision = precision_of(type);
  const Values values{words};
  if (!values.is_3d() && (values.number("in_d", 1, 0) > 1 || values.number("fil_d", 1, 0) > 1))
    throw InputError{type.origin, "a depth needs --spatial_dim 3"};
  ConvShape shape = shape_of(values);
  shape.precision = precision;
  if (const auto problem = shape.problem()) throw InputError{type.origin, *problem};

  constexpr std::int64_t all_directions = 7;
  const auto mask = static_cast<unsigned>(values.number("forw", 0, 0, all_directions));
  MiopenCommand command{{}, caveats_of(values, shape)};
  for (unsigned bit = 0; bit < conv_direction_names.size(); ++bit) {
    shape.direction = static_cast<ConvDirection>(bit);
    if (mask == 0 || (mask & (1U << bit)) != 0) command.passes.push_back(shape);
  }
  return command;
}

}  // namespace racksim
