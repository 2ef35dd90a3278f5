#pragma once

// The one place that states the version: the build reads it from here.
#define ROOTNET_VERSION_MAJOR 0
#define ROOTNET_VERSION_MINOR 2
#define ROOTNET_VERSION_PATCH 0

/// For comparisons: 1.2.3 is 10203.
#define ROOTNET_VERSION (ROOTNET_VERSION_MAJOR * 10000 + ROOTNET_VERSION_MINOR * 100 + ROOTNET_VERSION_PATCH)
