#pragma once

#include "form.hpp"

#include <rootnet/core/progress.hpp>
#include <rootnet/core/status.hpp>
#include <toolkit/plot.hpp>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace workbench {

/// One solve, which ends at the time limit or when nobody waits for it any more.
class Job {
 public:
  static constexpr std::chrono::seconds time_limit{10};

  explicit Job(std::function<bool()> is_awaited) : is_awaited_(std::move(is_awaited)) {}

  bool is_awaited() const { return !abandoned_; }
  bool goes_on();
  rootnet::ProgressCallback progress() {
    return [this](const rootnet::Progress&) { return goes_on(); };
  }

  /// As in "0.42 ms".
  std::string elapsed() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::function<bool()> is_awaited_;
  Clock::time_point start_ = Clock::now(), next_look_ = start_;
  bool abandoned_ = false;
};

/// What the page shows. It takes all of it as text.
struct Answer {
  struct Row {
    std::vector<std::string> cells;
    bool failed = false;
  };
  struct Picture {
    std::string svg, name, caption;
  };

  std::string problem{}, method{};  ///< What was solved, and how.
  std::string summary{};
  std::string advice{};  ///< Set if something failed: why, and what to try.
  std::vector<std::string> notes{};
  std::vector<std::string> columns{};
  std::vector<Row> rows{};
  std::vector<Picture> pictures{};

  /// Without gnuplot the numbers still show.
  void draw(const toolkit::Plot& plot, const std::string& caption);
};

/// In pixels: the room that the page has, within reason.
int picture_width(const Form& form);

/// Bad input throws std::invalid_argument.
using Solver = Answer (*)(const Form&, Job&);
Answer answer_modes(const Form& form, Job& job);
Answer answer_roots(const Form& form, Job& job);

/// The answer, or {error, field, at, choices}.
Json respond(Solver solver, const Form& form, Job& job);

}  // namespace workbench
