#pragma once

// Internal: numbers with more digits or a wider range than the built-in ones.

#include <rootnet/arithmetic/double_word.hpp>
#include <rootnet/arithmetic/dyadic.hpp>
#include <rootnet/arithmetic/expansion.hpp>
#include <rootnet/arithmetic/fft.hpp>
#include <rootnet/arithmetic/modular.hpp>
#include <rootnet/arithmetic/number.hpp>
#include <rootnet/arithmetic/scaled.hpp>
#include <rootnet/arithmetic/triple_word.hpp>
#include <rootnet/arithmetic/two_word_complex.hpp>
#include <rootnet/arithmetic/wide.hpp>
