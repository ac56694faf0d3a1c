tfreach_library(analysis tfreach_workspace PkgConfig::re2 PkgConfig::xxhash)
