tfreach_library(schema fmt::fmt PkgConfig::rapidjson PkgConfig::utf8proc Threads::Threads)
tfreach_sql_folder(migrations)
tfreach_sql_folder(views)

# Every file in catalogue/ is built in: "schema/catalogue/all.hpp" lists them.
file(GLOB providers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/catalogue catalogue/*.tsv)
list(TRANSFORM providers REPLACE ".+" "#include \"schema/catalogue/\\0.hpp\"\n" OUTPUT_VARIABLE includes)
list(TRANSFORM providers REPLACE "[-.]" "_")
list(JOIN includes "" includes)
list(JOIN providers ", " providers)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/schema/catalogue/all.hpp CONTENT
     "#pragma once\n#include <array>\n${includes}namespace tfreach::embedded {\ninline constexpr std::array catalogues{${providers}};\n}\n")
