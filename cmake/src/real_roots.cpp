#include <rootnet/src/real_roots.hpp>
