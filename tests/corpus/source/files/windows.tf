resource "terraform_data" "windows" {
  input = <<X
${terraform_data.a.id}
X
}
