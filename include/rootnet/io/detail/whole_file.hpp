#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace rootnet::detail {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

#if defined(_WIN32)
inline File create_file(const std::filesystem::path& path) { return File(_wfopen(path.c_str(), L"wb")); }
inline bool sync_file(const File& file) { return _commit(_fileno(file.get())) == 0; }
inline void sync_folder(const std::filesystem::path&) {}
#else
inline File create_file(const std::filesystem::path& path) { return File(std::fopen(path.c_str(), "wb")); }
inline bool sync_file(const File& file) { return fsync(fileno(file.get())) == 0; }

/// Makes a rename last. Where that cannot be done, the folder still holds one whole file or the other.
inline void sync_folder(const std::filesystem::path& path) {
  if (const File folder{std::fopen(path.c_str(), "r")}) sync_file(folder);
}
#endif

/// Writes beside the file, syncs, and then renames, so that neither a reader nor a power cut meets half a
/// file.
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
    File out = create_file(draft);
    if (out && fs::exists(old)) fs::permissions(draft, old.permissions());
    if (!out || std::fwrite(text.data(), 1, text.size(), out.get()) != text.size() ||
        std::fflush(out.get()) != 0 || !sync_file(out) || std::fclose(out.release()) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
    fs::rename(draft, target);
    sync_folder(target.parent_path());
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
