#pragma once

#include <rootnet/io/detail/json_fields.hpp>
#include <rootnet/io/detail/json_limits.hpp>
#include <rootnet/io/detail/model_formats.hpp>
#include <rootnet/io/detail/whole_file.hpp>

#include <nlohmann/json.hpp>

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rootnet {

/// The newest version. Every earlier one is read too, and a model is written in the earliest that holds it.
inline constexpr std::size_t model_format_version = 2;

/// Room for some three million parameters.
inline constexpr std::size_t max_model_bytes = std::size_t{64} << 20;

/// Network, ScaledNetwork or NeuralSeeds.
template <class Model>
concept SavableModel = requires { detail::Format<Model>::kind; };

namespace detail {

inline void check_model_size(std::string_view text) {
  if (text.size() <= max_model_bytes) return;
  throw std::invalid_argument("rootnet: the model is larger than the limit of " +
                              std::to_string(max_model_bytes) + " bytes");
}

}  // namespace detail

/// The text of a model's file. Every number reads back to the same bits.
template <SavableModel Model>
std::string model_to_json(const Model& model) {
  detail::Json members = detail::Format<Model>::write(model);
  const std::size_t version =
      members.contains("degree") && !members.contains("network") ? 2 : 1;  // seeds by formula
  const detail::Json document{{"format", "rootnet"},
                              {"version", version},
                              {"kind", detail::Format<Model>::kind},
                              {"model", std::move(members)}};
  std::string text = document.dump() + '\n';
  detail::check_model_size(text);
  return text;
}

/// Throws std::invalid_argument, naming the place, unless the text is a whole model of this kind.
template <SavableModel Model>
Model model_from_json(std::string_view text) {
  detail::check_model_size(text);
  detail::JsonLimits limits(max_model_bytes / std::string_view("0.0,").size());
  nlohmann::json::sax_parse(text, &limits);
  const nlohmann::json parsed = nlohmann::json::parse(text);
  const detail::Field document(parsed);
  if (document["format"].text() != "rootnet") document["format"].refuse("\"rootnet\"");
  if (const std::size_t version = document["version"].count();
      version == 0 || version > model_format_version) {
    document["version"].refuse(version == 0 ? "at least 1"
                                            : "at most " + std::to_string(model_format_version) +
                                                  "; a newer rootnet wrote it");
  }
  const std::string kind(detail::Format<Model>::kind);
  if (document["kind"].text() != kind) document["kind"].refuse('"' + kind + '"');
  return detail::Format<Model>::read(document["model"]);
}

/// Throws std::system_error if the file cannot be written. After any failure the old file is still whole.
template <SavableModel Model>
void save_model(const Model& model, const std::filesystem::path& path) {
  detail::replace_file(path, model_to_json(model));
}

/// As in `load_model<NeuralSeeds>("seeds.json")`. Throws std::invalid_argument, naming the file.
template <SavableModel Model>
Model load_model(const std::filesystem::path& path) {
  try {
    return model_from_json<Model>(detail::read_file(path, max_model_bytes));
  } catch (const std::invalid_argument& error) {
    constexpr std::string_view prefix = "rootnet: ";
    throw std::invalid_argument("rootnet: cannot load \"" + path.string() +
                                "\": " + (error.what() + prefix.size()));
  }
}

}  // namespace rootnet
