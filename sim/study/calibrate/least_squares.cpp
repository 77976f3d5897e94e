#include "sim/study/calibrate/least_squares.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <ceres/cost_function.h>
#include <ceres/loss_function.h>
#include <ceres/manifold.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

namespace racksim::calibrate {
namespace {

class ResidualCost final : public ceres::CostFunction {
 public:
  ResidualCost(const Residual& residual, std::size_t unknowns) : residual_{&residual}, gradient_(unknowns) {
    set_num_residuals(1);
    mutable_parameter_block_sizes()->push_back(static_cast<int>(unknowns));
  }

  bool Evaluate(const double* const* unknowns, double* value, double** jacobian) const override {
    std::ranges::fill(gradient_, 0);
    *value = residual_->at({*unknowns, gradient_.size()}, gradient_);
    if (jacobian != nullptr && *jacobian != nullptr) std::ranges::copy(gradient_, *jacobian);
    return true;
  }

 private:
  const Residual* residual_;
  mutable std::vector<double> gradient_;
};

std::unique_ptr<ceres::LossFunction> function_of(const Loss& loss) {
  if (loss.kind == Loss::Kind::soft_l1) return std::make_unique<ceres::SoftLOneLoss>(loss.scale);
  if (loss.kind == Loss::Kind::cauchy) return std::make_unique<ceres::CauchyLoss>(loss.scale);
  return std::make_unique<ceres::TrivialLoss>();
}

}  // namespace

double robust_loss(double residual, const Loss& loss) {
  std::array<double, 3> values{};
  function_of(loss)->Evaluate(residual * residual, values.data());
  return values.front();
}

std::vector<double> least_squares(const std::vector<Unknown>& unknowns,
                                  const std::vector<Residual>& residuals) {
  std::vector<double> values(unknowns.size());
  // It owns the costs, the losses and the manifolds.
  ceres::Problem problem;
  for (const Residual& each : residuals) {
    problem.AddResidualBlock(
        new ResidualCost{each, values.size()},
        new ceres::ScaledLoss{function_of(each.loss).release(), each.weight, ceres::TAKE_OWNERSHIP},
        values.data());
  }
  for (int index = 0; const Unknown& each : unknowns) {
    problem.SetParameterLowerBound(values.data(), index, each.least);
    problem.SetParameterUpperBound(values.data(), index++, each.most);
  }
  ceres::Solver::Options options;
  // The joint fit has hundreds of unknowns, for which QR or six digits would take minutes.
  const bool large = unknowns.size() > 50;
  options.linear_solver_type = large ? ceres::DENSE_NORMAL_CHOLESKY : ceres::DENSE_QR;
  if (large) options.function_tolerance = 1e-4;
  options.logging_type = ceres::SILENT;
  options.max_num_iterations = 100;
  ceres::Solver::Summary summary;
  // Ceres only clips its steps, so one unknown that presses on a bound stalls the rest until it is held
  // there.
  for (std::size_t held = 0;;) {
    ceres::Solve(options, &problem, &summary);
    std::vector<int> on_bounds;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (values[index] == unknowns[index].least || values[index] == unknowns[index].most)
        on_bounds.push_back(static_cast<int>(index));
    }
    if (on_bounds.size() == held || on_bounds.size() == values.size()) break;
    held = on_bounds.size();
    problem.SetManifold(values.data(), new ceres::SubsetManifold{static_cast<int>(values.size()), on_bounds});
  }
  return values;
}

}  // namespace racksim::calibrate
