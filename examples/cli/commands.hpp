#pragma once

#include <CLI/CLI.hpp>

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

/// Writes to standard output. A full disk is an error, never a short file.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error(std::string("rootnet: cannot write the output: ") + std::strerror(errno));
  }
}

}  // namespace cli
