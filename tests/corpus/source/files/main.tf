resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
resource "terraform_data" "c" {}
resource "terraform_data" "d" {}
resource "terraform_data" "e" {}
resource "terraform_data" "f" {}
resource "terraform_data" "g" {}
resource "terraform_data" "h" {}

locals {
  kept     = terraform_data.a.id
  replaced = terraform_data.b.id
}

resource "terraform_data" "locals" { input = [local.kept, local.replaced] }

resource "terraform_data" "merged" {
  input            = terraform_data.a.id
  triggers_replace = terraform_data.b.id
  provisioner "local-exec" { command = terraform_data.c.id }
  lifecycle { replace_triggered_by = [terraform_data.d] }
}

resource "terraform_data" "depends" { depends_on = [terraform_data.a] }
