#pragma once

// The part of <rootnet/src.hpp> with the real roots and the C interface.

#include <rootnet/c/detail/definitions.hpp>
#include <rootnet/roots/detail/real/compiled.hpp>
