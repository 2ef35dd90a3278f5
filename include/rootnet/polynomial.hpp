#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/polynomial/boost_math.hpp>
#include <rootnet/polynomial/bounds.hpp>
#include <rootnet/polynomial/chebyshev_series.hpp>
#include <rootnet/polynomial/operators.hpp>
#include <rootnet/polynomial/polynomial.hpp>
#include <rootnet/polynomial/series.hpp>

#include <rootnet/core/detail/epilogue.hpp>
