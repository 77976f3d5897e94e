#include "models/neural/ops.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "sim/core/mapped.hpp"

namespace racksim {
namespace {

constexpr Bytes id_size{4};

double total(OpSize size, PassShape pass) { return size.at(pass.tokens) * real(pass.batch); }

/// For one request and one run.
struct Tensors {
  OpSize input;
  OpSize output;
  double parameters = 0;
};

Tensors tensors(const GemmOp& op) {
  return {op.m * OpSize{op.k}, op.m * OpSize{op.n}, op.n * (op.k + (op.bias ? 1 : 0))};
}
Tensors tensors(const AttentionOp& op) {
  return {op.length * OpSize{(op.heads + 2 * op.kv_heads) * op.head_dim},
          op.length * OpSize{op.heads * op.head_dim}};
}
Tensors tensors(const ConvShape& op) {
  return {{op.input_elements()}, {op.output_elements()}, op.weight_elements()};
}
Tensors tensors(const ElementwiseOp& op) { return {op.input * OpSize{op.inputs}, op.output, op.parameters}; }
Tensors tensors(const EmbeddingOp& op) { return {{0}, op.bags * OpSize{op.width}, op.rows * op.width}; }

Tensors tensors_of(const Op& op) {
  return std::visit([](const auto& kind) { return tensors(kind); }, op.kind);
}

double parameters_of(const Op& op) {
  return tensors_of(op).parameters * (op.repeats_share_weights ? 1 : op.repeat);
}

auto tables_of(const std::vector<Op>& ops) {
  return std::views::filter(ops, [](const Op& op) { return std::holds_alternative<EmbeddingOp>(op.kind); });
}

double request_flops(const Op& op, std::int64_t tokens) {
  if (const auto* gemm = std::get_if<GemmOp>(&op.kind)) return 2 * gemm->m.at(tokens) * gemm->n * gemm->k;
  if (const auto* conv = std::get_if<ConvShape>(&op.kind)) return conv->flops();
  const auto* attention = std::get_if<AttentionOp>(&op.kind);
  if (attention == nullptr) return 0;
  const double length = attention->length.at(tokens);
  return 4 * attention->heads * attention->head_dim * length *
         (attention->causal ? (length + 1) / 2 : length);
}

}  // namespace

double OpSize::at(std::int64_t tokens) const { return fixed * std::pow(real(tokens), token_factors); }

Precision activation_precision(Precision weights) {
  return element_bytes(weights) >= 2 ? weights : Precision::bf16;
}

OpSize input_size(const Op& op) { return tensors_of(op).input; }
OpSize output_size(const Op& op) { return tensors_of(op).output; }

void OpModel::set_precision(Precision all) {
  precision = all;
  for (Op& op : ops) {
    if (auto* conv = std::get_if<ConvShape>(&op.kind)) conv->precision = all;
  }
}

Precision OpModel::precision_of(const Op& op) const {
  const auto* conv = std::get_if<ConvShape>(&op.kind);
  return conv != nullptr ? conv->precision : precision;
}

OpWork OpModel::work(const Op& op, PassShape pass) const {
  const Bytes weight{element_bytes(precision_of(op))};
  const Bytes value{element_bytes(activation_precision(precision_of(op)))};
  const Tensors sizes = tensors_of(op);
  const auto* table = std::get_if<EmbeddingOp>(&op.kind);
  return {Flops{request_flops(op, pass.tokens) * real(pass.batch)}, value * total(sizes.input, pass),
          value * total(sizes.output, pass),
          weight * (table != nullptr ? total(table->lookups, pass) * table->width : sizes.parameters)};
}

double OpModel::parameters() const { return summed(ops, parameters_of); }

Bytes OpModel::weight_bytes() const {
  return summed(ops,
                [&](const Op& op) { return Bytes{parameters_of(op) * element_bytes(precision_of(op))}; });
}

Bytes OpModel::table_bytes() const {
  return summed(tables_of(ops),
                [&](const Op& op) { return Bytes{parameters_of(op) * element_bytes(precision)}; });
}

Bytes OpModel::activation_bytes(PassShape pass) const {
  Bytes most;
  for (const Op& op : ops) {
    const OpWork each = work(op, pass);
    most = std::max(most, each.input + each.output);
  }
  return most;
}

Bytes OpModel::looked_up(PassShape pass) const {
  return summed(tables_of(ops), [&](const Op& op) { return work(op, pass).weights * op.repeat; });
}

Bytes OpModel::input_bytes(PassShape pass) const {
  Bytes sum{total(input, pass) * element_bytes(activation_precision(precision))};
  for (const Op& op : ops) {
    if (const auto* table = std::get_if<EmbeddingOp>(&op.kind))
      sum += id_size * total(table->lookups, pass) * op.repeat;
  }
  return sum;
}

Bytes OpModel::output_bytes(PassShape pass) const {
  return Bytes{total(output, pass) * element_bytes(activation_precision(precision))};
}

}  // namespace racksim
