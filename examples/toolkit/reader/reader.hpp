#pragma once

#include <toolkit/rows.hpp>

#include <functional>
#include <istream>
#include <optional>

namespace toolkit {

enum class Order { unstated, ascending, descending };
enum class Decimal { unstated, point, comma };

/// What a user may state about a file. The reader asks for one where the file allows two readings.
struct ReadOptions {
  Order order = Order::unstated;
  Decimal decimal = Decimal::unstated;
  std::string delimiter{};                 ///< One character, or a space and a tab for both.
  std::optional<std::size_t> skip_rows{};  ///< Lines at the top that are not looked at.
  std::string columns{};                   ///< A header such as `id,a1,a0`, or a range such as `2-` or `2-5`.
  std::optional<std::string> comments{};   ///< The characters that start a comment.
  bool mixed_degrees = false;
  bool round = false;  ///< The numbers will be rounded to double, and so must lie in its range.
};

/// Tells `note` what is passed over, and hands `take` the rows in blocks. Bad or ambiguous input throws
/// BadInput with its place in `source`, once the rows above it are taken.
void read_rows(std::istream& input, const std::string& source, const ReadOptions& options,
               const std::function<void(const std::string&)>& note, const std::function<void(Rows)>& take);

}  // namespace toolkit
