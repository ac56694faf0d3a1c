terraform {
  required_providers {
    secure = { source = "hashicorp/tls", configuration_aliases = [secure.east] }
  }
}

resource "tls_private_key" "east" {
  provider  = secure.east
  algorithm = "RSA"
}

resource "tls_private_key" "implied" { algorithm = "RSA" }
