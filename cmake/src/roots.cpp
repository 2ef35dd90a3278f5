#include <rootnet/src/roots.hpp>
