#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace rootnet::detail {

/// Writes beside the file and then renames, so that a reader or a failure never meets half a file.
inline void replace_file(const std::filesystem::path& path, std::string_view text) {
  namespace fs = std::filesystem;
  constexpr int max_links = 40;  // as in Linux
  fs::path draft;
  try {
    // A link keeps pointing at the new file, even if there was no old one.
    fs::path target = fs::weakly_canonical(path);
    for (int links = 0; fs::is_symlink(target); ++links) {
      if (links == max_links)
        throw std::system_error(std::make_error_code(std::errc::too_many_symbolic_link_levels));
      target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target));
    }
    const fs::file_status old = fs::status(target);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
      throw std::system_error(
          std::make_error_code(fs::is_directory(old) ? std::errc::is_a_directory : std::errc::not_supported));
    }
    draft = target.parent_path() / (".rootnet-" + std::to_string(std::random_device{}()) + ".tmp");
    std::ofstream out(draft, std::ios::binary);
    if (out && fs::exists(old)) fs::permissions(draft, old.permissions());
    out << text;
    out.close();
    if (!out) throw std::system_error(errno, std::generic_category());
    fs::rename(draft, target);
  } catch (const std::system_error& error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw std::system_error(error.code(), "rootnet: cannot write \"" + path.string() + '"');
  }
}

/// Stops reading once it has more than `limit` bytes, so that an endless pipe ends too.
inline std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  constexpr std::size_t chunk = 1 << 16;
  std::ifstream in(path, std::ios::binary);
  std::string text;
  while (in && text.size() <= limit) {
    const std::size_t size = text.size();
    text.resize(size + chunk);
    in.read(text.data() + size, chunk);
    text.resize(size + static_cast<std::size_t>(in.gcount()));
  }
  if (!in && !in.eof()) throw std::invalid_argument("rootnet: " + std::generic_category().message(errno));
  return text;
}

}  // namespace rootnet::detail
