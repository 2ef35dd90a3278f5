#pragma once

// The suite's own flags. Google Benchmark has taken its flags out by the time these are read.

#include <getopt.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {

inline constexpr std::string_view usage =
    R"(Times and judges root finders. Benchmarks are named family/degree/solver.

  --degree=N   run the families at this degree instead of their own; may be repeated
  --judged=N   hold the first N polynomials of each case against reference roots (200)
  --patient    also run solvers, and the judge, at degrees where they take minutes
  --smoke      a few small polynomials of each family, to see that everything works

  --benchmark_filter=REGEX  --benchmark_list_tests  --benchmark_out=FILE.json
  and Google Benchmark's other flags work as usual.
)";

struct Settings {
  std::set<std::size_t> degrees;
  std::size_t judged_rows = 200;
  bool patient = false;
  bool smoke = false;
};

inline std::size_t parse_count(std::string_view flag, std::string_view text) {
  constexpr std::size_t most = 1'000'000;
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size() || count == 0 || count > most) {
    throw std::invalid_argument(std::string(flag) + " takes a whole number from 1 to " +
                                std::to_string(most) + ", not '" + std::string(text) + "'");
  }
  return count;
}

inline Settings parse_settings(int argc, char** argv) {
  const std::array<option, 6> flags{{{"degree", required_argument, nullptr, 'd'},
                                     {"judged", required_argument, nullptr, 'j'},
                                     {"patient", no_argument, nullptr, 'p'},
                                     {"smoke", no_argument, nullptr, 's'},
                                     {}}};
  Settings settings;
  for (int flag = 0; (flag = getopt_long(argc, argv, "", flags.data(), nullptr)) != -1;) {
    switch (flag) {
      case 'd':
        settings.degrees.insert(parse_count("--degree", optarg));
        break;
      case 'j':
        settings.judged_rows = parse_count("--judged", optarg);
        break;
      case 'p':
        settings.patient = true;
        break;
      case 's':
        settings.smoke = true;
        break;
      default:
        throw std::invalid_argument("see --help");  // getopt has named the flag
    }
  }
  if (optind < argc) throw std::invalid_argument("unexpected argument '" + std::string(argv[optind]) + "'");
  return settings;
}

}  // namespace bench
