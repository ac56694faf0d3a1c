"""Random calls of Terraform's functions, from their signatures. Most are valid; the rest are wrong in one place."""
import base64
import gzip
import json
import random

FILES = {
    "main.tf": "", "a.txt": "one\r\ntwo\n", "empty.txt": "", "binary.bin": b"\xff\x00\xfe", ".hidden.txt": "e\u0301",
    "conf/a.yaml": "a: 1\n", "conf/b.yml": "b: [x]\n", "conf/deep/c.yaml": "c: ~\n", "conf/deep/é [1].json": "{}",
    "plain.tpl": "Hello, ${a}!\n", "whole.tpl": "${b}", "broken.tpl": "${a",
    "untaken.tpl": "%{ if false }${z}%{ endif }",
    "loop.tpl": "%{ for k, v in b ~}\n  ${k}=${jsonencode(v)} $${x} \\n\n%{~ endfor }",
    "branch.tpl": '%{ if a == "x" }yes%{ else }${upper(a)}%{ endif }', "reads.tpl": '${file("a.txt")}${a}',
}
TEMPLATES = [text for name, text in FILES.items() if name.endswith(".tpl")] + ["", "plain", "${a}${b}"]

PIECES = [*"abcxyzABZ019 -_./,:'\"\\<&%$\n\t", "ab", "foo", "\r\n", "é", "e\u0301", "ß", "İ", "ǆ", "ſ", "Σ", "ς", "ა",
          "日本", "🇩🇪", "👩‍👩‍👧", "😀", "한", "\u00a0", "\u2028", "\u0085", "\x01", "\x08", "\x7f", "{", "#"]
WORDS = ["a", "b", "c", "foo", "", "1", "0", "true", "1.5", "10"]
NUMBERS = ["0", "1", "2", "3", "5", "8", "10", "16", "-1", "-2", "-7", "0.5", "1.5", "-2.5", "0.1", "255", "1e3",
           "1e21", "1234567.891", "0.00001234", "9007199254740993", "18446744073709551616", "(1 / 3)"]
PATTERNS = ["a", "a*", "", ".", "[a-z]+", r"\d+", r"(\w)(\w)?", "(a)|(b)", r"(?P<n>\w+)", r"(?<n>.)(?<m>x)?",
            "(?P<n>a)(b)", "^", "$", r"\b", "(?i)É", r"\pL+", r"\s*", "(?m)^.", "(?s).+?", "[[:upper:]]", "(", "[a",
            "a**", r"\1", "(?=a)", r"\Q.\E", "a{2,1}", r"\z", "(?:a|b)c?", "(?P<n>a)|(?P<n>b)", "[^/]*$", r"\e"]
REPLACEMENTS = ["", "-", "$1", "${1}x", "$1x", "$0$0", "$$", "$", "$n", "${n}", "${", "$2$9", "$01", "\\1"]
YAML_SCALARS = ["1", "-1", "+1", "010", "0x1F", "0o17", "1_000", "1.50", ".5", "1.", "1e3", ".inf", "-.INF", ".nan",
                "yes", "No", "on", "y", "n", "~", "null", "NULL", "tRue", "foo", "a b", "'1'", '"a\\tb"', "'it''s'",
                "2001-02-03", "2001-2-3", "2001-02-30", "2001-02-03T04:05:06.7+01:00", "2001-02-03 4:05:06", "12:30",
                "10.0.0.0/16", "1.2.3", "!!str 1", "!!int 3", "!!float 1", "!!bool no", "!!bool x", "!!null x",
                "!!binary aGk=", "!Ref x", "! x", "é", "a#b", "a # b", "http://a/b?c", "*none", "[]", "{}",
                "[1, a, {b: c}]", "{a: 1, a: 2}", "{a:1}", "[a:b]", "@a", '"\\/"', "|\n      x\n      y",
                "|-\n      12", ">\n      x\n\n      y", "|-\n      yes", "|-", "", "😀", "[a?b]", "-"]
JSON_TEXTS = ["", " 1 ", "01", "-0", "1.0", "1e2", "1E+2", "1.", ".5", "[1,]", "[1]]", "{} x", "1 2", "nul", "null",
              '"\\u00e9"', '"\\ud83d\\ude00"', '"\\x"', '"a\tb"', '{"a":1,"a":2}', '{"a":1,"a":"x"}', "{a:1}",
              "[1,[2,{}]]", "\ufeff1", "truex", "12345678901234567890123", "0.1", '"\\u0000"', '{"a":null}']
CHARSETS = ["UTF-8", "utf-16", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "latin1", "ISO-8859-15", "ISO-8859-2",
            "windows-1252", "windows-1251", "US-ASCII", "KOI8-R", "IBM437", "Shift_JIS", "GBK", "nonsense"]
