#include "answer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace workbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer::Row, cells, failed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer::Picture, svg, name, caption)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, problem, method, summary, advice, notes, columns, rows, pictures)

namespace {

using toolkit::unprefixed;

/// The field that a message of the toolkit or the library is about, by how it starts.
std::string field_of(std::string_view message) {
  constexpr auto openings =
      std::to_array<std::pair<std::string_view, const char*>>({{"p ", "p"},
                                                               {"p(", "p"},
                                                               {"q ", "q"},
                                                               {"q(", "q"},
                                                               {"w ", "w"},
                                                               {"w(", "w"},
                                                               {"f ", "f"},
                                                               {"searching from", "f"},
                                                               {"the left end", "from"},
                                                               {"the right end", "to"},
                                                               {"the interval", "to"},
                                                               {"periodic ends", "ends"},
                                                               {"the end x", "ends"},
                                                               {"the left", "left"},
                                                               {"the right", "right"},
                                                               {"modes need boundary", "left"},
                                                               {"the Bloch phase", "phase"},
                                                               {"the normalisation", "normalisation"},
                                                               {"y cannot be normalised", "normalisation"},
                                                               {"the tolerance", "tolerance"},
                                                               {"a tolerance", "tolerance"},
                                                               {"coefficients with a tolerance", "tolerance"},
                                                               {"the domain", "to"},
                                                               {"tolerance", "tolerance"},
                                                               {"the trainers find", "first"},
                                                               {"the trainers need", "method"},
                                                               {"the number of units", "units"},
                                                               {"the start of the picture", "view_from"},
                                                               {"the end of the picture", "view_to"}});
  const auto found =
      std::ranges::find_if(openings, [&](const auto& entry) { return message.starts_with(entry.first); });
  return found == openings.end() ? "" : found->second;
}

}  // namespace

bool Job::goes_on() {
  constexpr std::chrono::milliseconds between_looks{20};
  const Clock::time_point now = Clock::now();
  if (now >= next_look_ && !abandoned_) {
    abandoned_ = !is_awaited_();
    next_look_ = now + between_looks;
  }
  return !abandoned_ && now < start_ + time_limit;
}

std::string Job::elapsed() const {
  const double ms = std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  return ms < 1000 ? toolkit::join(std::round(ms * 100) / 100, " ms")
                   : toolkit::join(std::round(ms / 100) / 10, " s");
}

void Answer::draw(const toolkit::Plot& plot, const std::string& caption) {
  try {
    pictures.push_back({toolkit::draw(plot, toolkit::Canvas::svg), plot.title, caption});
  } catch (const std::runtime_error& error) {
    const std::string note = toolkit::join("No picture: ", unprefixed(error.what()));
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

int picture_width(const Form& form) {
  constexpr std::size_t narrowest = 320, widest = 880;
  const std::size_t room = form.has("width") ? form.whole_number("width", "the width", 0, 100'000) : widest;
  return static_cast<int>(std::clamp(room, narrowest, widest));
}

Json respond(Solver solver, const Form& form, Job& job) {
  try {
    return solver(form, job);
  } catch (const FieldError& error) {
    return {{"error", error.what()}, {"field", error.field}, {"choices", error.choices}};
  } catch (const toolkit::BadInput& error) {
    return {{"error", error.cause}, {"field", field_of(error.cause)}, {"at", error.at}};
  } catch (const std::exception& error) {
    return {{"error", unprefixed(error.what())}, {"field", field_of(unprefixed(error.what()))}};
  }
}

}  // namespace workbench
