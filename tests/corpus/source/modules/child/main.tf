variable "used" { default = null }
variable "unused" { default = null }
variable "passed" { default = null }

resource "terraform_data" "user" { input = var.used }
resource "terraform_data" "alone" {}
resource "terraform_data" "awaited" {}
resource "terraform_data" "checked" {}

module "inner" {
  source = "./inner"
  in     = var.passed
}

output "user" { value = terraform_data.user.id }
output "inner" { value = module.inner.out }
output "constant" { value = 1 }

output "guarded" {
  value      = 1
  depends_on = [terraform_data.awaited]
  precondition {
    condition     = terraform_data.checked.id != ""
    error_message = "No id."
  }
}
