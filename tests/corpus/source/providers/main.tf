terraform {
  required_providers {
    chance = { source = "hashicorp/random" }
    tls    = { source = "hashicorp/tls" }
  }
}

resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
resource "terraform_data" "c" {}
resource "terraform_data" "d" {}
resource "terraform_data" "e" {}
resource "terraform_data" "f" {}
resource "terraform_data" "g" {}
resource "terraform_data" "h" {}

provider "tls" {
  proxy { username = terraform_data.a.id }
}

provider "tls" {
  alias = "other"
  dynamic "proxy" {
    for_each = [terraform_data.b.id]
    content { username = proxy.value }
  }
}

resource "random_id" "renamed" {
  provider    = chance
  byte_length = 1
}

resource "tls_private_key" "default" { algorithm = "RSA" }

resource "tls_private_key" "aliased" {
  provider  = tls.other
  algorithm = "RSA"
}

resource "tls_cert_request" "dynamic" {
  private_key_pem = "x"
  dynamic "subject" {
    iterator = terraform_data
    for_each = [terraform_data.c.id]
    content { common_name = terraform_data.value }
  }
}

resource "tls_cert_request" "overridden" {
  private_key_pem = "x"
  dynamic "subject" {
    for_each = [terraform_data.d]
    content { common_name = subject.value.id }
  }
}

ephemeral "random_password" "short" {
  provider = chance
  length   = length(terraform_data.f.id)
}

resource "terraform_data" "through_ephemeral" {
  provisioner "local-exec" { command = ephemeral.random_password.short.result }
}

module "inherits" { source = "./child" }

module "passed" {
  source    = "./child"
  providers = { tls = tls.other }
}

module "own" {
  source = "./legacy"
  user   = terraform_data.g.id
}

module "passed_another" {
  source    = "./child"
  providers = { random = chance }
}

module "empty_block" { source = "./proxy" }

module "empty_block_passed" {
  source    = "./proxy"
  providers = { tls = tls.other }
}

module "aliases" {
  source    = "./aliases"
  providers = { secure.east = tls, secure = tls.other }
}
