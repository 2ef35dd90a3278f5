#pragma once

// Internal: a pack of lanes, and the choice of instruction set at run time.

#include <rootnet/simd/complex.hpp>
#include <rootnet/simd/dispatch.hpp>
#include <rootnet/simd/elementary.hpp>
#include <rootnet/simd/exponent.hpp>
#include <rootnet/simd/floating_point_modes.hpp>
#include <rootnet/simd/isa.hpp>
#include <rootnet/simd/layout.hpp>
#include <rootnet/simd/pack.hpp>