PATHS = ["", ".", "..", "/", "//", "a", "a/", "a//b", "/a/b/", "a/../..", "./a/./b.txt", "/..", "~a", "a/~"]
FILE_NAMES = [*FILES, "./conf/../a.txt", "conf", "conf/", "missing", "conf/missing/a"]
GLOBS = ["*", "*.txt", "**", "**/*", "**/*.yaml", "*/*.{yaml,yml}", "conf/**", "?.txt", "[a-e]*", "[^a]*", "a.txt",
         "none/*", "conf", "{a,conf/{a,b}}.*", "**/deep/*", "../*.txt", "**.yaml", "*\\[1\\]*", "deep/é*", "",
         "./*.yaml", "[!a]*", "a.txt/**"]
UUID = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
NAMESPACES = ["dns", "url", "oid", "x500", "DNS", UUID, UUID.upper(), f"{{{UUID}}}", f"urn:uuid:{UUID}",
              UUID.replace("-", ""), UUID[1:], UUID.replace("6", "g")]
TYPES = ["string", "number", "bool", "any", "list(string)", "list(any)", "set(number)", "map(any)", "map(string)",
         "tuple([string, number])", "object({a = string})", "object({a = optional(number, 1)})"]


def quoted(text):
    escaped = "".join(f"\\u{ord(c):04x}" if c < " " or c in '"\\\x7f\x85\u2028' else c for c in text)
    return '"' + escaped.replace("${", "\\u0024{").replace("%{", "\\u0025{") + '"'


def in_base64(data):
    return base64.b64encode(data).decode()


