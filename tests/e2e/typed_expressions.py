"""Random expressions that turn on types, and on what Terraform still knows of an unknown value.

They read the objects `a` and `b`. Many are not valid, which is for Terraform to say.
"""
import json
import random
import re
import subprocess

INPUT = ('{ text = "NAME", number = 2, on = true, list = tolist(["p", "NAME"]), set = toset(["p", "q"]), '
         'tuple = ["p", 1], map = tomap({ k = "NAME" }), object = { k = "NAME", n = 1 } }')
CONSTRAINTS = {
    "text": ("string", "A.id"),
    "set": ("set(string)", "[A.id, B.id]"),
    "same": ("set(string)", "[A.output.list[0], B.output.list[0]]"),
    "list": ("list(string)", "A.output.tuple"),
    "anys": ("list(any)", "[1, A.id]"),
    "tried": ("list(string)", "try([A.id], [])"),
    "map": ("map(any)", "{ k = A.id, on = true }"),
    "object": ('object({ k = optional(string, "d"), n = optional(number), l = optional(list(string), []) })',
               "{ k = A.output.text, other = B.id }"),
    "objects": ("set(object({ k = string, n = optional(number, 3) }))", '[{ k = A.id }, { k = "p", n = 10 }]'),
}
# Each capital in angle brackets stands for an expression: Text, Number, Condition, Sequence, Mapping or anything (X).
LEAVES = {
    "T": ['"p"', '""', '"1"', '"arn:"', "A.id", "A.id", "B.id", "A.output.text", "B.output.text", "module.m.text",
          "module.m.object.k", "tostring(null)"],
    "N": ["0", "1", "2", "1.5", "A.output.number", "B.output.number"],
    "C": ["true", "false", "A.output.on", "B.output.on", '(A.id == "x")'],
    "S": ["[]", '["p"]', '["p", "q"]', "[1, 2]", "[A.id, B.id]", "A.output.list", "A.output.set", "A.output.tuple",
          "B.output.list", "B.output.set", "module.m.set", "module.m.same", "module.m.list", "module.m.anys",
          "module.m.tried", "module.m.objects[*].k", "module.m.object.l"],
    "M": ["{}", '{ k = "p" }', "{ k = 1, n = true }", "{ k = A.id }", "A.output.map", "A.output.object", "B.output.map",
          "B.output.object", "module.m.map", "module.m.object"],
}
FORMS = {
    "T": ['"arn:${<T>}"', '"${<T>}-${<T>}"', '"x${<N>}"', "tostring(<X>)", "lower(<T>)", "coalesce(<T>, <T>)",
          "coalesce(<N>, <T>)", 'join("-", <S>)', "<S>[<N>]", "element(<S>, <N>)", 'lookup(<M>, "k", <T>)',
          'lookup(<M>, "z", <X>)', "lookup(<M>, <T>, <T>)", "<M>.k", "one(<S>)", "jsonencode(<X>)",
          'format("id:%s", <T>)'],
    "N": ["length(<S>)", "length(<S>)", "length(<M>)", "length(<T>)", "(<N> + <N>)", "(<N> * <N>)", "tonumber(<N>)",
          "index(<S>, <T>)"],
    "C": ["(<X> == null)", "(<X> != null)", '(<T> != "")', "(<T> == <T>)", "(<X> == <X>)", "(<S> == <S>)",
          "(<M> == <M>)", "(<N> > 0)", "(<N> >= 1)", "(<N> == 0)", "(<N> < 5)", "(<N> > <N>)",
          "(<C> && <C>)", "(<C> || <C>)", "!<C>",
          "can(<X>)", "contains(<S>, <T>)", "contains(<S>, <X>)", 'startswith(<T>, "arn")', "alltrue([<C>, <C>])",
          "anytrue([<C>, <C>])"],
    "S": ["[<X>]", "[<T>, <T>]", "[<X>, <X>]", "tolist(<S>)", "toset(<S>)", "concat(<S>, <S>)", "flatten([<X>, <X>])",
          "keys(<M>)", "values(<M>)", "compact(<S>)", "distinct(<S>)", "sort(<S>)", "reverse(<S>)", "slice(<S>, 0, 1)",
          "setunion(<S>, <S>)", "setintersection(<S>, <S>)", "setsubtract(<S>, <S>)", "setproduct(<S>, <S>)",
          "chunklist(<S>, 1)", "coalescelist(<S>, <S>)", "coalesce(<S>, <S>)", 'split("-", <T>)', "(<X>)[*]",
          "[for v in <S> : v]", '[for v in <S> : "x"]', "[for k, v in <S> : k]", "[for k, v in <M> : k]",
          "[for v in <S> : v if v != null]", '[for v in <S> : 1 if v != ""]'],
    "M": ["{ k = <X> }", "{ k = <X>, n = <X> }", "{ (<T>) = <X> }", "tomap(<M>)", "merge(<M>, <M>)", "merge(<M>, null)",
          'zipmap(["k", "n"], <S>)', "zipmap(<S>, <S>)", "{ for k, v in <M> : k => v }", "{ for v in <S> : v => 1 }",
          "coalesce(<M>, <M>)"],
}
SAME_KIND = ["(<C> ? <=> : <=>)", "(<C> ? <=> : <=>)", "(<C> ? <=> : null)", "(<C> ? <=> : <X>)", "try(<=>, <=>)"]


