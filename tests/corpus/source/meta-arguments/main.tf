resource "terraform_data" "a" {}
resource "terraform_data" "b" {}
resource "terraform_data" "c" {}
resource "terraform_data" "d" {}
resource "terraform_data" "e" {}
resource "terraform_data" "f" {}
resource "terraform_data" "g" {}
resource "terraform_data" "h" {}
resource "terraform_data" "i" {}
resource "terraform_data" "j" {}
resource "terraform_data" "k" {}
resource "terraform_data" "l" {}
resource "terraform_data" "m" {}
resource "terraform_data" "n" {}

variable "checked" {
  default = "x"
  validation {
    condition     = var.checked != terraform_data.a.id
    error_message = "Not ${terraform_data.b.id}."
  }
}

resource "terraform_data" "validated" {
  input = var.checked
}

resource "terraform_data" "lifecycle" {
  lifecycle {
    replace_triggered_by = [terraform_data.c.id]
    ignore_changes       = [input]
    precondition {
      condition     = terraform_data.d.id != ""
      error_message = "See ${terraform_data.e.id}."
    }
    postcondition {
      condition     = self.id != terraform_data.f.id
      error_message = "Alike."
    }
  }
}

resource "terraform_data" "provisioned" {
  connection {
    host = terraform_data.g.id
  }
  provisioner "remote-exec" {
    inline     = [terraform_data.h.id, self.id]
    on_failure = continue
    connection {
      host = terraform_data.i.id
    }
  }
}

resource "terraform_data" "destroyed" {
  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.id}"
  }
}

resource "terraform_data" "connection_alone" {
  connection {
    host = terraform_data.j.id
  }
}

resource "terraform_data" "imported" {}

import {
  to = terraform_data.imported
  id = terraform_data.k.input
}

resource "terraform_data" "imported_each" {
  for_each = toset(["x"])
}

import {
  for_each = toset([terraform_data.l.input])
  to       = terraform_data.imported_each[each.key]
  id       = "x"
}

check "scoped" {
  data "terraform_remote_state" "scoped" {
    backend = "local"
    config  = { path = terraform_data.m.id }
  }
  assert {
    condition     = data.terraform_remote_state.scoped.backend != terraform_data.n.id
    error_message = "No."
  }
}

removed {
  from = terraform_data.gone
  lifecycle {
    destroy = false
  }
}

moved {
  from = terraform_data.old
  to   = terraform_data.a
}
