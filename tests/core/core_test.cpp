#include <rootnet/core.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

TEST_CASE("Random gives SplitMix64's first outputs") {
  rootnet::Random random(0);
  CHECK(random() == 0xe220a8397b1dcdaf);
  CHECK(random() == 0x6e789e6aa1b965f4);
}

TEST_CASE("normal draws have mean 0 and variance 1") {
  rootnet::Random random(1);
  constexpr int draws = 100'000;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < draws; ++i) {
    const double x = random.normal();
    sum += x;
    squares += x * x;
  }
  CHECK(std::abs(sum / draws) < 0.02);
  CHECK(std::abs(squares / draws - 1) < 0.02);
}

TEST_CASE("parallel_for runs each task once") {
  for (const std::size_t threads : {0U, 1U, 3U}) {
    std::vector<int> runs(1000);
    rootnet::detail::parallel_for(runs.size(), threads, [&](std::size_t task, std::size_t) { ++runs[task]; });
    CHECK(std::ranges::count(runs, 1) == 1000);
  }
}

TEST_CASE("parallel_for passes on exceptions and refuses absurd thread counts") {
  const auto fail = [](std::size_t task, std::size_t) {
    if (task == 7) throw std::runtime_error("task 7");
  };
  CHECK_THROWS_WITH(rootnet::detail::parallel_for(100, 3, fail), "task 7");
  CHECK_THROWS_AS(rootnet::detail::parallel_for(1, 100'000, fail), std::invalid_argument);
}
