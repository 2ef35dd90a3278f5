#pragma once

// Integer, rational and decimal coefficients, and roots to any number of digits.

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/exact/batch.hpp>
#include <rootnet/exact/decimal.hpp>
#include <rootnet/exact/exact_number.hpp>
#include <rootnet/exact/exact_polynomial.hpp>
#include <rootnet/exact/exact_series.hpp>
#include <rootnet/exact/real_roots.hpp>
#include <rootnet/exact/solve.hpp>
#include <rootnet/roots.hpp>

#include <rootnet/core/detail/epilogue.hpp>
