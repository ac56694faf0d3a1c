locals { replaced = terraform_data.c.id }

resource "terraform_data" "merged" {
  input = terraform_data.e.id
  provisioner "local-exec" { command = terraform_data.f.id }
  lifecycle { replace_triggered_by = [terraform_data.g] }
}

resource "terraform_data" "depends" { depends_on = [] }
