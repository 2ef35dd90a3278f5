#pragma once

// J'J for a network's outputs, with no Jacobian. An output's derivative by weight (j, i) of a layer is
// a_i d_j: the layer's input i times the output's derivative by unit j. So for layers l and m,
//
//     J'J[(j, i), (j', i')] = sum over samples of  a_i a'_i'  *  (sum over outputs of d_j d'_j').
//
// The inner sum is formed first, so the number of outputs drops out of the leading cost.

#include <rootnet/network/backpropagation.hpp>
#include <rootnet/network/detail/product.hpp>
#include <rootnet/network/feedforward.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace rootnet::detail {

/// Numbers the pairs (i, j) of two ranges. Within one range, (j, i) is the same pair as (i, j).
struct Pairs {
  Eigen::Index first_size;
  Eigen::Index second_size;
  bool same_range;

  [[nodiscard]] Eigen::Index partners(Eigen::Index i) const { return same_range ? i + 1 : second_size; }
  [[nodiscard]] Eigen::Index begin(Eigen::Index i) const {
    return same_range ? i * (i + 1) / 2 : i * second_size;
  }
  [[nodiscard]] Eigen::Index size() const { return begin(first_size); }
  Eigen::Index operator()(Eigen::Index i, Eigen::Index j) const {
    return same_range && j > i ? begin(j) + i : begin(i) + j;
  }
};

/// The block of J'J for layers l >= m. A template, so that only its users compile it.
template <class T>
class CurvatureBlock {
  using Index = Eigen::Index;
  using Matrix = Eigen::MatrixX<T>;
  using ByRows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Two = Eigen::Array<T, 2, 1>;

 public:
  CurvatureBlock(const Network& network, std::size_t l, std::size_t m)
      : l_(l),
        m_(m),
        first_row_(network.offset(l)),
        first_column_(network.offset(m)),
        inputs_{network.fan_in(l) + 1, network.fan_in(m) + 1, l == m},
        units_{network.layers()[l].units, network.layers()[m].units, l == m} {}

  [[nodiscard]] const Pairs& units() const { return units_; }

  /// Adds d_j d'_j' for each pair of units and each sample.
  void add_unit_products(const Backpropagation<T>& pass, Matrix& products) const {
    add_unit_products(pass.deltas(l_), pass.deltas(m_), products);
  }
  void add_unit_products(const Eigen::Ref<const Matrix>& d, const Eigen::Ref<const Matrix>& d2,
                         Matrix& products) const {
    for (Index s = 0; s < d.cols(); ++s) {
      const T* partners = d2.data() + s * d2.outerStride();
      T* next = &products(0, s);
      for (Index j = 0; j < d.rows(); ++j) {
        const T factor = d(j, s);
        const Index count = units_.partners(j);
        Index k = 0;
        for (; k + 2 <= count; k += 2) Two::Map(next + k) += factor * Two::Map(partners + k);
        if (k < count) next[k] += factor * partners[k];
        next += count;
      }
    }
  }

  /// Adds up, over the samples of the last forward pass, each row of `factors` times each a_i a'_i'.
  void accumulate(const Backpropagation<T>& pass, const Matrix& factors) {
    if (sums_.size() == 0) sums_.setZero(factors.rows(), inputs_.size());
    second_inputs_ = pass.layer_inputs(m_);
    input_products_.resize(second_inputs_.rows(), second_inputs_.cols());
    part_.resize(factors.rows(), inputs_.second_size);
    for (Index i = 0; i < inputs_.first_size; ++i) {
      const Index count = inputs_.partners(i);
      first_input_ = pass.layer_inputs(l_).row(i);
      for (Index k = 0; k < count; ++k)
        input_products_.row(k) = second_inputs_.row(k).cwiseProduct(first_input_);
      multiply(part_.leftCols(count), factors, input_products_.topRows(count).transpose());
      sums_.middleCols(inputs_.begin(i), count) += part_.leftCols(count);
    }
  }

  /// `entry(sums, j, j')` makes an entry of J'J out of the sums for its pair of inputs.
  template <class Entry>
  void write(Matrix& curvature, const Entry& entry) const {
    for (Index i2 = 0, column = first_column_; i2 < inputs_.second_size; ++i2) {
      for (Index j2 = 0; j2 < units_.second_size; ++j2, ++column) {
        for (Index i = 0, row = first_row_; i < inputs_.first_size; ++i) {
          const T* sums = sums_.col(inputs_(i, i2)).data();
          for (Index j = 0; j < units_.first_size; ++j, ++row) curvature(row, column) = entry(sums, j, j2);
        }
      }
    }
  }

