#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/core.hpp>
#include <rootnet/polynomial.hpp>
#include <rootnet/roots/aberth.hpp>
#include <rootnet/roots/batch.hpp>
#include <rootnet/roots/cauchy_seeds.hpp>
#include <rootnet/roots/condition.hpp>
#include <rootnet/roots/detail/compiled.hpp>
#include <rootnet/roots/durand_kerner.hpp>
#include <rootnet/roots/newton_polygon_seeds.hpp>
#include <rootnet/roots/options.hpp>
#include <rootnet/roots/real_batch.hpp>
#include <rootnet/roots/real_roots.hpp>
#include <rootnet/roots/result.hpp>
#include <rootnet/roots/seeder.hpp>
#include <rootnet/roots/series_roots.hpp>
#include <rootnet/roots/solve.hpp>
#include <rootnet/roots/solver.hpp>
#include <rootnet/roots/stability.hpp>
#include <rootnet/roots/starting_points.hpp>
#include <rootnet/roots/strided_rows.hpp>
#include <rootnet/roots/textbook_durand_kerner.hpp>
#include <rootnet/roots/warm_start.hpp>

#include <rootnet/core/detail/epilogue.hpp>
