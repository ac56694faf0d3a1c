resource "terraform_data" "enabled" {
  lifecycle { enabled = terraform_data.a.input != "" }
}

module "child" {
  source = "./child"
  lifecycle { enabled = terraform_data.b.input != "" }
}