 private:
  std::size_t l_, m_;
  Index first_row_, first_column_;
  Pairs inputs_, units_;
  Matrix sums_, part_;
  Eigen::RowVectorX<T> first_input_;
  ByRows second_inputs_, input_products_;
};

/// J'J for any network, from one backward pass per output.
template <class T = double>
class DeepCurvature {
 public:
  DeepCurvature(const Network& network, const Eigen::VectorXd& /*parameters*/) : outputs_(network.outputs()) {
    for (std::size_t l = 0; l < network.layers().size(); ++l) {
      for (std::size_t m = 0; m <= l; ++m) blocks_.emplace_back(network, l, m);
    }
    products_.resize(blocks_.size());
  }

  void add(Backpropagation<T>& pass) {
    const Eigen::Index samples = pass.layer_inputs(0).cols();
    for (std::size_t b = 0; b < blocks_.size(); ++b) products_[b].setZero(blocks_[b].units().size(), samples);
    for (Eigen::Index output = 0; output < outputs_; ++output) {
      one_output_.setZero(outputs_, samples);
      one_output_.row(output).setOnes();
      pass.propagate_back(one_output_);
      for (std::size_t b = 0; b < blocks_.size(); ++b) blocks_[b].add_unit_products(pass, products_[b]);
    }
    for (std::size_t b = 0; b < blocks_.size(); ++b) blocks_[b].accumulate(pass, products_[b]);
  }

  void write(Eigen::MatrixX<T>& curvature) const {
    for (const CurvatureBlock<T>& block : blocks_) {
      block.write(curvature,
                  [&](const T* sums, Eigen::Index j, Eigen::Index j2) { return sums[block.units()(j, j2)]; });
    }
  }

 private:
  Eigen::Index outputs_;
  std::vector<CurvatureBlock<T>> blocks_;
  std::vector<Eigen::MatrixX<T>> products_;
  Eigen::MatrixX<T> one_output_;
};

/// J'J for one hidden layer, with slopes s, under a linear one, with weights W. Output k then has
/// d_j = W_kj s_j, and W can be applied once, after the sum over the samples.
template <class T = double>
class ShallowCurvature {
 public:
  static bool suits(const Network& network) {
    return network.layers().size() == 2 && network.layers()[1].activation == Activation::linear;
  }

  ShallowCurvature(const Network& network, const Eigen::VectorXd& parameters)
      : activation_(network.layers()[0].activation),
        weights_(Eigen::Map<const Eigen::MatrixX<T>>(&parameters[network.offset(1)], network.outputs(),
                                                     network.fan_in(1))),
        hidden_(network, 0, 0),
        mixed_(network, 1, 0),
        output_(network, 1, 1) {}

  void add(const Backpropagation<T>& pass) {
    const Eigen::Index samples = pass.layer_inputs(0).cols();
    products_ = pass.layer_inputs(1).topRows(weights_.cols());
    slopes_.setOnes(weights_.cols(), samples);
    scale_by_slopes(activation_, slopes_.data(), products_.data(), slopes_.size());
    products_.setZero(hidden_.units().size(), samples);
    hidden_.add_unit_products(slopes_, slopes_, products_);
    hidden_.accumulate(pass, products_);
    mixed_.accumulate(pass, slopes_);
    output_.accumulate(pass, Eigen::MatrixX<T>::Ones(1, samples));
  }

  void write(Eigen::MatrixX<T>& curvature) const {
    using Eigen::Index;
    Eigen::MatrixX<T> gram(weights_.cols(), weights_.cols());
    multiply(gram, Eigen::MatrixX<T>(weights_.transpose()), weights_);
    hidden_.write(curvature, [&](const T* sums, Index j, Index j2) {
      return gram(j, j2) * sums[hidden_.units()(j, j2)];
    });
    mixed_.write(curvature, [&](const T* sums, Index k, Index j) { return weights_(k, j) * sums[j]; });
    output_.write(curvature, [](const T* sums, Index k, Index k2) { return k == k2 ? sums[0] : 0; });
  }

 private:
  Activation activation_;
  Eigen::MatrixX<T> weights_, slopes_, products_;
  CurvatureBlock<T> hidden_, mixed_, output_;
};

/// Wide layers have many pairs of units, whose products are kept for each sample of a block.
inline Eigen::Index curvature_block_size(const Network& network) {
  constexpr Eigen::Index max_products = 1 << 22;
  Eigen::Index units = 0;
  for (const Layer& layer : network.layers()) units += layer.units;
  return std::clamp<Eigen::Index>(max_products / (units * units), 4, samples_per_block);
}

}  // namespace rootnet::detail
