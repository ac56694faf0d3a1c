variable "user" {}

provider "tls" {
  proxy { username = var.user }
}

module "inner" { source = "../child/inner" }
