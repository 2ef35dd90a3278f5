#pragma once

#include <nlohmann/json.hpp>

namespace workbench {

/// Each takes a form's fields as strings, and returns {summary, columns, rows, notes, plots: [{svg,
/// caption}]}. Bad input throws std::invalid_argument.
nlohmann::json answer_modes(const nlohmann::json& form);
nlohmann::json answer_roots(const nlohmann::json& form);

}  // namespace workbench