def expression(chance, kind, depth):
    kind = chance.choice("TTNCSSM") if kind == "X" else kind
    if depth == 0 or chance.random() < 0.1:
        return chance.choice(LEAVES[kind])
    form = chance.choice(SAME_KIND if chance.random() < 0.2 else FORMS[kind]).replace("<=>", f"<{kind}>")
    return re.sub("<([A-Z])>", lambda part: expression(chance, part[1], chance.choice([depth - 1] * 2 + [0])), form)


def expressions(seed, count):
    chance = random.Random(seed)
    drawn = (expression(chance, chance.choice("CCCNNX"), chance.randint(2, 4)) for _ in range(count))
    return [spelled(one) for one in dict.fromkeys(drawn) if re.search(r"\b[AB]\.|module", one)]


def spelled(text):
    return re.sub(r"\b([AB])\.", lambda name: f"terraform_data.{name[1].lower()}.", text)


def apply_readers(program, folder, candidates):
    """Applies a `terraform_data.rN` for each valid expression, to be replaced when its value changes or is unknown."""
    def run(*words, text=None, may_fail=False):
        done = subprocess.run([program, *words], cwd=folder, input=text, capture_output=True, text=True)
        assert may_fail or done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    def write_readers(values):
        (folder / "readers.tf").write_text("".join(
            f'resource "terraform_data" "r{n}" {{ triggers_replace = {value} }}\n' for n, value in enumerate(values)))

    (folder / "m").mkdir(parents=True)
    (folder / "m/main.tf").write_text("".join(
        f'variable "{name}" {{ type = {constraint} }}\noutput "{name}" {{ value = var.{name} }}\n'
        for name, (constraint, _) in CONSTRAINTS.items()))
    (folder / "main.tf").write_text(
        "".join(f'resource "terraform_data" "{name}" {{ input = {INPUT.replace("NAME", name)} }}\n' for name in "ab")
        + 'module "m" {\nsource = "./m"\n'
        + "".join(f"{name} = {spelled(value)}\n" for name, (_, value) in CONSTRAINTS.items()) + "}\n")
    run("init")
    run("apply", "-auto-approve")
    # Fixed ids make each run like the last.
    state = json.loads((folder / "terraform.tfstate").read_text())
    for resource in state["resources"]:
        resource["instances"][0]["attributes"]["id"] = f"id-{resource['name']}"
    (folder / "terraform.tfstate").write_text(json.dumps(state))
    checks = "".join(f"can({one}),\n" for one in candidates)
    (folder / "readers.tf").write_text(f"locals {{\nvalid = [\n{checks}]\n}}\n")
    verdicts = json.loads(json.loads(run("console", text="jsonencode(local.valid)")))
    valid = [one for one, verdict in zip(candidates, verdicts, strict=True) if verdict]
    write_readers(valid)
    # Validation, to which every attribute is unknown, rejects a few more.
    faults = json.loads(run("validate", "-json", may_fail=True))["diagnostics"]
    lines = {fault["range"]["start"]["line"] for fault in faults}
    valid = [one for line, one in enumerate(valid, 1) if line not in lines]
    write_readers(valid)
    run("apply", "-auto-approve")
    return {f"terraform_data.r{number}": one for number, one in enumerate(valid)}
