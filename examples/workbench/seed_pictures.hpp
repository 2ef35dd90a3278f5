#pragma once

#include "answer.hpp"

#include <toolkit/numbers.hpp>

#include <span>

namespace workbench {

/// Draws the roots with the paths that lead to them from each kind of seed, or alone if there are none.
void draw_paths(std::span<const toolkit::Complex> coefficients, std::span<const toolkit::Complex> roots,
                Answer& answer);

void draw_roots(std::span<const toolkit::Complex> roots, Answer& answer);

}  // namespace workbench
