#pragma once

// Internal: numbers with more digits or a wider range than the built-in ones.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/number.hpp>
#include <rootnet/arithmetic/wide.hpp>