class Calls:
    """A method `for_NAME` gives the arguments of a function whose signature says too little."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, make, most=4, least=0):
        return [make() for _ in range(self.random.randint(least, most))]

    def one_of(self, texts):
        return quoted(self.pick(texts))

    def text(self, most=6):
        return "".join(self.some(lambda: self.pick(PIECES), most))

    def damaged(self, text, probability=0.15):
        if not text or not self.chance(probability):
            return text
        at = self.random.randrange(len(text))
        return text[:at] + self.pick(["", "", "0", "9", " ", "x", ":", "\n", '"', "="]) + text[at + self.pick([0, 1]):]

    def small(self, least=-2, most=6):
        return str(self.random.randint(least, most))

    def random_type(self, depth=2):
        if depth == 0 or self.chance(0.55):
            return self.pick(["string", "string", "number", "bool"])
        return [self.pick(["list", "list", "set", "map"]), self.random_type(depth - 1)]

    def value(self, kind="dynamic", depth=2):
        if self.chance(0.03):
            return self.pick(["null", "tostring(null)"])
        if kind == "dynamic":
            kind = self.random_type(depth)
        if kind == "string":
            return quoted(self.pick(WORDS) if self.chance(0.4) else self.text())
        if kind in ("number", "bool"):
            return self.pick(NUMBERS if kind == "number" else ["true", "false"])
        shape, element = kind
        mixed = element == "dynamic" and self.chance(0.2) or self.chance(0.05)
        element = "dynamic" if mixed else self.random_type(max(depth - 1, 0)) if element == "dynamic" else element
        items = self.some(lambda: self.value(element, max(depth - 1, 0)))
        if shape == "map":
            literal = "{" + ", ".join(f"{key} = {item}" for key,
                                      item in zip(self.random.sample("abcde", 4), items)) + "}"
        else:
            literal = f"[{', '.join(items)}]"
        return f"to{shape}({literal})" if not mixed and self.chance(0.5) else literal

    def sequence(self, element="dynamic"):
        return self.value([self.pick(["list", "list", "list", "set"]), element])

    def by_signature(self, signature):
        parameters = list(signature.get("parameters", []))
        if "variadic_parameter" in signature:
            parameters += [signature["variadic_parameter"]] * self.random.randint(0, 3)
        return [self.value(parameter["type"]) for parameter in parameters]

    def call(self, name, signature):
        special = getattr(self, f"for_{name}", self.for_file if name.startswith("file") else None)
        arguments = special() if special else self.by_signature(signature)
        if name not in ("convert", "templatestring") and self.chance(0.1):
            at = self.random.randint(0, len(arguments))
            arguments[at:at + 1] = self.pick([[], [self.value()], [self.value()]])
        return f"{name}({', '.join(arguments)})"

    # Collections

    def for_flatten(self):
        return [self.sequence()]

    for_reverse = for_one = for_tolist = for_toset = for_flatten

    def for_keys(self):
        return [self.value(["map", "dynamic"])]

    for_values = for_tomap = for_keys

    def for_concat(self):
        element = self.pick(["dynamic", self.random_type(1)])
        return self.some(lambda: self.sequence(element), 3, 1)

    for_coalescelist = for_setproduct = for_setunion = for_setintersection = for_concat

    def for_contains(self):
        element = self.random_type(1)
        return [self.sequence(element), self.value(element)]

    for_index = for_contains

    def for_element(self):
        return [self.sequence(), self.small()]

    for_chunklist = for_element

    def for_slice(self):
        return [self.sequence(), self.small(-1, 2), self.small(0, 3)]

    def for_lookup(self):
        return [self.value(["map", "dynamic"]), self.one_of("abcde"), *self.some(self.value, 1)]

    def for_merge(self):
        return self.some(lambda: self.value(["map", "dynamic"]), 3)

    def for_sum(self):
        return [self.sequence("number")]

    def for_convert(self):
        return [self.value(), self.pick(TYPES)]

    # Numbers and text

    def for_parseint(self):
        return [self.one_of(["0", "-10", "+7", "ff", "FF", "zZ", "1_0", "", "0x1", " 1", "9" * 30]),
                self.pick(["2", "10", "16", "36", "37", "62", "1", "63"])]

    def for_range(self):
        return self.some(lambda: self.pick([self.small(-5, 9), self.small(-5, 9), "0.5", "0.1", "2000"]), 3, 1)

    def for_substr(self):
        return [quoted(self.text(8)), self.small(-9, 9), self.small()]

    def for_indent(self):
        return [self.small(-1), quoted(self.text() + "\n" + self.text())]

    def for_trimprefix(self):
        piece = self.text(2)
        return [quoted(self.pick([piece, ""]) + self.text() + self.pick([piece, ""])), quoted(piece)]

    for_trimsuffix = for_trim = for_startswith = for_endswith = for_strcontains = for_trimprefix

    def for_split(self):
        return self.for_trimprefix()[::-1]

    def for_regex(self):
        return [self.one_of(PATTERNS), quoted(self.text(9))]

    for_regexall = for_regex

    def for_replace(self):
        old = f"/{self.pick(PATTERNS)}/" if self.chance(0.7) else self.text(1)
        return [quoted(self.text(9)), quoted(old), self.one_of(REPLACEMENTS)]

    def verb(self, letter):
        flags = "".join(self.some(lambda: self.pick("0#-+ "), 2))
        size = self.pick(["", "", "3", "12"]) + self.pick(["", "", "", ".0", ".2", ".5", "."])
        return f"%{flags}{size}{self.pick([''] * 15 + ['[1]', '[2]'])}{letter}"

    def for_format(self, make=None):
        letters = self.some(lambda: self.pick("vvtbddoxXeEfgGssq"), 2, 1)
        kinds = [{"v": "dynamic", "t": "bool", "s": "string", "q": "string"}.get(letter, "number")
                 for letter in letters]
        pattern = self.pick(["", "a-", "%%", "é"]).join(["", *map(self.verb, letters), ""])
        return [quoted(self.damaged(pattern, 0.05)), *map(make or self.value, kinds)]

    def for_formatlist(self):
        return self.for_format(lambda kind: self.sequence(kind) if self.chance(0.5) else self.value(kind))

    # Encodings

    def for_base64decode(self):
        data = self.text().encode() if self.chance(0.9) else self.random.randbytes(4)
        return [quoted(self.damaged(in_base64(data), 0.4))]

    def for_base64gunzip(self):
        members = self.some(lambda: gzip.compress(self.text().encode(), mtime=0), 2)
        return [quoted(self.damaged(in_base64(b"".join(members))))]

    def for_textencodebase64(self):
        return [quoted(self.text(3)), self.one_of(CHARSETS)]

    def for_textdecodebase64(self):
        data = self.text(3).encode(self.pick(["utf-8", "utf-16", "utf-16-be", "latin1"]), "replace")
        return [quoted(in_base64(data)), self.one_of(CHARSETS)]

    def for_urldecode(self):
        pieces = ["a", "+", "%20", "%C3%a9", "é", "/", "%2f", "%", "%4", "%zz"]
        return [quoted("".join(self.some(lambda: self.pick(pieces))))]

    def for_jsondecode(self):
        if self.chance(0.5):
            return [self.one_of(JSON_TEXTS)]
        document = {self.pick(WORDS): self.some(lambda: self.pick([None, True, 1.5, self.text(), {}]))
                    for _ in range(2)}
        return [quoted(self.damaged(json.dumps(document, ensure_ascii=self.chance(0.5)), 0.3))]

    def for_yamldecode(self):
        def scalar():
            return self.pick(YAML_SCALARS)

        return [quoted(self.damaged(self.pick([
            scalar(), f"a: {scalar()}\n", f"- {scalar()}\n- b:\n    c: {scalar()}\n", f"{scalar()}: 1\n",
            f"---\n{scalar()}\n...\n",
            f"a: &x\n  p: {scalar()}\n  q: 2\nb:\n  q: 1\n  <<: *x\n  p: 3\n", "a: &x {p: 1}\nb: {<<: [*x, {p: 2}]}",
            "# only\n",
            f"a: &x {scalar()}\nb: *x\n", "a: &x [*x]", "a: 1\n---\nb: 2\n", "a:\n\tb: 1", "\ufeffa: 1\r\nb: 2\r\n"])))]

    def for_yamlencode(self):
        long = quoted(" ".join(self.text(9) if self.chance(0.1) else "word" for _ in range(30)))
        return [self.pick([self.value(depth=3), self.value(), f"{{({quoted(self.text())}) = [{long}]}}",
                           f"{{{long} = 1}}"])]

    def for_csvdecode(self):
        fields = ["a", "b", "", " c", "é", '"x,y"', '"x""y"', '"x\r\ny"', "1", "x\ry"]
        width, end = self.random.randint(1, 3), self.pick(["\n", "\r\n", "\n\n"])
        rows = self.some(lambda: ",".join(self.random.sample(fields, width)))
        return [quoted(self.damaged(end.join(rows) + self.pick(["", end, "\r"]), 0.3))]

    def for_uuidv5(self):
        return [self.one_of(NAMESPACES), quoted(self.text())]

    # Times and networks

    def time(self):
        date = self.pick(["2024-02-29", "2023-02-29", "1999-12-31", "0000-01-01", "9999-12-31", "1969-07-04",
                          "2026-10-11"])
        clock = self.pick(["00:00:00", "12:00:00", "23:59:59", "09:05:07.25", "13:04:05.999999999999", "1:02:03",
                           "01:02:03,5"])
        zone = self.pick(["Z", "Z", "+00:00", "-08:00", "+05:30", "-00:30", "+24:00"])
        return quoted(self.damaged(f"{date}T{clock}{zone}", 0.1))

    def for_formatdate(self):
        verbs = ("YYYY YY M MM MMM MMMM D DD EEE EEEE h hh H HH AA aa m mm s ss Z ZZZ ZZZZ ZZZZZ "
                 "'at' '' 'it''s' 'a'' ZZ T ' é").split()
        return [quoted(self.pick(["", " ", "-"]).join(self.some(lambda: self.pick(verbs)))), self.time()]

    def for_timeadd(self):
        terms = ["1h", "90m", "1.5h", ".5s", "1.s", "750ms", "3us", "3µs", "1ns", "0", "8760h", "1d", "2562047h",
                 "0.001h", "h"]
        return [self.time(), quoted(self.pick(["", "", "-", "+"]) + "".join(self.some(lambda: self.pick(terms), 2, 1)))]

    def for_timecmp(self):
        return [self.time(), self.time()]

    def network(self):
        return quoted(self.damaged(self.pick([
            "10.0.0.0/16", "10.1.2.3/8", "192.168.1.0/24", "0.0.0.0/0", "0.0.0.0/8", "255.255.255.0/24",
            "010.001.0.0/016",
            "172.16.0.1/32", "10.0.0.0/33", "10.0.0.0", "10.1.2.3", "fd00::/56", "2001:DB8:0:0:1::/64", "::/0", "::/96",
            "::1/128",
            "2001:db8::1", "ffff::/16", "::ffff:10.0.0.0/104", "1:0:0:2:0:0:0:0/112", "64:ff9b::1.2.3.4/120"])))

    def for_cidrnetmask(self):
        return [self.network()]

    def for_cidrcontains(self):
        return [self.network(), self.network()]

    def for_cidrhost(self):
        return [self.network(), self.pick([*NUMBERS, "256", "-256", "-257", "65537"])]

    def for_cidrsubnet(self):
        return [self.network(), self.pick(["0", "1", "4", "8", "8", "16", "33", "70"]), self.pick(NUMBERS)]

    def for_cidrsubnets(self):
        return [self.network(), *self.some(lambda: self.pick(["1", "2", "2", "3", "4", "8", "0", "33"]))]

    # Files

    def for_basename(self):
        return [self.one_of(PATHS)]

    for_dirname = for_abspath = for_pathexpand = for_basename

    def for_file(self):
        return [self.one_of(FILE_NAMES)]

    def for_fileset(self):
        return [self.pick(["path.module", "path.cwd", '"conf"', '"conf/deep/"', '"missing"', '""']), self.one_of(GLOBS)]

    def template_variables(self):
        return self.pick([f"{{a = {self.value('string')}, b = {self.value()}}}"] * 6
                         + ["{}", '{a = 1, "b c" = 2}', "[]"])

    def for_templatefile(self):
        return [self.one_of([name for name in FILES if name.endswith((".tpl", ".bin", "a.txt"))]),
                self.template_variables()]

    def for_templatestring(self):
        return [f"local.template_{self.random.randrange(len(TEMPLATES))}", self.template_variables()]
