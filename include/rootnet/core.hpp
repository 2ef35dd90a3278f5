#pragma once

#include <rootnet/core/detail/prologue.hpp>

#include <rootnet/core/parallel.hpp>
#include <rootnet/core/progress.hpp>
#include <rootnet/core/random.hpp>
#include <rootnet/core/small_vector.hpp>
#include <rootnet/core/status.hpp>

#include <rootnet/core/detail/epilogue.hpp>
