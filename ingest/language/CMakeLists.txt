tfreach_library(language tfreach_schema PkgConfig::mpfr PkgConfig::re2 PkgConfig::xxhash)
