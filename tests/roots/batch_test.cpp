#include <roots/families.hpp>

#include <rootnet/roots.hpp>

#include <Eigen/Core>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

using namespace rootnet;
using namespace rootnet::test;

TEST_CASE("each row of a batch keeps the promise") {
  for (const std::size_t degree : {1U, 2U, 3U, 4U, 5U, 11U, 41U}) {
    const std::size_t count = degree < 40 ? 37 : 2;
    const std::vector<double> rows = normal_rows(count, degree);
    const auto batch = solve_batch(rows, degree);
    REQUIRE(batch.size() == count);
    CHECK(batch.status == Status::converged);
    for (std::size_t i = 0; i < count; ++i) {
      CHECK(fault_by_newton(std::span(rows).subspan(i * (degree + 1), degree + 1), batch[i]) == "");
    }
  }
}

TEST_CASE("a row depends on neither its neighbours, its place nor the threads") {
  constexpr std::size_t degree = 6;
  constexpr std::size_t count = 3000;
  const std::vector<double> rows = normal_rows(count, degree);
  const auto expected = solve_batch(rows, degree);

  const double nan = std::nan("");
  std::vector<double> mixed{1,  nan, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, -6, 15, -20,
                            15, -6,  1, 2, 1, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0,  0};
  mixed.insert(mixed.end(), rows.begin(), rows.end());
  const auto batch = solve_batch(mixed, degree, {.threads = 3});
  CHECK(batch.status == Status::invalid_input);
  CHECK(batch[0].status == Status::invalid_input);
  CHECK(batch[0].roots.empty());
  CHECK(batch[1].status == Status::invalid_input);
  CHECK(fault(batch[2], std::vector<ExactRoot>(6, {1})) == "");
  CHECK(fault(batch[3], {{-2}}) == "");
  CHECK(fault(batch[4], {}) == "");
  std::size_t same = 0;
  for (std::size_t i = 0; i < count; ++i) same += same_bits(batch[i + 5], expected[i]);
  CHECK(same == count);
}

