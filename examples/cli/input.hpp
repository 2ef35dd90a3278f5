#pragma once

// Where `solve` and `train` get their polynomials.

#include "commands.hpp"

#include <toolkit/row_reader.hpp>
#include <toolkit/text.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace cli {

inline void add_read_options(CLI::App& command, toolkit::ReadOptions& options) {
  using toolkit::Decimal;
  using toolkit::Order;
  CLI::Option* ascending = command.add_flag_callback(
      "-a,--ascending", [&] { options.order = Order::ascending; }, "The constant term comes first");
  command
      .add_flag_callback(
          "-d,--descending", [&] { options.order = Order::descending; },
          "The highest power comes first, as in numpy.roots and MATLAB")
      ->excludes(ascending);
  command.add_option("--columns", options.columns,
                     "Names the columns in place of a header, as in id,a2,a1,a0");
  add_choice(command, "--decimal", options.decimal, {{"point", Decimal::point}, {"comma", Decimal::comma}},
             "The decimal mark, if the file leaves it in doubt");
}

class Input {
 public:
  /// `words` are coefficients, or one path. With none, or `-`, the input is standard input.
  Input(const std::vector<std::string>& words, const toolkit::ReadOptions& options)
      : reader_(reader_for(words, options)) {
    for (const std::string& note : reader_.notes()) std::cerr << "rootnet: note: " << note << '\n';
  }

  toolkit::Rows next(std::size_t coefficients) { return reader_.next(coefficients); }

  /// Unknown for a pipe.
  std::optional<double> share_read() const {
    if (size_ == 0) return std::nullopt;
    return static_cast<double>(reader_.bytes_read()) / static_cast<double>(size_);
  }

 private:
  toolkit::RowReader reader_for(const std::vector<std::string>& words, const toolkit::ReadOptions& options) {
    if (words.empty() && isatty(STDIN_FILENO) != 0) toolkit::reject("give coefficients, a file or a pipe");
    if (words.empty() || words == std::vector<std::string>{"-"}) return {std::cin, "standard input", options};
    if (words.size() == 1 && is_path(words[0])) {
      open(words[0]);
      return {file_, words[0], options};
    }
    for (const std::string& word : words) typed_ << word << ' ';
    return {typed_, "the command line", options};
  }

  /// A word that no file has for its name is still a path, unless it could be numbers.
  static bool is_path(const std::string& word) {
    std::error_code too_long;
    return std::filesystem::exists(word, too_long) ||
           word.find_first_not_of("0123456789+-.,;eEdDij*()[] \t\n") != std::string::npos;
  }

  void open(const std::string& path) {
    file_.open(path, std::ios::binary);
    if (!file_) toolkit::reject("cannot open ", toolkit::excerpt(path), ": ", std::strerror(errno));
    if (std::filesystem::is_directory(path)) toolkit::reject(toolkit::excerpt(path), " is a folder");
    if (std::filesystem::is_regular_file(path)) size_ = std::filesystem::file_size(path);
  }

  std::ifstream file_;
  std::stringstream typed_;
  std::uintmax_t size_ = 0;
  toolkit::RowReader reader_;
};

}  // namespace cli
