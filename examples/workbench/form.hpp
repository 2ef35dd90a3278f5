#pragma once

#include <toolkit/text.hpp>

#include <nlohmann/json.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace workbench {

using Json = nlohmann::json;

/// Bad input that the page shows beside one of its fields.
struct FieldError : std::invalid_argument {
  std::string field;
  Json choices = Json::array();  ///< Of {label, name, value}: each sets a field, and so settles the doubt.

  FieldError(std::string name, const std::string& message)
      : std::invalid_argument(message), field(std::move(name)) {}
};

/// A form's fields, all of them text. The page leaves out those that do not apply.
class Form {
 public:
  /// Throws nlohmann::json::exception unless the body is an object of strings.
  explicit Form(const std::string& body)
      : fields_(Json::parse(body).get<std::map<std::string, std::string>>()) {}

  bool has(const std::string& name) const { return !(*this)[name].empty(); }

  std::string operator[](const std::string& name) const {
    const auto field = fields_.find(name);
    return field == fields_.end() || toolkit::trim(field->second).empty() ? "" : field->second;
  }

  /// `subject` is what messages call the field.
  std::size_t whole_number(const std::string& name, std::string_view subject, std::size_t low,
                           std::size_t high) const {
    const std::string text(toolkit::trim((*this)[name]));
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc{} && end == text.data() + text.size() && low <= value && value <= high)
      return value;
    throw FieldError(name, toolkit::join(subject, " is ", toolkit::excerpt(text),
                                         "; here it must be a whole number from ", low, " to ", high));
  }

  template <class Value>
  Value choice(const std::string& name, const std::map<std::string, Value>& choices) const {
    const auto chosen = choices.find((*this)[name]);
    if (chosen == choices.end()) throw FieldError(name, "choose an entry of this menu");
    return chosen->second;
  }

 private:
  std::map<std::string, std::string> fields_;
};

}  // namespace workbench
