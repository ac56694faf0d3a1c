tfreach_library(schema fmt::fmt PkgConfig::utf8proc)
tfreach_sql_folder(migrations)
tfreach_sql_folder(views)
