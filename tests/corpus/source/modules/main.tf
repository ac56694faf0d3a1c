resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
resource "terraform_data" "c" {}
resource "terraform_data" "d" {}
resource "terraform_data" "e" {}
resource "terraform_data" "f" {}

module "plain" {
  source = "./child"
  used   = terraform_data.a.id
  unused = terraform_data.b.id
  passed = terraform_data.c.id
}

module "keyed" {
  source   = "./child"
  for_each = toset([terraform_data.d.input])
}

module "counted" {
  source     = "./child"
  count      = length(terraform_data.e.input)
  depends_on = [terraform_data.f, module.plain.inner]
}

# These two use each other's outputs, which is no cycle.
module "left" {
  source = "./child"
  used   = module.right.inner
}

module "right" {
  source = "./child"
  used   = module.left.inner
}

locals { key = "k" }

resource "terraform_data" "one_output" { input = module.plain.user }
resource "terraform_data" "guarded" { input = module.plain.guarded }
resource "terraform_data" "whole" { input = module.plain }
resource "terraform_data" "bracketed" { input = module.plain["user"] }
resource "terraform_data" "parenthesized" { input = (module.plain).user }
resource "terraform_data" "literal_key" { input = module.keyed["k"].constant }
resource "terraform_data" "one_instance" { input = module.keyed["k"] }
resource "terraform_data" "computed_key" { input = module.keyed[local.key].constant }
resource "terraform_data" "template_key" { input = module.keyed["${"k"}"].constant }
resource "terraform_data" "fraction_key" { input = module.counted[0.0].constant }
resource "terraform_data" "splat" { input = module.counted[*].constant }
resource "terraform_data" "legacy_index" { input = module.counted.0.constant }
resource "terraform_data" "loop" { input = [for one in module.counted : one.constant] }
resource "terraform_data" "after_module" { depends_on = [module.plain] }
resource "terraform_data" "after_instance" { depends_on = [module.keyed["k"]] }
resource "terraform_data" "after_output" { depends_on = [module.plain.user] }

data "terraform_remote_state" "after_output" {
  backend    = "local"
  depends_on = [module.plain.user]
}
