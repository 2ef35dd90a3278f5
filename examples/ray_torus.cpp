// The nearest hit of a ray on a torus, in float as a renderer has it.

#include <rootnet/roots.hpp>

#include <array>
#include <iostream>
#include <optional>

using Vector = std::array<float, 3>;

/// The torus lies around the z axis. Its points obey (|p|^2 + ring^2 - tube^2)^2 = 4 ring^2 (x^2 + y^2).
std::optional<float> nearest_hit(const Vector& origin, const Vector& direction, float ring, float tube) {
  const auto square = [&](std::size_t axis) {
    const auto along = rootnet::Polynomial<float>::from_ascending({origin[axis], direction[axis]});
    return along * along;
  };
  const auto sum = square(0) + square(1) + square(2) + (ring * ring - tube * tube);
  return first_root(sum * sum - 4 * ring * ring * (square(0) + square(1)), 0);
}

int main() try {
  const auto shoot = [](float height) {
    const auto hit = nearest_hit({-5, 0, height}, {1, 0, 0}, 2, 0.5);
    std::cout << "at height " << height << ": ";
    (hit ? std::cout << "a hit after " << *hit : std::cout << "a miss") << '\n';
    return hit;
  };
  // Through the middle, along the very top, and just above it.
  return shoot(0) == 2.5F && shoot(0.5F) == 3.0F && !shoot(0.501F) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
