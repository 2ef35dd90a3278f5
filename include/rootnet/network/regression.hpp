#pragma once

#include <rootnet/network/backpropagation.hpp>
#include <rootnet/network/detail/curvature.hpp>
#include <rootnet/network/feedforward.hpp>
#include <rootnet/optimize/objective.hpp>
#include <rootnet/optimize/optimizer.hpp>
#include <rootnet/simd.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace rootnet {
namespace detail {

inline void check_finite(const char* what, const Eigen::Ref<const Eigen::MatrixXd>& samples) {
  for (Eigen::Index s = 0; s < samples.cols(); ++s) {
    for (Eigen::Index i = 0; i < samples.rows(); ++i) {
      if (std::isfinite(samples(i, s))) continue;
      check_option(false, what + (" " + std::to_string(i)) + " of sample " + std::to_string(s), samples(i, s),
                   "finite");
    }
  }
}

inline void check_samples(const Network& network, const Eigen::Ref<const Eigen::MatrixXd>& inputs,
                          const Eigen::Ref<const Eigen::MatrixXd>& targets) {
  check_extent("rows of the inputs (each column is a sample)", inputs.rows(), network.inputs());
  check_extent("rows of the targets (each column is a sample)", targets.rows(), network.outputs());
  check_extent("columns of the targets", targets.cols(), inputs.cols());
  check_positive("the number of samples", static_cast<double>(inputs.cols()));
  check_finite("input", inputs);
  check_finite("target", targets);
}

inline Eigen::MatrixXd gather(const Eigen::Ref<const Eigen::MatrixXd>& samples,
                              std::span<const std::size_t> columns) {
  Eigen::MatrixXd gathered(samples.rows(), std::ssize(columns));
  double* next = gathered.data();
  for (const std::size_t column : columns) {
    check_option(std::cmp_less(column, samples.cols()), "a sample's index", static_cast<double>(column),
                 "below their number");
    next = std::copy_n(samples.data() + static_cast<Eigen::Index>(column) * samples.outerStride(),
                       samples.rows(), next);
  }
  return gathered;
}

template <class T>
double squared_distance(const T* a, const T* b, std::ptrdiff_t count) {
  return simd::dispatch([=]<class Isa>(Isa) ROOTNET_INLINE_LAMBDA {
    using P = simd::PackOf<T, Isa>;
    constexpr std::ptrdiff_t lanes = P::size;
    constexpr std::ptrdiff_t chains = 4;  // independent sums, to hide their latency
    P sums[chains] = {0, 0, 0, 0};
    std::ptrdiff_t i = 0;
    while (i + chains * lanes <= count) {
#pragma GCC unroll 4
      for (P& sum : sums) {
        const P difference = P::load(a + i) - P::load(b + i);
        sum = mul_add(difference, difference, sum);
        i += lanes;
      }
    }
    const P all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    double total = 0;
    for (std::size_t lane = 0; lane < P::size; ++lane) total += all[lane];
    for (; i < count; ++i) total += (a[i] - b[i]) * (a[i] - b[i]);
    return total;
  });
}

}  // namespace detail

/// A network's mean squared error, over all samples and outputs, as a function of its parameters.
/// It suits every optimizer, and may be called from several threads. Samples are columns.
///
/// A template only so that programs that train nothing do not compile it: write `Regression(...)`.
template <std::same_as<double> T = double>
class Regression {
  using Matrix = Eigen::MatrixX<T>;
  using Index = Eigen::Index;

 public:
  Regression(Network network, Eigen::MatrixXd inputs, Eigen::MatrixXd targets)
      : network_(std::move(network)), inputs_(std::move(inputs)), targets_(std::move(targets)) {
    detail::check_samples(network_, inputs_, targets_);
  }

  [[nodiscard]] std::size_t sample_count() const { return static_cast<std::size_t>(inputs_.cols()); }
  /// All weights are alike, so an optimizer must not judge one by how small it happens to start.
  [[nodiscard]] Eigen::VectorXd typical_sizes() const {
    return Eigen::VectorXd::Ones(network_.parameter_count());
  }
  [[nodiscard]] Eigen::VectorXd mean_target() const { return targets_.rowwise().mean(); }

