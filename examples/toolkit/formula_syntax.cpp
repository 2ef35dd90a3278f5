#include "formula_syntax.hpp"

#include "decimals.hpp"
#include "text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace toolkit {
namespace {

constexpr auto typographic = std::to_array<std::pair<std::string_view, std::string_view>>({{"λ", "lambda"},
                                                                                           {"π", "pi"},
                                                                                           {"∞", "inf"},
                                                                                           {"y′", "y'"},
                                                                                           {"y’", "y'"},
                                                                                           {"−", "-"},
                                                                                           {"–", "-"},
                                                                                           {"×", "*"},
                                                                                           {"·", "*"},
                                                                                           {"⋅", "*"},
                                                                                           {"÷", "/"},
                                                                                           {"**", "^"},
                                                                                           {"²", "^2"},
                                                                                           {"³", "^3"},
                                                                                           {"≤", "<="},
                                                                                           {"≥", ">="},
                                                                                           {"≠", "!="},
                                                                                           {"\u00A0", " "}});

struct Token {
  std::string_view typed, meaning;

  bool is_number() const { return decimal_length(meaning) > 0; }
  bool is_name() const { return std::isalpha(static_cast<unsigned char>(meaning[0])) != 0; }
  bool is_any(std::initializer_list<std::string_view> options) const {
    return std::ranges::count(options, meaning) > 0;
  }
};

Token first_token(std::string_view text) {
  for (const auto& [symbol, plain] : typographic) {
    if (text.starts_with(symbol)) return {text.substr(0, symbol.size()), plain};
  }
  for (const std::string_view pair : {"y'", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (text.starts_with(pair)) return {text.substr(0, 2), pair};
  }
  const bool is_name = Token{text, text}.is_name();
  const auto continues = [&](unsigned char c) {
    return is_name ? std::isalnum(c) != 0 || c == '_' : continues_a_character(static_cast<char>(c));
  };
  const std::size_t number = decimal_length(text);
  const std::string_view typed =
      number > 0 ? text.substr(0, number)
                 : std::string_view(text.begin(), std::find_if_not(text.begin() + 1, text.end(), continues));
  return {typed, typed == "dy" ? "y'" : typed};
}

std::string listed(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

class Translator {
 public:
  Translator(std::string_view formula, const Vocabulary& vocabulary)
      : formula_(formula), vocabulary_(vocabulary) {}

  Translation run() && {
    for (std::string_view rest = formula_; !rest.empty(); rest.remove_prefix(token_.typed.size())) {
      token_ = first_token(rest);
      if (token_.is_any({" ", "\t", "\n", "\r"})) continue;
      if (is_function(last_) && token_.meaning != "(") refuse_bare_function();
      token_.is_number() || token_.is_name() || token_.meaning == "(" ? add_operand() : add_operator();
      last_ = token_;
    }
    if (is_function(last_)) refuse_bare_function();
    if (!after_value_) refuse(last_, "a value must follow ", excerpt(last_.typed));
    if (groups_.size() > 1) refuse(groups_.back().opening, "this ( is never closed");
    return std::move(out_);
  }

 private:
  /// The whole formula, or a pair of parentheses in it.
  struct Group {
    Token opening{};
    bool is_call = false;
    std::string_view comparison{};  ///< The last one, while its right side is being read,
    std::size_t right_side = 0;     ///< and where that starts in the translation.
  };

  std::size_t place(const Token& token) const {
    return static_cast<std::size_t>(token.typed.data() - formula_.data());
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Token& token, const Parts&... parts) const {
    throw SyntaxError{join(parts...), place(token)};
  }

  [[noreturn]] void refuse_bare_function() const {
    refuse(last_, "a function needs parentheses: write ", last_.meaning, "(x), or ", last_.meaning, "(x)^2");
  }

  bool is_function(const Token& token) const {
    return std::ranges::count(vocabulary_.functions, token.meaning) > 0;
  }

  void emit(std::string_view text) {
    out_.text += text;
    out_.origins.resize(out_.text.size(), place(token_));
  }

  void add_operand() {
    if (token_.is_name() && !is_function(token_) &&
        std::ranges::count(vocabulary_.values, token_.meaning) == 0) {
      refuse(token_, excerpt(token_.typed), " is unknown; the names allowed are ", listed(vocabulary_.values),
             ", and the functions ", listed(vocabulary_.functions));
    }
    if (after_value_) {
      if (last_.is_number() && token_.is_number())
        refuse(token_, "an operator is missing between two numbers");
      const std::string_view both(last_.typed.begin(), token_.typed.end());
      refuse(last_, printable(std::string(both)), ": write ", last_.typed, '*', token_.typed);
    }
    if (token_.meaning == "(") groups_.push_back({token_, is_function(last_)});
    after_value_ = token_.meaning != "(" && !is_function(token_);
    emit(token_.meaning == "y'" ? "dy" : token_.meaning);
  }

  void add_operator() {
    const bool compares = token_.is_any({"<", "<=", ">", ">=", "==", "!="});
    const bool ends_comparison = token_.is_any({"&&", "||", "?", ":", ","});
    if (!compares && !ends_comparison && !token_.is_any({"+", "-", "*", "/", "^", "^2", "^3", ")"}))
      refuse(token_, advice());
    if (!after_value_ && !token_.is_any({"+", "-"}))
      refuse(token_, "a value must come before ", excerpt(token_.typed));
    if (token_.meaning == "," && !groups_.back().is_call)
      refuse(token_, "a comma makes it several values; write decimals with a point");
    if (token_.meaning == ")" && groups_.size() == 1) refuse(token_, "this ) closes nothing");
    if (token_.meaning == ")") groups_.pop_back();
    if (ends_comparison) groups_.back().comparison = {};
    compares ? add_comparison(groups_.back()) : emit(token_.meaning);
    after_value_ = token_.is_any({")", "^2", "^3"});
  }

  /// muparser would compare the 0 or 1 of the first comparison with the third value.
  void add_comparison(Group& group) {
    constexpr std::size_t longest_translation = 5000;  // muparser's own limit
    if (!group.comparison.empty()) {
      if (group.comparison[0] != token_.meaning[0] || token_.is_any({"==", "!="})) {
        refuse(token_, "only comparisons that run one way form a chain; join these with &&");
      }
      emit("&&" + out_.text.substr(group.right_side));
      if (out_.text.size() > longest_translation) refuse(token_, "the chains of comparisons are too long");
    }
    emit(token_.meaning);
    group.comparison = token_.meaning;
    group.right_side = out_.text.size();
  }

  std::string advice() const {
    if (token_.meaning == "=") return "a formula has no =; to compare, write ==";
    if (token_.meaning == "|") return "write abs(x) for |x|, and || for or";
    if (token_.meaning == "&") return "write && for and";
    if (token_.meaning == "√") return "write sqrt(x)";
    if (token_.is_any({"[", "]", "{", "}"})) return "write round parentheses";
    return excerpt(token_.typed) +
           " has no meaning here; the operators are + - * / ^ < <= > >= == != && || ? :";
  }

  std::string_view formula_;
  const Vocabulary& vocabulary_;
  Token token_{}, last_{formula_.substr(0, 0), ""};
  bool after_value_ = false;
  std::vector<Group> groups_{1};
  Translation out_;
};

}  // namespace

std::string plain_formula(std::string_view text) {
  std::string plain(text);
  for (const auto& [symbol, ascii] : typographic) plain = replaced(plain, symbol, ascii);
  return plain;
}

Translation translate(std::string_view formula, const Vocabulary& vocabulary) {
  return Translator(formula, vocabulary).run();
}

}  // namespace toolkit
