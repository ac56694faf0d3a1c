tfreach_library(schema fmt::fmt PkgConfig::utf8proc)
