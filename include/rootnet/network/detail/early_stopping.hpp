#pragma once

#include <Eigen/Core>

#include <cstddef>
#include <optional>

namespace rootnet::detail {

/// Keeps the parameters with the lowest validation error, and notices overfitting.
template <class Errors>
class EarlyStopping {
 public:
  EarlyStopping(const Errors& training, const Errors& validation)
      : training_(training), validation_(validation) {}

  void observe(const Eigen::VectorXd& parameters) {
    const double error = validation_.value(parameters);
    if (error < best_error_ || best_.size() == 0) {
      best_ = parameters;
      best_error_ = error;
      training_error_at_best_.reset();
      overfitting_epochs_ = 0;
      return;
    }
    // A swarm that rests, or a noisy step that is worse all round, is no sign of overfitting.
    if (!training_error_at_best_) training_error_at_best_ = training_.value(best_);
    if (training_.value(parameters) < *training_error_at_best_) ++overfitting_epochs_;
  }

  [[nodiscard]] std::size_t overfitting_epochs() const { return overfitting_epochs_; }
  [[nodiscard]] const Eigen::VectorXd& best() const { return best_; }

 private:
  const Errors& training_;
  const Errors& validation_;
  Eigen::VectorXd best_;
  double best_error_ = 0;
  std::optional<double> training_error_at_best_;
  std::size_t overfitting_epochs_ = 0;
};

}  // namespace rootnet::detail
