#pragma once

#include "numbers.hpp"

#include <rootnet/core/progress.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace toolkit {

/// What is left unset takes the library's default.
struct TrainOptions {
  std::vector<std::size_t> hidden_units{};
  std::optional<std::size_t> iterations{};
  std::uint64_t seed = 1;
  rootnet::ProgressCallback progress{};
};

/// Trains seeds on rows of one degree and saves them. Returns a few lines on what they gain.
std::string train_and_save(const std::vector<Complex>& rows, std::size_t degree, const TrainOptions& options,
                           const std::filesystem::path& path);

}  // namespace toolkit
