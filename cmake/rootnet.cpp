#include <rootnet/src.hpp>
