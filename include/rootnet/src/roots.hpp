#pragma once

// The part of <rootnet/src.hpp> with the complex roots of floats and of exact numbers.

#if defined(ROOTNET_DECL)
#error "include <rootnet/src.hpp> before any other header of rootnet"
#endif

#include <rootnet/src/detail/begin_definitions.hpp>

#include <rootnet/core/detail/threads.hpp>
#include <rootnet/exact.hpp>
#include <rootnet/exact/detail/decimals.hpp>
#include <rootnet/exact/detail/numbers.hpp>
#include <rootnet/exact/detail/polynomials.hpp>
#include <rootnet/exact/detail/real_roots.hpp>
#include <rootnet/exact/detail/series.hpp>
#include <rootnet/exact/detail/solving.hpp>
#include <rootnet/exact/detail/text_rows.hpp>
#include <rootnet/roots.hpp>
#include <rootnet/roots/detail/entry.hpp>
#include <rootnet/roots/detail/exact_fallback_definition.hpp>
