#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rootnet::detail {

using Json = nlohmann::ordered_json;

/// A value in a document that knows its place, so that an error can name it.
class Field {
 public:
  explicit Field(const nlohmann::json& value, std::string place = "")
      : value_(&value), place_(std::move(place)) {}

  [[noreturn]] void refuse(const std::string& requirement) const {
    constexpr std::size_t longest_quote = 60;
    const std::string shown = value_->is_array()    ? "a list of " + std::to_string(value_->size())
                              : value_->is_object() ? "an object"
                                                    : value_->dump(-1, ' ', true).substr(0, longest_quote);
    throw std::invalid_argument("rootnet: " + (place_.empty() ? "the document" : place_) + " is " + shown +
                                ", but must be " + requirement);
  }

  Field operator[](const std::string& key) const {
    if (!value_->is_object()) refuse("an object");
    if (!value_->contains(key)) throw std::invalid_argument("rootnet: " + place_ + '/' + key + " is missing");
    return Field(value_->at(key), place_ + '/' + key);
  }

  [[nodiscard]] bool has(const std::string& key) const { return value_->contains(key); }

  [[nodiscard]] std::size_t length() const {
    if (!value_->is_array() || value_->empty()) refuse("a list that is not empty");
    return value_->size();
  }

  [[nodiscard]] Field item(std::size_t i) const {
    return Field(value_->at(i), place_ + '/' + std::to_string(i));
  }

  [[nodiscard]] double number() const {
    if (!value_->is_number()) refuse("a number");
    return value_->get<double>();
  }

  [[nodiscard]] std::size_t count() const {
    const double value = number();
    if (value < 0 || value > 0x1p53 || value != std::floor(value))
      refuse("a whole number that is not negative");
    return static_cast<std::size_t>(value);
  }

  [[nodiscard]] bool flag() const {
    if (!value_->is_boolean()) refuse("true or false");
    return value_->get<bool>();
  }

  [[nodiscard]] std::string text() const {
    if (!value_->is_string()) refuse("a string");
    return value_->get<std::string>();
  }

  [[nodiscard]] std::vector<double> numbers(std::size_t expected) const {
    if (!value_->is_array() || value_->size() != expected)
      refuse("a list of " + std::to_string(expected) + " numbers");
    std::vector<double> values;
    for (const nlohmann::json& value : *value_) {
      values.push_back(value.is_number() ? value.get<double>() : item(values.size()).number());
    }
    return values;
  }

 private:
  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace rootnet::detail
