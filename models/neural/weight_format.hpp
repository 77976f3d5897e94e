// How a checkpoint stores its weights: one format for most, and others for some parts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "models/hardware/precision.hpp"

namespace racksim {

struct WeightFormat {
  /// INT4 is never stored without scales; the usual group has a 16-bit one for 128 weights.
  constexpr WeightFormat(
      Precision its_precision = Precision::bf16)  // NOLINT(*-explicit-*): a word is a format.
      : precision{its_precision},
        bits{precision == Precision::int4 ? 4.125 : 8 * element_bytes(precision)},
        activations{precision} {}

  [[nodiscard]] constexpr double bytes() const { return bits / 8; }
  /// FP8 with a scale for each block. One for a whole matrix or row adds next to nothing to its 8 bits.
  [[nodiscard]] constexpr bool has_block_scales() const { return bits > 8.001 && bits < 16; }
  friend bool operator==(const WeightFormat&, const WeightFormat&) = default;

  Precision precision;
  double bits;            ///< For each weight, with its share of the scales and zero points.
  Precision activations;  ///< What it is multiplied in: 16 bits for weight-only quantisation.
};

/// With a 32-bit scale for every 128 x 128 weights.
inline constexpr double block_scaled_fp8_bits = 8.002;

/// gpt-oss and DeepSeek-V4 were released with MXFP4 weights but not activations, and engines give those 8
/// bits.
inline constexpr WeightFormat released_mxfp4 = [] {
  WeightFormat format{Precision::mxfp4};
  format.activations = Precision::fp8;
  return format;
}();

/// Whether one word for the weights is the KV cache's precision too.
constexpr bool sets_kv_cache(Precision word) { return word == Precision::fp8 || element_bytes(word) >= 2; }

/// Matrices that share a format. Engines run each as one product, so a checkpoint cannot divide it further.
enum class Part : std::uint8_t {
  attention,
  attention_output,
  query_up,
  kv_up,
  indexer,
  ffn,
  ffn_down,
  shared_experts,
  shared_down,
  expert_latent,
  experts,
  head,
  embeddings,
  unquantised,  ///< Routers, gates, norms and the like.
};

struct PartName {
  std::string_view name;
  Part parent;  ///< Whose format it has unless it is given its own.
  std::string_view help;
};

/// Those that can be given a format.
inline constexpr std::array<PartName, 13> part_names{{
    {"attention", Part::attention, "The projections of attention and of recurrent layers."},
    {"attention_output", Part::attention, "Their output projection; by default as `attention`."},
    {"query_up", Part::attention, "What expands compressed queries; by default as `attention`."},
    {"kv_up", Part::attention, "What expands MLA's latents; by default as `attention`."},
    {"indexer", Part::attention, "Sparse attention's index queries; by default as `attention`."},
    {"ffn", Part::ffn, "Dense feed-forward blocks."},
    {"ffn_down", Part::ffn, "Their down projection; by default as `ffn`."},
    {"shared_experts", Part::shared_experts, "Shared experts."},
    {"shared_down", Part::shared_experts, "Their down projection; by default as `shared_experts`."},
    {"expert_latent", Part::shared_experts,
     "The projections around latent experts; by default as `shared_experts`."},
    {"experts", Part::experts, "Routed experts."},
    {"head", Part::head, "The LM head; by default 16 bits or wider."},
    {"embeddings", Part::embeddings, "The input embedding and lookup tables; by default 16 bits or wider."},
}};

class PartFormats {
 public:
  void set(Part part, const WeightFormat& format) { formats_.at(static_cast<std::size_t>(part)) = format; }

  /// Its own or its parent's.
  [[nodiscard]] std::optional<WeightFormat> of(Part part) const {
    if (part == Part::unquantised) return std::nullopt;
    const auto index = static_cast<std::size_t>(part);
    return formats_.at(index) ? formats_.at(index)
                              : formats_.at(static_cast<std::size_t>(part_names.at(index).parent));
  }

  friend bool operator==(const PartFormats&, const PartFormats&) = default;

 private:
  std::array<std::optional<WeightFormat>, part_names.size()> formats_;
};

}  // namespace racksim
