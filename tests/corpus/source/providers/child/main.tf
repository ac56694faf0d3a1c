terraform {
  required_providers {
    tls = { source = "hashicorp/tls" }
  }
}

resource "tls_private_key" "key" { algorithm = "RSA" }
module "inner" { source = "./inner" }
