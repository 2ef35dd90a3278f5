#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace rootnet::detail {

/// For `sax_parse`. A parsed value takes up to a hundred times the memory of its text, so a text that is
/// not shaped like a model is refused before anything is built from it.
class JsonLimits final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonLimits(std::size_t max_numbers) : max_numbers_(max_numbers) {}

  bool null() override { return add_number(); }
  bool boolean(bool) override { return add_number(); }
  bool number_integer(number_integer_t) override { return add_number(); }
  bool number_unsigned(number_unsigned_t) override { return add_number(); }
  bool number_float(number_float_t, const string_t&) override { return add_number(); }
  bool string(string_t&) override { return add_part(); }
  bool binary(binary_t&) override { return add_part(); }
  bool key(string_t&) override { return add_part(); }
  bool start_object(std::size_t) override { return descend(); }
  bool start_array(std::size_t) override { return descend(); }
  bool end_object() override { return depth_-- > 0; }
  bool end_array() override { return depth_-- > 0; }

  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) override {
    constexpr std::size_t longest_quote = 200;
    throw std::invalid_argument("rootnet: the model is cut short or is not JSON: " +
                                std::string(error.what()).substr(0, longest_quote));
  }

 private:
  static constexpr std::size_t max_depth = 64;  // a model has 7 levels
  /// A model has a list for each unit, and a unit takes over 40 bytes of its file.
  static constexpr std::size_t max_parts = 2'000'000;

  static bool count(std::size_t& counter, std::size_t limit, const char* what) {
    if (++counter <= limit) return true;
    throw std::invalid_argument("rootnet: the model has over " + std::to_string(limit) + ' ' + what);
  }

  bool add_number() { return count(numbers_, max_numbers_, "numbers"); }
  bool add_part() { return count(parts_, max_parts, "lists, objects and strings"); }
  bool descend() { return count(depth_, max_depth, "nested levels") && add_part(); }

  std::size_t max_numbers_, numbers_ = 0, parts_ = 0, depth_ = 0;
};

}  // namespace rootnet::detail
