#pragma once

// How functions are compiled.

/// Marks a function that <rootnet/src.hpp> compiles once if ROOTNET_SEPARATE_COMPILATION is defined. Without
/// that macro, the header that declares it includes its definition.
#if defined(ROOTNET_SEPARATE_COMPILATION)
#define ROOTNET_DECL
#else
#define ROOTNET_DECL inline
#endif

/// Begins an explicit instantiation: a declaration, which <rootnet/src.hpp> turns into a definition.
#define ROOTNET_TEMPLATE extern template

/// Eigen's allocator depends on flags such as -mavx. With this in the name of each compiled entry point, a
/// program whose flags differ from the library's fails to link, where it would otherwise crash.
#define ROOTNET_EIGEN_ABI EIGEN_CAT(eigen_aligned_to_, EIGEN_DEFAULT_ALIGN_BYTES)
