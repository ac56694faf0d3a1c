# Each reader has sources of its own, so one missed or invented reference changes reachability.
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
resource "terraform_data" "o" {}
resource "terraform_data" "p" {}
resource "terraform_data" "q" {}
resource "terraform_data" "r" {}
resource "terraform_data" "s" {}
resource "terraform_data" "t" {}
resource "terraform_data" "u" {}
resource "terraform_data" "v" {}
resource "terraform_data" "w" {}
resource "terraform_data" "a-b" {}

resource "terraform_data" "many" {
  count = 2
}

variable "l" {
  default = [{ x = 1 }]
}

resource "terraform_data" "nested_template" {
  input = "${"in}${terraform_data.a.id}"} $${terraform_data.b.id} %%{ if terraform_data.b.id } \"${~terraform_data.c.id~}"
}

resource "terraform_data" "directives" {
  input = "%{if terraform_data.d.id != ""}x%{else}${terraform_data.e.id}%{endif}%{for terraform_data in [{ f = terraform_data.g.id }]}${terraform_data.f}%{endfor}"
}

resource "terraform_data" "heredoc" {
  input = <<-X
    # ${terraform_data.h.id} "quoted \${terraform_data.i.id}
    X more
    terraform_data.j.id $${terraform_data.j.id}
    ${<<Y
      ${terraform_data.k.id}
    Y
  }
  X
}

resource "terraform_data" "shadowing" {
  input = [
    [for var in var.l : var.x],
    [for terraform_data in [{ l = terraform_data.m.id }] : terraform_data.l if terraform_data.l != terraform_data.l],
    { for local, module in { k = { n = 1 } } : local => module.n... },
    terraform_data.n.id,
  ]
}

resource "terraform_data" "keys" {
  input = {
    terraform_data           = 1
    (terraform_data.o.id)    : 2
    "${terraform_data.p.id}" = 3, "terraform_data.q.id" = 4
  }
}

resource "terraform_data" "steps" {
  input = [
    terraform_data.many.0.id,
    terraform_data /* a comment */ .r
    .id,
    (terraform_data.s).id,
    var.l[length(terraform_data.t.id)].x,
    var.l[*].x[length(terraform_data.u.id)],
    terraform_data.a-b.id,
    # terraform_data.b.id
    // terraform_data.b.id
  ]
}

resource "terraform_data" "arms" {
  input = true ? provider::terraform::encode_expr(1) : try("x", resource.terraform_data.v.id, [terraform_data.w.id]...)
}

resource terraform_data one_line { input = terraform_data.many.*.id }

terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
