#pragma once

#include <rootnet/polynomial/arithmetic.hpp>
#include <rootnet/polynomial/bounds.hpp>
#include <rootnet/polynomial/number.hpp>
#include <rootnet/polynomial/polynomial.hpp>
