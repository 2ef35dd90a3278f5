#pragma once

// Everything but <rootnet/io.hpp>, which needs nlohmann-json.

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/core.hpp>
#include <rootnet/eigenproblem.hpp>
#include <rootnet/exact.hpp>
#include <rootnet/network.hpp>
#include <rootnet/neural.hpp>
#include <rootnet/optimize.hpp>
#include <rootnet/polynomial.hpp>
#include <rootnet/roots.hpp>
#include <rootnet/version.hpp>

#include <boost/math/tools/polynomial.hpp>  // for to_boost

#include <rootnet/core/detail/epilogue.hpp>
