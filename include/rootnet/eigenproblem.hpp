#pragma once

#include <rootnet/eigenproblem/modes.hpp>
#include <rootnet/eigenproblem/solve_modes.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>