TEST_CASE("a batch can go into the caller's memory") {
  const std::vector<double> rows{2, -3, 1, 4, 2, 0};
  std::vector<std::complex<double>> roots(4);
  CHECK(solve_batch_into({.roots = roots}, rows, 2) == Status::converged);
  CHECK(roots[0] == 1.0);
  CHECK(roots[1] == 2.0);
  CHECK(roots[2] == -2.0);
  CHECK(std::isnan(roots[3].real()));
  CHECK_THROWS_WITH_AS(solve_batch_into({.roots = std::span(roots).first(3)}, rows, 2),
                       doctest::Contains("needs 4"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(solve_batch(rows, 3), doctest::Contains("not whole rows"), std::invalid_argument);
  CHECK_THROWS_AS(solve_batch(rows, 2)[2], std::out_of_range);
  CHECK(solve_batch(std::vector<double>{}, 2).size() == 0);
}

TEST_CASE("a NaN or an infinity is found in either part of any coefficient") {
  for (std::size_t part = 0; part < 8; ++part) {
    for (const double bad : {std::nan(""), HUGE_VAL}) {
      std::vector<std::complex<double>> row{2, -3, 1, 5};
      part % 2 == 0 ? row[part / 2].real(bad) : row[part / 2].imag(bad);
      CHECK(solve_batch(row, 3).status == Status::invalid_input);
    }
  }
}

TEST_CASE("every layout of the rows gives the same bits") {
  using ByRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  constexpr std::size_t count = 7000;  // several tasks of either solver
  const std::vector<double> rows = normal_rows(count, 5);
  const auto expected = solve_batch(rows, 5);
  const auto expected_real = real_roots_batch(rows, 5);
  const auto differences = [&](const auto& layout) {
    const auto batch = solve_batch(layout, 5, {.threads = 2});
    const auto real = real_roots_batch(layout, 5);
    int different = 0;
    for (std::size_t i = 0; i < count; ++i)
      different +=
          !same_bits(batch[i], expected[i]) || !std::ranges::equal(real[i].roots, expected_real[i].roots);
    return different;
  };

  const Eigen::Map<const ByRows> by_rows(rows.data(), count, 6);
  CHECK(differences(by_rows) == 0);
  Eigen::MatrixXd by_columns = Eigen::MatrixXd::Zero(count + 3, 9);
  by_columns.block(2, 1, count, 6) = by_rows;
  CHECK(differences(by_columns.block(2, 1, count, 6)) == 0);
  const std::vector<double> backwards(rows.rbegin(), rows.rend());
  CHECK(differences(StridedRows<double>{&backwards.back(), count, -6, -1}) == 0);
  std::vector<double> spaced(2 * rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) spaced[2 * k] = rows[k];
  CHECK(differences(Eigen::Map<const Eigen::VectorXd, 0, Eigen::InnerStride<2>>(spaced.data(), 6 * count)) ==
        0);

  CHECK(same_bits(solve_batch(by_columns.row(2).segment(1, 6), 5)[0], expected[0]));
  CHECK_THROWS_WITH_AS(solve_batch(by_columns, 2), doctest::Contains("has 9 columns"), std::invalid_argument);
}

TEST_CASE("a batch reports progress and can be cancelled") {
  const std::vector<double> rows = normal_rows(5000, 4);
  std::size_t last = 0;
  const auto record = [&](const Progress& progress) {
    CHECK(progress.done >= last);
    last = progress.done;
    return true;
  };
  CHECK(solve_batch(rows, 4, {.progress = record}).status == Status::converged);
  CHECK(last == 5000);

  const auto stopped =
      solve_batch(rows, 4, {.progress = [](const Progress& progress) { return progress.done == 0; }});
  CHECK(stopped.status == Status::cancelled);
  CHECK(stopped[0].status == Status::converged);
  CHECK(stopped[4999].status == Status::cancelled);

  int calls = 0;
  const auto hard = power(RealPolynomial::from_ascending({-1, 1}), 30);
  CHECK(solve_batch(hard.coefficients(), 30, {.progress = [&](const Progress&) { return ++calls < 3; }})[0]
            .status == Status::cancelled);
}

TEST_CASE("calls are safe from the caller's own threads") {
  const auto p =
      RealPolynomial::from_ascending(normal_rows(1, 20)) * power(RealPolynomial::from_ascending({-1, 1}), 4);
  const auto expected = solve(p);
  std::vector<int> same(4);
  std::vector<std::thread> threads;
  threads.reserve(same.size());
  for (int& count : same) {
    threads.emplace_back([&] {
      for (int i = 0; i < 20; ++i) count += same_bits(solve(p), expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(same == std::vector<int>(4, 20));
}

namespace {

/// Knows the roots of polynomials whose constant term is positive to be 1 to 5.
struct HalfSure {
  std::size_t degree() const { return 5; }

  template <class Lanes>
  ROOTNET_INLINE typename Lanes::Mask seed(const Lanes& lanes) const {
    for (std::size_t i = 0; i < 5; i += Lanes::items_per_pack) lanes.set(i, lanes.index(i) + 1);
    return lanes.coefficient(0) > 0;
  }
};

}  // namespace

TEST_CASE("a user's seeder serves single calls and batches, and may decline") {
  const std::vector<double> rows{120, -274, 225, -85, 15, -1,  -120, 274, -225,
                                 85,  -15,  1,   0,   24, -50, 35,   -10, 1};
  const auto batch = solve_batch(rows, 5, HalfSure{});
  for (std::size_t i = 0; i < 3; ++i) {
    const auto single = solve(RealPolynomial::from_ascending(std::span(rows).subspan(6 * i, 6)), HalfSure{});
    const std::vector<ExactRoot> exact{{1}, {2}, {3}, {4}, {i < 2 ? 5 : 0}};
    CHECK(fault(single, exact) == "");
    CHECK(fault(batch[i], exact) == "");
    CHECK(single.seeds_declined == (i > 0));
    CHECK(batch[i].seeds_declined == (i > 0));
  }
  CHECK(batch[0].sweeps < batch[1].sweeps);
}
