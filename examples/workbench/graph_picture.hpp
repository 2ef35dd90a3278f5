#pragma once

#include "answer.hpp"

#include <toolkit/solving.hpp>

#include <vector>

namespace workbench {

/// Draws the polynomial or the series, with its real roots marked.
void draw_graph(const std::vector<double>& coefficients, const std::vector<double>& roots,
                const toolkit::SolveOptions& options, int width, Answer& answer);

}  // namespace workbench
