#pragma once

// The 27 nonlinear regression problems of NIST's Statistical Reference Datasets: their models, with
// derivatives, and a reader for NIST's files.

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <initializer_list>
#include <numbers>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace nist {

inline constexpr std::size_t max_parameters = 9;

struct Sample {
  double y = 0, x = 0, x2 = 0;
};

/// Where a model puts its derivatives, if they are wanted.
struct Row {
  double* entries = nullptr;
  std::ptrdiff_t stride = 0;

  explicit operator bool() const { return entries != nullptr; }
  void set(std::initializer_list<double> derivatives) const {
    std::ptrdiff_t at = 0;
    for (const double derivative : derivatives) entries[at++ * stride] = derivative;
  }
};

using Model = double (*)(const double* b, const Sample& at, Row row);

inline double bennett5(const double* b, const Sample& at, Row row) {
  const double base = b[1] + at.x, logarithm = std::log(base), power = std::exp(-logarithm / b[2]);
  if (row) row.set({power, -b[0] * power / (b[2] * base), b[0] * power * logarithm / (b[2] * b[2])});
  return b[0] * power;
}

inline double chwirut(const double* b, const Sample& at, Row row) {
  const double q = 1 / (b[1] + b[2] * at.x), y = std::exp(-b[0] * at.x) * q;
  if (row) row.set({-at.x * y, -y * q, -y * q * at.x});
  return y;
}

inline double dan_wood(const double* b, const Sample& at, Row row) {
  const double power = std::pow(at.x, b[1]);
  if (row) row.set({power, b[0] * power * std::log(at.x)});
  return b[0] * power;
}

inline double enso(const double* b, const Sample& at, Row row) {
  const double w = 2 * std::numbers::pi * at.x, c0 = std::cos(w / 12), s0 = std::sin(w / 12);
  const double c1 = std::cos(w / b[3]), s1 = std::sin(w / b[3]), c2 = std::cos(w / b[6]),
               s2 = std::sin(w / b[6]);
  if (row)
    row.set({1, c0, s0, (b[4] * s1 - b[5] * c1) * w / (b[3] * b[3]), c1, s1,
             (b[7] * s2 - b[8] * c2) * w / (b[6] * b[6]), c2, s2});
  return b[0] + b[1] * c0 + b[2] * s0 + b[4] * c1 + b[5] * s1 + b[7] * c2 + b[8] * s2;
}

inline double eckerle4(const double* b, const Sample& at, Row row) {
  const double u = (at.x - b[2]) / b[1], bell = std::exp(-u * u / 2) / b[1];
  if (row) row.set({bell, b[0] * bell * (u * u - 1) / b[1], b[0] * bell * u / b[1]});
  return b[0] * bell;
}

inline double gauss(const double* b, const Sample& at, Row row) {
  const double u = (at.x - b[3]) / b[4], v = (at.x - b[6]) / b[7];
  const double e = std::exp(-b[1] * at.x), p = std::exp(-u * u), q = std::exp(-v * v);
  if (row) {
    const double by_u = 2 * b[2] * p * u / b[4], by_v = 2 * b[5] * q * v / b[7];
    row.set({e, -b[0] * at.x * e, p, by_u, by_u * u, q, by_v, by_v * v});
  }
  return b[0] * e + b[2] * p + b[5] * q;
}

inline double cubic_ratio(const double* b, const Sample& at, Row row) {
  const double x = at.x, q = 1 / (1 + x * (b[4] + x * (b[5] + x * b[6])));
  const double y = (b[0] + x * (b[1] + x * (b[2] + x * b[3]))) * q;
  if (row) row.set({q, q * x, q * x * x, q * x * x * x, -y * q * x, -y * q * x * x, -y * q * x * x * x});
  return y;
}

inline double kirby2(const double* b, const Sample& at, Row row) {
  const double x = at.x, q = 1 / (1 + x * (b[3] + x * b[4])), y = (b[0] + x * (b[1] + x * b[2])) * q;
  if (row) row.set({q, q * x, q * x * x, -y * q * x, -y * q * x * x});
  return y;
}

inline double lanczos(const double* b, const Sample& at, Row row) {
  const double x = at.x, e = std::exp(-b[1] * x), p = std::exp(-b[3] * x), q = std::exp(-b[5] * x);
  if (row) row.set({e, -b[0] * x * e, p, -b[2] * x * p, q, -b[4] * x * q});
  return b[0] * e + b[2] * p + b[4] * q;
}

inline double mgh09(const double* b, const Sample& at, Row row) {
  const double x = at.x, q = 1 / (x * x + x * b[2] + b[3]), ratio = (x * x + x * b[1]) * q;
  if (row) row.set({ratio, b[0] * x * q, -b[0] * ratio * q * x, -b[0] * ratio * q});
  return b[0] * ratio;
}

inline double mgh10(const double* b, const Sample& at, Row row) {
  const double q = 1 / (at.x + b[2]), e = std::exp(b[1] * q);
  if (row) row.set({e, b[0] * e * q, -b[0] * e * b[1] * q * q});
  return b[0] * e;
}

inline double mgh17(const double* b, const Sample& at, Row row) {
  const double p = std::exp(-at.x * b[3]), q = std::exp(-at.x * b[4]);
  if (row) row.set({1, p, q, -at.x * b[1] * p, -at.x * b[2] * q});
  return b[0] + b[1] * p + b[2] * q;
}

inline double misra1a(const double* b, const Sample& at, Row row) {
  const double e = std::exp(-b[1] * at.x);
  if (row) row.set({1 - e, b[0] * at.x * e});
  return b[0] * (1 - e);
}

