resource "tls_cert_request" "overridden" {
  subject { common_name = terraform_data.e.id }
}
