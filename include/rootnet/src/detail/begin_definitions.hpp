// From here on, each header that is included for the first time defines its explicit instantiations.

#if !defined(ROOTNET_SEPARATE_COMPILATION)
#error "<rootnet/src.hpp> needs ROOTNET_SEPARATE_COMPILATION, defined in every file of the program"
#endif

#include <rootnet/core/detail/config.hpp>

#undef ROOTNET_TEMPLATE
#define ROOTNET_TEMPLATE template