inline double misra1b(const double* b, const Sample& at, Row row) {
  const double q = 1 / (1 + b[1] * at.x / 2);
  if (row) row.set({1 - q * q, b[0] * at.x * q * q * q});
  return b[0] * (1 - q * q);
}

inline double misra1c(const double* b, const Sample& at, Row row) {
  const double q = 1 / std::sqrt(1 + 2 * b[1] * at.x);
  if (row) row.set({1 - q, b[0] * at.x * q * q * q});
  return b[0] * (1 - q);
}

inline double misra1d(const double* b, const Sample& at, Row row) {
  const double q = 1 / (1 + b[1] * at.x);
  if (row) row.set({b[1] * at.x * q, b[0] * at.x * q * q});
  return b[0] * b[1] * at.x * q;
}

inline double nelson(const double* b, const Sample& at, Row row) {  // of log y
  const double e = at.x * std::exp(-b[2] * at.x2);
  if (row) row.set({1, -e, b[1] * e * at.x2});
  return b[0] - b[1] * e;
}

inline double rat42(const double* b, const Sample& at, Row row) {
  const double e = std::exp(b[1] - b[2] * at.x), q = 1 / (1 + e);
  if (row) row.set({q, -b[0] * e * q * q, b[0] * e * q * q * at.x});
  return b[0] * q;
}

inline double rat43(const double* b, const Sample& at, Row row) {
  const double e = std::exp(b[1] - b[2] * at.x), logarithm = std::log(1 + e),
               power = std::exp(-logarithm / b[3]);
  if (row) {
    const double slope = b[0] * power * e / ((1 + e) * b[3]);
    row.set({power, -slope, slope * at.x, b[0] * power * logarithm / (b[3] * b[3])});
  }
  return b[0] * power;
}

inline double roszman1(const double* b, const Sample& at, Row row) {
  const double u = at.x - b[3], q = std::numbers::inv_pi / (u * u + b[2] * b[2]);
  if (row) row.set({1, -at.x, -u * q, -b[2] * q});
  return b[0] - b[1] * at.x - std::atan(b[2] / u) * std::numbers::inv_pi;
}

struct Problem {
  std::string name;
  Model model = nullptr;
  std::vector<Sample> samples{};
  std::array<Eigen::VectorXd, 2> starts{};
  Eigen::VectorXd certified{}, standard_errors{};

  [[nodiscard]] Eigen::Index rows() const { return std::ssize(samples); }

  void residuals(const double* b, double* out, std::ptrdiff_t stride = 1) const {
    for (std::ptrdiff_t i = 0; const Sample& sample : samples)
      out[i++ * stride] = model(b, sample, {}) - sample.y;
  }
  void jacobian(const double* b, double* out, std::ptrdiff_t row_stride, std::ptrdiff_t column_stride) const {
    for (std::ptrdiff_t i = 0; const Sample& sample : samples)
      model(b, sample, {out + i++ * row_stride, column_stride});
  }
};

/// In each file the parameters start on line 41, and the data on line 61.
inline void read(const std::string& folder, Problem& problem) {
  const std::string path = folder + "/" + problem.name + ".dat";
  std::ifstream file(path);
  std::array<std::vector<double>, 4> columns;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    std::istringstream fields(line);
    if (Sample sample; number >= 61 && fields >> sample.y >> sample.x) {
      fields >> sample.x2;
      if (problem.model == nelson) sample.y = std::log(sample.y);
      problem.samples.push_back(sample);
    } else if (std::string name, sign; number >= 41 && fields >> name >> sign && sign == "=") {
      for (std::vector<double>& column : columns) fields >> column.emplace_back();
    }
  }
  if (problem.samples.empty() || columns[0].empty() || columns[0].size() > max_parameters)
    throw std::runtime_error("cannot read " + path);
  const auto vector = [&](std::size_t i) {
    return Eigen::VectorXd::Map(columns[i].data(), std::ssize(columns[i]));
  };
  problem.starts = {vector(0), vector(1)};
  problem.certified = vector(2);
  problem.standard_errors = vector(3);
}

inline std::vector<Problem> read_all(const std::string& folder) {
  std::vector<Problem> problems{
      {"Bennett5", bennett5}, {"BoxBOD", misra1a},    {"Chwirut1", chwirut},   {"Chwirut2", chwirut},
      {"DanWood", dan_wood},  {"ENSO", enso},         {"Eckerle4", eckerle4},  {"Gauss1", gauss},
      {"Gauss2", gauss},      {"Gauss3", gauss},      {"Hahn1", cubic_ratio},  {"Kirby2", kirby2},
      {"Lanczos1", lanczos},  {"Lanczos2", lanczos},  {"Lanczos3", lanczos},   {"MGH09", mgh09},
      {"MGH10", mgh10},       {"MGH17", mgh17},       {"Misra1a", misra1a},    {"Misra1b", misra1b},
      {"Misra1c", misra1c},   {"Misra1d", misra1d},   {"Nelson", nelson},      {"Rat42", rat42},
      {"Rat43", rat43},       {"Roszman1", roszman1}, {"Thurber", cubic_ratio}};
  for (Problem& problem : problems) read(folder, problem);
  return problems;
}

/// The correct digits of the worst entry, up to the 11 that NIST certifies.
inline double digits(const Eigen::VectorXd& found, const Eigen::VectorXd& certified) {
  double least = 11;
  for (Eigen::Index i = 0; i < found.size(); ++i) {
    const double correct = -std::log10(std::abs(found[i] / certified[i] - 1));
    least = correct > 0 ? std::min(least, correct) : 0;
  }
  return least;
}

}  // namespace nist
