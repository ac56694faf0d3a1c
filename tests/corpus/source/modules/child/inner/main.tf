variable "in" {}
resource "terraform_data" "deep" { input = var.in }
resource "terraform_data" "hidden" {}
output "out" { value = terraform_data.deep.id }
