#pragma once

#include <rootnet/core/status.hpp>
#include <rootnet/eigenproblem/detail/collocation/trial_function.hpp>
#include <rootnet/network/feedforward.hpp>

#include <array>
#include <cstddef>
#include <limits>
#include <utility>

namespace rootnet {

/// A trained trial function. It is defined for every x, though only trained inside the interval.
template <class T>
class CollocationFunction {
 public:
  CollocationFunction(const detail::TrialFunction<T>& trial, Network network)
      : trial_(trial), network_(std::move(network)) {}

  T operator()(T x) const { return evaluate(x)[0]; }
  [[nodiscard]] T derivative(T x) const { return evaluate(x)[1]; }

  /// The N of A + B N, whose input is x mapped to [-1, 1].
  [[nodiscard]] const Network& network() const { return network_; }

 private:
  [[nodiscard]] std::array<T, 2> evaluate(T x) const {
    const T t = (x - trial_.centre) / trial_.half;
    const detail::Jets<T> u = trial_.evaluate(Eigen::Vector3<T>(t, -1, 1), network_.parameters());
    const typename detail::Envelope<T>::Jet e = trial_.envelope.at(t);
    const T scale = trial_.amplitude * e.value;
    return {scale * u.value(0, 0), scale * (u.slope(0, 0) + e.rate * u.value(0, 0)) / trial_.half};
  }

  detail::TrialFunction<T> trial_;
  Network network_;
};

/// What `solve_collocation` found. A run that ends early holds its best network so far.
template <class T = double>
struct CollocationSolution {
  CollocationFunction<T> eigenfunction;
  Status status = Status::resolution_limit;  ///< Or `converged`, or `cancelled`.
  T eigenvalue = std::numeric_limits<T>::quiet_NaN();
  /// Cautious estimates of the eigenvalue's error and of the largest error of y. They are infinite if y
  /// is far from the mode asked for.
  T error = std::numeric_limits<T>::infinity();
  T function_error = std::numeric_limits<T>::infinity();
  T training_cost = std::numeric_limits<T>::quiet_NaN();  ///< On the training points; no measure of error.
  std::size_t epochs = 0;
};

}  // namespace rootnet