  [[nodiscard]] double value(const Eigen::VectorXd& parameters) const { return errors_in<T>(parameters)[0]; }

  /// The errors of many parameter vectors, in float, which doubles the lanes.
  [[nodiscard]] Eigen::VectorXd values(const Eigen::MatrixXd& candidates) const {
    return errors_in<float>(candidates);
  }

  double value_and_gradient(const Eigen::VectorXd& parameters, Eigen::VectorXd& gradient) const {
    return differentiate(parameters, inputs_, targets_, gradient, [](const auto&) {});
  }

  double batch_gradient(const Eigen::VectorXd& parameters, std::span<const std::size_t> samples,
                        Eigen::VectorXd& gradient) const {
    return differentiate(parameters, detail::gather(inputs_, samples), detail::gather(targets_, samples),
                         gradient, [](const auto&) {});
  }

  /// Its memory does not grow with the number of samples.
  [[nodiscard]] NormalEquations normal_equations(const Eigen::VectorXd& parameters) const {
    detail::check_extent("parameters", parameters.size(), network_.parameter_count());
    return detail::ShallowCurvature<T>::suits(network_) ? linearize<detail::ShallowCurvature<T>>(parameters)
                                                        : linearize<detail::DeepCurvature<T>>(parameters);
  }

 private:
  // Each block of samples is fetched once and serves every candidate.
  template <class Number>
  [[nodiscard]] Eigen::VectorXd errors_in(const Eigen::Ref<const Matrix>& candidates) const {
    using ByRows = Eigen::Matrix<Number, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    detail::check_extent("parameters", candidates.rows(), network_.parameter_count());
    const Eigen::MatrixX<Number> parameters = candidates.template cast<Number>();
    detail::LayerValues<ByRows> layers(network_.inputs(), network_.layers());
    ByRows wanted;
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(candidates.cols());
    detail::for_each_block(inputs_.cols(), [&](Index first, Index count) {
      layers.load(inputs_.middleCols(first, count));
      wanted = targets_.middleCols(first, count).template cast<Number>();
      for (Index c = 0; c < sums.size(); ++c) {
        sums[c] += detail::squared_distance(layers.propagate(parameters.col(c).data()).data(), wanted.data(),
                                            wanted.size());
      }
    });
    return sums / static_cast<double>(targets_.size());
  }

  // Returns the error, finds its gradient, and shows each block's pass to `visit`.
  template <class Visit>
  double differentiate(const Eigen::VectorXd& parameters, const Matrix& inputs, const Matrix& targets,
                       Eigen::VectorXd& gradient, const Visit& visit,
                       Index block_size = detail::samples_per_block) const {
    Backpropagation<T> pass(network_);
    Matrix errors;
    Eigen::VectorXd part;
    double sum = 0;
    gradient.setZero(parameters.size());
    const auto add_block = [&](Index first, Index count) {
      errors = pass.forward(parameters, inputs.middleCols(first, count)) - targets.middleCols(first, count);
      sum += errors.squaredNorm();
      pass.backward(errors, part);
      gradient += part;
      visit(pass);
    };
    detail::for_each_block(inputs.cols(), add_block, block_size);
    gradient *= 2 / static_cast<double>(targets.size());
    return sum / static_cast<double>(targets.size());
  }

  // The residuals are the errors times sqrt(2 / their number), which makes the cost their mean square.
  template <class Curvature>
  [[nodiscard]] NormalEquations linearize(const Eigen::VectorXd& parameters) const {
    NormalEquations model{
        Matrix::Zero(parameters.size(), parameters.size()), {}, static_cast<std::size_t>(targets_.size())};
    Curvature curvature(network_, parameters);
    differentiate(
        parameters, inputs_, targets_, model.gradient, [&](auto& pass) { curvature.add(pass); },
        detail::curvature_block_size(network_));
    curvature.write(model.curvature);
    model.curvature *= 2 / static_cast<double>(targets_.size());
    return model;
  }

  Network network_;
  Matrix inputs_;
  Matrix targets_;
};

}  // namespace rootnet
