#pragma once

#include <toolkit/text.hpp>

#include <CLI/CLI.hpp>

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

enum ExitCode { success, not_converged, bad_input };

/// Each adds a subcommand, which sets `code` when it runs.
void add_solve(CLI::App& app, ExitCode& code);
void add_train(CLI::App& app);
void add_modes(CLI::App& app, ExitCode& code);

/// An option that takes one of a few words.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& flags, Value& value,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  std::vector<std::string> words;
  std::string default_word;
  for (const auto& [word, meaning] : choices) {
    words.push_back(word);
    if (meaning == value) default_word = word;
  }
  const auto choose = [&value, choices](const std::string& word) { value = choices.at(word); };
  return command.add_option_function<std::string>(flags, choose, help)
      ->check(CLI::IsMember(words))
      ->default_str(default_word);
}

/// For `transform`. Left alone, CLI11 would read 010 as octal, and 0x10 as hexadecimal.
inline CLI::Validator whole_number(std::uint64_t low, std::uint64_t high) {
  const auto to_decimal = [=](std::string& text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < low || value > high) {
      return toolkit::join(toolkit::excerpt(text), " is not a whole number from ", low, " to ", high);
    }
    text = std::to_string(value);
    return std::string();
  };
  return {to_decimal, ""};
}

/// Writes to standard output. A full disk is an error, never a short file.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error(std::string("rootnet: cannot write the output: ") + std::strerror(errno));
  }
}

}  // namespace cli
