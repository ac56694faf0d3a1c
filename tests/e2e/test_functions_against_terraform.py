"""The function table gives the values, types and failures that `terraform console` does.

For a longer run set TFREACH_CALLS, the number for each function, and TFREACH_SEED.
"""
import base64
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from function_calls import FILES, TEMPLATES, Calls, quoted

CALLS = int(os.environ.get("TFREACH_CALLS", "25"))
SEED = int(os.environ.get("TFREACH_SEED", "1"))
SYNTAX = {"can", "try", "convert"}  # the evaluator's own, since their arguments are no values
NO_VALUE = {"bcrypt", "plantimestamp", "timestamp", "uuid", "base64gzip"}
# Terraform's console is no plan, and knows of marks that the evaluator does not keep.
NOT_COMPARED = NO_VALUE | {"sensitive", "issensitive"}


def output_of(command, folder, text=""):
    done = subprocess.run(command, cwd=folder, input=text.encode(), capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return done.stdout.decode()


def signatures_of(program, folder):
    listed = json.loads(output_of([program, "metadata", "functions", "-json"], folder))["function_signatures"]
    return {name: signature for name, signature in listed.items() if "::" not in name}


def plain_type(text):
    return re.sub(r",(?=[\]})])", "", re.sub(r"\s", "", text).replace("dynamic", "any").replace("=", ":"))


def terraforms_answers(program, folder, calls):
    templates = "".join(f"template_{n} = {quoted(text)}\n" for n, text in enumerate(TEMPLATES))
    results = "".join(f"try([{call}], []),\n" for call in calls)
    (folder / "main.tf").write_text(f"locals {{\n{templates}}}\n")
    (folder / "calls.tf").write_text(f"locals {{\nresults = [\n{results}]\n}}\n")
    values = output_of([program, "console"], folder, 'base64encode(jsonencode([for one in local.results : '
                       '[for value in one : try(jsonencode(value), "infinite")]]))')
    types = output_of([program, "console"], folder, "type([for one in local.results : {next_result = one}])")
    values = json.loads(base64.b64decode(json.loads(values)))
    types = re.findall(r"next_result:tuple\(\[(.*?)\]\)\}\)(?:,object\(\{(?=next_result)|\]\)$)", plain_type(types))
    assert len(values) == len(types) == len(calls)
    return [[kind, *value] if value else "error" for kind, value in zip(types, values)]


@pytest.fixture
def console(tfreach, terraform, write):
    program = tfreach.binary.parent / "tests" / "console"
    if not program.is_file():
        pytest.skip(f"{program} is not built")
    folder = write(FILES)
    command = [program, json.loads(output_of([terraform, "version", "-json"], folder))["terraform_version"]]
    return lambda lines: [json.loads(line) for line in output_of(command, folder, "\n".join(lines)).split("\n")[:-1]]


def test_no_function_is_missing(terraform, tofu, console, tmp_path):
    names = sorted({*signatures_of(terraform, tmp_path), *signatures_of(tofu, tmp_path)} - SYNTAX)
    assert len(names) > 100
    assert [name for name, found in zip(names, console(f"?{name}" for name in names)) if not found] == []


@pytest.mark.parametrize("tool", ["terraform", "tofu"])
def test_generated_calls_agree(tool, terraform, tofu, console, write):
    folder = write(FILES)
    names = signatures_of(terraform, folder)
    if tool == "tofu":  # for the functions that only it has
        names = {name: signature for name, signature in signatures_of(tofu, folder).items() if name not in names}
    generator = Calls(SEED)
    calls = sorted({generator.call(name, names[name]) for name in sorted(names.keys() - NOT_COMPARED)
                    for _ in range(CALLS)})
    expected = terraforms_answers(terraform if tool == "terraform" else tofu, folder, calls)
    found = console(re.sub(r"local\.template_(\d+)", lambda match: quoted(TEMPLATES[int(match[1])]), call)
                    for call in calls)
    found = [[plain_type(one[0]), one[1]] if isinstance(one, list) else one for one in found]
    wrong = [f"{call}\n  {tool}: {theirs}\n  tfreach: {ours}"
             for call, theirs, ours in zip(calls, expected, found, strict=True) if ours not in (theirs, "opaque")]
    opaque = [call for call, ours in zip(calls, found) if ours == "opaque"]
    print(*opaque, f"{len(calls)} calls, of which {expected.count('error')} fail in {tool}:",
          f"{len(calls) - len(wrong) - len(opaque)} agree, {len(wrong)} differ, {len(opaque)} are opaque", sep="\n")
    assert not wrong, "\n".join(wrong)
    # Opaque is never wrong, but is for rare cases only. Each function must give values.
    assert len(opaque) < 0.05 * len(calls)
    valued = {call.partition("(")[0] for call, ours in zip(calls, found) if isinstance(ours, list)}
    assert names.keys() - NOT_COMPARED - valued <= {"rsadecrypt"}  # which needs a key


def test_rsadecrypt_takes_both_forms_of_a_key(console, terraform, write):
    openssl, folder = Path(terraform).with_name("openssl"), write({"plain": "hunter2"})
    for words in ("genrsa -traditional -out pkcs1 1024", "pkcs8 -topk8 -nocrypt -in pkcs1 -out pkcs8",
                  "genrsa -out other 1024", "pkeyutl -encrypt -inkey pkcs1 -in plain -out cipher"):
        output_of([openssl, *words.split()], folder)
    found = console(f'rsadecrypt(filebase64("cipher"), file("{key}"))' for key in ("pkcs1", "pkcs8", "other", "plain"))
    assert found[:2] == [["string", '"hunter2"']] * 2
    assert found[2] != found[0] and found[3] == "error"
