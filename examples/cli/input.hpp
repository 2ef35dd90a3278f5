#pragma once

// Where `solve` and `train` get their polynomials.

#include "commands.hpp"

#include <toolkit/reader/reader.hpp>
#include <toolkit/text.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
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
                     "Which hold coefficients: names as in id,a2,a1,a0, or a range such as 2- or 2-5");
  add_choice(command, "--delimiter", options.delimiter,
             {{"comma", ","},
              {",", ","},
              {"semicolon", ";"},
              {";", ";"},
              {"bar", "|"},
              {"|", "|"},
              {"tab", "\t"},
              {"space", " \t"}},
             "What parts the cells; space stands for any run of spaces and tabs");
  command.add_option("--skip-rows", options.skip_rows, "How many lines at the top are not looked at")
      ->transform(whole_number(0, 1'000'000'000));
  command
      .add_option_function<std::string>(
          "--comments", [&](const std::string& marks) { options.comments = marks; },
          "The characters that start a comment, or '' for none")
      ->default_str("#%");
  add_choice(command, "--decimal", options.decimal, {{"point", Decimal::point}, {"comma", Decimal::comma}},
             "The decimal mark, if the file leaves it in doubt");
}

class Input {
 public:
  /// `words` are coefficients, or one path. With none, or `-`, the input is standard input.
  explicit Input(const std::vector<std::string>& words) {
    if (words.empty() && isatty(STDIN_FILENO) != 0) toolkit::reject("give coefficients, a file or a pipe");
    if (words.empty() || words == std::vector<std::string>{"-"}) return;
    if (words.size() == 1 && is_path(words[0])) {
      open(words[0]);
    } else {
      for (const std::string& word : words) {
        // Among several arguments each is one coefficient, so that an unset shell variable loses none.
        if (toolkit::trim(word).empty()) toolkit::reject("an argument is empty; write 0 for a missing term");
        const bool has_spaces = words.size() > 1 && toolkit::split(word, " \t").size() > 1;
        typed_ << (has_spaces ? '"' + word + '"' : word) << ' ';
      }
      stream_ = &typed_;
      name_ = "the command line";
    }
  }

  void read(const toolkit::ReadOptions& options, const std::function<void(toolkit::Rows)>& take) {
    const auto note = [](const std::string& text) { std::cerr << "rootnet: note: " << text << '\n'; };
    toolkit::read_rows(*stream_, name_, options, note, take);
  }

  /// Unknown for a pipe.
  std::optional<double> share_read() {
    if (size_ == 0) return std::nullopt;
    return file_ ? static_cast<double>(file_.tellg()) / static_cast<double>(size_) : 1;
  }

 private:
  /// A word that no file has for its name is still a path, unless it could be numbers.
  static bool is_path(const std::string& word) {
    std::error_code too_long;
    return std::filesystem::exists(word, too_long) ||
           word.find_first_not_of("0123456789+-.,;eEdDij*/()[] \t\n") != std::string::npos;
  }

  void open(const std::string& path) {
    file_.open(path, std::ios::binary);
    if (!file_) toolkit::reject("cannot open ", toolkit::excerpt(path), ": ", std::strerror(errno));
    if (std::filesystem::is_directory(path)) toolkit::reject(toolkit::excerpt(path), " is a folder");
    if (std::filesystem::is_regular_file(path)) size_ = std::filesystem::file_size(path);
    stream_ = &file_;
    name_ = path;
  }

  std::ifstream file_;
  std::stringstream typed_;
  std::uintmax_t size_ = 0;
  std::istream* stream_ = &std::cin;
  std::string name_ = "standard input";
};

}  // namespace cli
