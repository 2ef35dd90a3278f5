#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/eigenproblem/boundary.hpp>
#include <rootnet/eigenproblem/collocation_solution.hpp>
#include <rootnet/eigenproblem/modes.hpp>
#include <rootnet/eigenproblem/ode_eigenproblem.hpp>
#include <rootnet/eigenproblem/solve_collocation.hpp>
#include <rootnet/eigenproblem/solve_modes.hpp>
#include <rootnet/eigenproblem/sturm_liouville.hpp>

#include <rootnet/core/detail/epilogue.hpp>
