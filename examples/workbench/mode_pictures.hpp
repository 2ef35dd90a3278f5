#pragma once

#include "answer.hpp"

#include <toolkit/modes.hpp>

#include <array>
#include <optional>

namespace workbench {

/// Draws the modes that converged. The ends of `view` that are not set are chosen so that single waves show.
void draw_modes(const toolkit::FoundModes& found, const std::array<std::optional<double>, 2>& view, int width,
                Answer& answer);

}  // namespace workbench
