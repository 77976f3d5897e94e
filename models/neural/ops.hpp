// A model that answers in one pass, as a list of operators. Sizes are those of one request; a batch
// multiplies them. The list is not a graph: it says what runs, not which result feeds which operator.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "models/neural/conv.hpp"
#include "sim/core/units.hpp"

namespace racksim {

/// A product of numbers and of the sequence length.
struct OpSize {
  double fixed = 1;
  int token_factors = 0;

  [[nodiscard]] double at(std::int64_t tokens) const;
  friend OpSize operator*(OpSize a, OpSize b) {
    return {a.fixed * b.fixed, a.token_factors + b.token_factors};
  }
};

struct GemmOp {
  OpSize m;
  double n = 1;
  double k = 1;
  bool bias = false;
};

struct AttentionOp {
  OpSize length;
  double heads = 1;
  double kv_heads = 1;
  double head_dim = 1;
  bool causal = false;
};

enum class ElementFunction : std::uint8_t { map, batch_norm, layer_norm, pool };

struct ElementwiseOp {
  ElementFunction function = ElementFunction::map;
  OpSize input;
  double inputs = 1;  ///< Tensors of that size.
  OpSize output;
  double parameters = 0;
};

struct EmbeddingOp {
  double rows = 1;
  double width = 1;
  OpSize lookups;
  OpSize bags;  ///< The rows that come out, each the sum of some lookups.
};

struct Op {
  std::variant<GemmOp, AttentionOp, ConvShape, ElementwiseOp, EmbeddingOp> kind;
  double repeat = 1;
  bool repeats_share_weights = false;
};

/// Requests that run together, each padded to `tokens`.
struct PassShape {
  std::int64_t batch = 1;
  std::int64_t tokens = 1;
};

/// What one run of an operator computes and touches.
struct OpWork {
  Flops flops;  ///< Of matrix arithmetic, two for each multiplication.
  Bytes input;
  Bytes output;
  Bytes weights;  ///< Of a table, only the rows that are looked up.

  [[nodiscard]] Bytes moved() const { return input + output + weights; }
};

struct OpModel {
  std::string name;
  std::vector<Op> ops;
  std::int64_t context = 0;               ///< The longest sequence; 0 if no size depends on its length.
  Precision precision = Precision::bf16;  ///< Of all but the convolutions, which have their own.
  OpSize input{0};                        ///< Values from the host, apart from the ids of lookups.
  OpSize output{0};

  void set_precision(Precision all);
  [[nodiscard]] Precision precision_of(const Op& op) const;
  [[nodiscard]] OpWork work(const Op& op, PassShape pass) const;

  [[nodiscard]] double parameters() const;
  /// With the tables.
  [[nodiscard]] Bytes weight_bytes() const;
  [[nodiscard]] Bytes table_bytes() const;
  /// The inputs and output of the operator that has the most, which is the least that a pass can do with.
  [[nodiscard]] Bytes activation_bytes(PassShape pass) const;
  [[nodiscard]] Bytes looked_up(PassShape pass) const;
  [[nodiscard]] Bytes input_bytes(PassShape pass) const;
  [[nodiscard]] Bytes output_bytes(PassShape pass) const;
};

/// Weights narrower than 16 bits still meet 16-bit activations.
Precision activation_precision(Precision weights);

OpSize input_size(const Op& op);
OpSize output_size(const Op& op);

}  // namespace racksim
