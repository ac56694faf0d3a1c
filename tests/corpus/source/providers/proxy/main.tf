provider "tls" {}

resource "tls_private_key" "key" { algorithm = "RSA" }
