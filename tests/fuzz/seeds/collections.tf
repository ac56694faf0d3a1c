resource "t" "a" { count = 1 }
locals {
  l = concat(t.a[*].id, ["b", ""], flatten([[1], [[2]]]))
  m = merge({ a = t.a[0] }, zipmap(["k"], [null]), { for i, v in local.l : v => i... if v != "" })
}
resource "t" "b" {
  for_each = toset(["a"])
  a        = [element(local.l, 5), slice(local.l, 0, 1), chunklist(local.l, 2), index(local.l, "b"), one([each.key])]
  b        = [lookup(local.m, "a", 1), keys(local.m), values(local.m), transpose({ a = ["b"] }), reverse(local.l)]
  c        = [setproduct(range(1, 4, 2), ["x"]), setunion([1], [2]), matchkeys([1], ["a"], ["a"]), sort(compact(local.l))]
  d        = [try(local.m.a.output[1].a, 1), can(t.a.0.id), coalesce(null, "a"), length(distinct(local.l))]
  dynamic "e" {
    for_each = local.m
    content { f = e.value }
  }
  lifecycle {
    replace_triggered_by = [t.a[0].id]
    ignore_changes       = [b[0]]
  }
}
module "m" {
  source = "./m"
  x      = { b = t.b }
}
output "o" { value = module.m.o.id }
moved {
  from = t.old
  to   = t.b["a"]
}
