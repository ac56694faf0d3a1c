variable "x" {
  type    = object({ a = optional(list(string), ["d"]), b = any })
  default = null
}
resource "t" "inner" { input = var.x }
output "o" { value = t.inner }
