#pragma once

// Tables go to standard output, as Markdown, and progress to standard error.

#include <rootnet/core.hpp>

#include <chrono>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace paper {

/// Processor time, which other programs on the machine disturb less than the clock's.
inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

template <class Call>
double microseconds_each(std::size_t count, const Call& call) {
  const double start = cpu_seconds();
  call();
  return 1e6 * (cpu_seconds() - start) / static_cast<double>(count);
}

/// Three significant digits, with no exponent from 0.0001 to a million.
inline std::string text(double value) {
  std::ostringstream out;
  if (value >= 99.95 && value < 1e6) {
    out << std::fixed << std::setprecision(0) << value;
  } else {
    out << std::showpoint << std::setprecision(3) << value;
  }
  return out.str();
}

inline std::string percent(double share) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(2) << 100 * share << '%';
  return out.str();
}

class Table {
 public:
  Table(const std::string& title, const std::vector<std::string>& columns) : text_("### " + title + "\n\n") {
    add(columns);
    add(std::vector<std::string>(columns.size(), "---"));
  }

  void add(const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) text_ += "| " + cell + ' ';
    text_ += "|\n";
  }

  void print() const { std::cout << text_ << '\n' << std::flush; }

 private:
  std::string text_;
};

/// Names a task at once, and then reports on it every few seconds.
inline rootnet::ProgressCallback progress_of(const std::string& task) {
  using Clock = std::chrono::steady_clock;
  std::cerr << task << '\n';
  return [last = Clock::now()](const rootnet::Progress& progress) mutable {
    if (Clock::now() - last < std::chrono::seconds(5)) return true;
    last = Clock::now();
    std::cerr << "  " << progress.done << " of " << progress.total
              << (std::isnan(progress.cost) ? "" : ", MSE " + text(progress.cost)) << '\n';
    return true;
  };
}

/// The paper's polynomials, back to back: coefficients uniform on [0, 1].
inline std::vector<double> uniform_rows(std::size_t count, std::size_t degree) {
  rootnet::Random random(degree);
  std::vector<double> rows(count * (degree + 1));
  for (double& coefficient : rows) coefficient = 1 - random.uniform();
  return rows;
}

}  // namespace paper
