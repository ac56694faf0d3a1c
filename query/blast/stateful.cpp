#include "query/blast/stateful.hpp"

#include <algorithm>
#include <iterator>

namespace tfreach::query {
namespace {

// Our own judgement, and no fact of a provider's: it marks an effect and never decides one.
constexpr std::string_view kStatefulTypes[] = {
    // Databases and caches
    "aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster", "aws_neptune_cluster", "aws_redshift_cluster",
    "aws_dynamodb_table", "aws_elasticache_cluster", "aws_elasticache_replication_group", "aws_memorydb_cluster",
    "aws_opensearch_domain", "aws_elasticsearch_domain", "aws_cognito_user_pool", "google_sql_database_instance",
    "google_sql_database", "google_spanner_instance", "google_spanner_database", "google_bigtable_instance",
    "google_bigtable_table", "google_bigquery_dataset", "google_bigquery_table", "google_redis_instance",
    "google_alloydb_cluster", "google_firestore_database", "azurerm_mssql_server", "azurerm_mssql_database",
    "azurerm_postgresql_flexible_server", "azurerm_mysql_flexible_server", "azurerm_cosmosdb_account",
    "azurerm_redis_cache",
    // Volumes and file systems
    "aws_ebs_volume", "aws_efs_file_system", "aws_fsx_lustre_file_system", "aws_fsx_windows_file_system",
    "google_compute_disk", "google_compute_region_disk", "google_filestore_instance", "azurerm_managed_disk",
    "azurerm_storage_share", "kubernetes_persistent_volume", "kubernetes_persistent_volume_v1",
    "kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1",
    // Buckets, registries, streams and logs
    "aws_s3_bucket", "aws_ecr_repository", "aws_backup_vault", "aws_sqs_queue", "aws_kinesis_stream", "aws_msk_cluster",
    "aws_cloudwatch_log_group", "google_storage_bucket", "google_artifact_registry_repository",
    "azurerm_storage_account", "azurerm_storage_container", "azurerm_container_registry",
    // Keys and secrets
    "aws_kms_key", "aws_secretsmanager_secret", "aws_acmpca_certificate_authority", "google_kms_crypto_key",
    "google_secret_manager_secret", "azurerm_key_vault", "azurerm_key_vault_key", "tls_private_key"};

}  // namespace

bool is_stateful(std::string_view type) {
  return std::find(std::begin(kStatefulTypes), std::end(kStatefulTypes), type) != std::end(kStatefulTypes);
}

}  // namespace tfreach::query
