#pragma once

// The bodies of all that the module declares with ROOTNET_DECL.

#include <rootnet/exact/detail/decimals.hpp>
#include <rootnet/exact/detail/numbers.hpp>
#include <rootnet/exact/detail/polynomials.hpp>
#include <rootnet/exact/detail/real_roots.hpp>
#include <rootnet/exact/detail/solving.hpp>
#include <rootnet/exact/detail/text_rows.hpp>
