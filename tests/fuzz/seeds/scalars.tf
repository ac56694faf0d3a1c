resource "t" "a" {
  a = [format("%5.2f %-3s %[1]d %q", 1, "x", "y"), formatlist("%s", ["a"]), substr("héllo", -3, 2), indent(2, "a\nb")]
  b = [replace("abc", "/(b)/", "$1"), regexall("(?P<x>a)", "aa"), join(",", split("", "ab")), trim("a", "a")]
  c = [cidrsubnet("10.0.0.0/16", 8, 2), cidrhost("10.0.0.0/24", -1), ceil(1 / 3), 7 % 2, -1e3 * 2, sum([1]), max(1, 2)]
  d = [jsonencode({ a = 1 }), base64decode("YQ=="), tonumber("1"), tostring(true), 1 < 2 && !false ? "a" : null]
  e = <<-T
    %{for x in [1, 2]~} ${x} $${y} %{if x == 1}a%{else}\u00e9%{endif} %{endfor}
  T
  lifecycle {
    postcondition {
      condition     = self.id != ""
      error_message = "no ${self.id}"
    }
  }
}
