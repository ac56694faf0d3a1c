"""What all commands share: flags, subjects, exit statuses, output formats, help and completion."""
import csv
import io
import json
import os
import shlex
import subprocess

import pytest

from fleets import fleet, vpc_state
from terminal import on_terminal, run_on_terminal

SUBNET = 'module.private.aws_subnet.this["eu-west-2a"]'
HOSTILE = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "a,\"b\"\r\nc", "\x1b[2Jgone", "\x9b2J", "\u202egpj.exe", "東京"]


def test_global_flags_go_anywhere(tfreach, estate_store):
    flags = [["--db", estate_store], ["--json"], ["--at=2999-01-01"]]
    answers = set()
    for position in range(3):
        for turn in range(3):
            line = [["show"], [SUBNET]]
            line[position:position] = flags[turn:]
            answers.add(tfreach.run(*sum(flags[:turn] + line, [])).stdout)
    [answer] = map(json.loads, answers)
    assert (answer["format_version"], answer["address"]) == ("1.0", SUBNET)


def test_the_store_is_named_by_flag_variable_or_default(tfreach, tmp_path):
    def named(*flags, variable):
        return tfreach.run("status", *flags, code=1, cwd=tmp_path, env={"TFREACH_DB": variable}).stderr

    assert "no store at flag.db." in named("--db", "flag.db", variable="variable.db")
    assert "no store at variable.db." in named(variable="variable.db")
    assert "no store at tfreach.db." in named(variable="")


@pytest.mark.parametrize("words, message", [
    ([], "a command is required. `tfreach --help` lists them."),
    (["staus"], "staus is not a command (did you mean status?). See `tfreach --help`."),
    (["status", "--jsn"], "status has no option --jsn (did you mean --json?). See `tfreach status --help`."),
    (["status", "--db"], "--db needs a value. See `tfreach status --help`."),
    (["status", "--json=no"], "--json takes no value. See `tfreach status --help`."),
    (["status", "--format", "dot"], '--format takes text, json, csv, not "dot". See `tfreach status --help`.'),
    (["status", "--json", "--format", "csv"], "--json and --format disagree. See `tfreach status --help`."),
    (["show"], "SUBJECT is required. See `tfreach show --help`."),
    (["show", "a", "b"], "the argument b was not expected. See `tfreach show --help`."),
    (["show", ""], "the subject is empty. Give [WORKSPACE:]ADDRESS or a cloud id."),
    (["forget", "x", "--show-sql"], "forget has no option --show-sql. See `tfreach forget --help`."),
    (["status", "ap"], "no workspace is called ap. The nearest matches are:\n  app"),
    (["show", "provider.aws"], "provider.aws is ambiguous. Give one of these 3:\n  app:provider.aws\n"
                               "  network:provider.aws\n  storage:provider.aws"),
])
def test_a_wrong_line_is_explained(estate, words, message):
    done = estate.run(*words, code=1)
    assert done.stderr == f"error: {message}\n"
    if "--json" in words:
        assert json.loads(done.stdout)["error"]["message"] == message
    else:
        assert done.stdout == ""


@pytest.mark.parametrize("subject, nearest", [
    ("aws_vpc.mian", "network:aws_vpc.main"),
    ("netwrk:aws_vpc.main", "network:aws_vpc.main"),
    ("app:aws_vpc.main", "network:aws_vpc.main"),
    ("netwrk", "network"),
    ("aws_subnet.this", "network:module.private.aws_subnet.this"),
    ("aws_subnet.public[3]", "network:aws_subnet.public[0]"),
    ("module.private.aws_subnet.this[eu-west-2a]", f"network:{SUBNET}"),
    ("subnet-12cdd279303b48baa", "network:subnet-12cdd279303b48bac"),
])
def test_an_unknown_subject_gets_the_nearest_match(estate, subject, nearest):
    assert estate.run("show", subject, code=1).stderr.splitlines()[:2] == [
        f"error: nothing in the store is called {subject}. The nearest matches are:", f"  {nearest}"]


def test_near_matches_are_found_beyond_the_names_that_are_all_compared(tfreach, write):
    last = vpc_state({"lone": "vpc-fedcba98765432100"})
    last["resources"][0].update(module="module.edge", name="transit")
    tfreach.ingest(write({**fleet(1, 3, 3400), "z/terraform.tfstate": last}))
    for subject, nearest in [("aws_vpc.transit", "module.edge.aws_vpc.transit"),
                             ("module.edge.aws_vpc.transti", "module.edge.aws_vpc.transit"),
                             ("vpc-fedcba9876543210", "vpc-fedcba98765432100")]:
        assert tfreach.run("show", subject, code=1).stderr.splitlines()[1] == f"  z:{nearest}"


@pytest.mark.parametrize("subject, instances", [
    (SUBNET, 1), (f"network:{SUBNET}", 1), ("subnet-12cdd279303b48bac", 1), ("network:subnet-12cdd279303b48bac", 1),
    ("arn:aws:ec2:eu-west-2:123456789012:subnet/subnet-12cdd279303b48bac", 1), ("module.private.aws_subnet.this", 2),
    ("module.private", 8), ("network", 25), ("network:", 25)])
def test_ways_to_name_a_subject(estate, subject, instances):
    addresses = [row["address"] for row in estate.json("show", subject)["instances"]]
    assert SUBNET in addresses and len(addresses) == instances


def test_show_gathers_what_is_known(estate):
    answer = estate.json("show", "network:output.private_subnet_ids")
    assert {(row["workspace"], row["address"]) for row in answer["dependents"]} == {
        (workspace, "data.terraform_remote_state.network") for workspace in ("app", "storage")}
    answer = estate.json("show", SUBNET)
    assert [(row["file"], row["line"]) for row in answer["nodes"]] == [("modules/tier/main.tf", 5)]
    assert ("vpc_id", "var.vpc_id") in [(row["name"], row["expression"]) for row in answer["arguments"]]
    assert ("vpc_id", "vpc-89fd40964bee033bb") in [(row["path"], row["value"]) for row in answer["attributes"]]


def test_status_gives_age_inputs_and_warnings(tfreach, corpus, examples):
    tfreach.ingest(corpus / "language/conditions", examples / "estate/network", "--at", "2020-03-01T02:00:00Z")
    troubled, sound = tfreach.json("status", "--at", "2020-03-01T09:00:00Z")["workspaces"]
    assert sound.pop("arguments_reproduced") == sound.pop("arguments_checked") > 50
    del sound["owner"], sound["repository"], sound["revision"]  # These are of the checkout that the tests are in.
    assert sound == {
        "workspace": "network", "captured_at": "2020-03-01T02:00:00Z", "inputs": ["plan", "dot", "source"],
        "terraform_version": "1.15.5", "errored": False, "complete": True, "instances": 25, "pending": 0,
        "warnings": [], "age_seconds": 7 * 3600, "root": "."}
    assert troubled["errored"] and troubled["warnings"][0]["message"] in tfreach.run("status").stdout
    tfreach.run("status", "--detailed-exitcode", code=2)
    tfreach.run("status", "network", "--detailed-exitcode", code=0)


def test_unusual_keys_stay_text_in_every_format(tfreach, corpus):
    tfreach.ingest(corpus / "language/keys")
    planned = json.loads((corpus / "language/keys/plan.json").read_text())["resource_changes"]
    addresses = sorted(change["address"] for change in planned)
    sql = "SELECT address FROM instances ORDER BY address"
    assert [row["address"] for row in tfreach.sql(sql)] == addresses
    assert tfreach.run("sql", sql).stdout.splitlines()[1:] == addresses
    assert [row[0] for row in csv.reader(io.StringIO(tfreach.run("sql", sql, "--format=csv").stdout))][1:] == addresses
    for address in addresses:
        assert [row["address"] for row in tfreach.json("show", address)["instances"]] == [address]


def test_text_cannot_drive_a_terminal_or_a_spreadsheet(tfreach, write):
    tags = {f"Tag{number}": text for number, text in enumerate(HOSTILE)}
    tfreach.ingest(write({"terraform.tfstate": vpc_state(dict.fromkeys(HOSTILE, "vpc-aaaaaaaa"), tags=tags)}))
    sql = "SELECT DISTINCT value, -1 AS number FROM attributes WHERE role = 'tag' ORDER BY path"
    assert [row["value"] for row in tfreach.sql(sql)] == HOSTILE
    cells = list(csv.reader(io.StringIO(tfreach.run("sql", sql, "--format", "csv").stdout, newline="")))
    assert cells[1:] == [["'" * (number < 5) + text, "-1"] for number, text in enumerate(HOSTILE)]
    for words in (["sql", sql], ["show", "tree"], ["show", "vpc-aaaaaaaa"], ["show", "\x1b[2Jgone"]):
        for form in ("text", "json", "csv"):
            output = on_terminal(tfreach, *words, "--format", form, NO_COLOR="1")
            assert "gone" in output and not set(output) & set("\x1b\x9b\u202e\r"), (words, form)


def test_columns_line_up_by_display_width(estate):
    assert estate.run("sql", "VALUES ('東京東京', 1), ('zürich', 2), (NULL, 3)").stdout == (
        "column1   column2\n東京東京  1\nzürich    2\n          3\n")


def test_colour_is_for_terminals_that_want_it(estate):
    assert "\x1b[1m" in on_terminal(estate, "status")
    assert "\x1b" not in on_terminal(estate, "status", NO_COLOR="1") + on_terminal(estate, "status", TERM="dumb")
    assert "\x1b" not in estate.run("status").stdout


def test_every_command_has_help_with_an_example(tfreach):
    overview = tfreach.run("--help").stdout
    for command in (row["command"] for row in tfreach.json("manual")["commands"]):
        text = tfreach.run(command, "--help").stdout
        assert text == tfreach.run("help", command).stdout and f"\n  {command} " in overview
        assert f"tfreach {command}" in text.partition("\nExample")[2]


def test_the_man_page_is_sound(tfreach):
    done = subprocess.run(["groff", "-man", "-ww", "-k", "-Tutf8", "-P-cbou"], capture_output=True, text=True,
                          input=tfreach.run("manual", "--format", "man").stdout)
    assert done.stderr == "" and "tfreach sql 'SELECT type" in done.stdout


@pytest.mark.parametrize("typed, replaced, expected", [
    ("sta", "sta", ["status"]),
    ("status --js", "--js", ["--json"]),
    ("graph --format m", "m", ["mermaid"]),
    ("forget st", "st", ["storage"]),
    ("schema inst", "inst", ["instances"]),
    ("show net", "net", ["network:"]),
    ("show network:aws_vpc.m", "aws_vpc.m", ["aws_vpc.main"]),
    ("--json show aws_vpc.m", "aws_vpc.m", ["aws_vpc.main"]),
    ("show module.private.aws_subnet.this\\[", "module.private.aws_subnet.this\\[",
     [SUBNET, SUBNET.replace("2a", "2b")]),
    ("blast subnet-12", "subnet-12", ["subnet-12cdd279303b48bac"]),
    ("find private-eu", "private-eu", ["private-eu-west-2a", "private-eu-west-2b"]),
    ("--db missing.db show a", "a", []),
    ("--depth dependents net", "net", ["network:"]),
    ("ingest exa", "exa", []),
])
def test_bash_completes(estate, typed, replaced, expected):
    script = ('source <("$1" completion bash); COMP_LINE="tfreach $2"; COMP_POINT=${#COMP_LINE}; _tfreach "$1" "$3";'
              'printf "%s\\n" "${COMPREPLY[@]}"')
    output = subprocess.check_output(["bash", "-c", script, "bash", estate.binary, typed, replaced], text=True,
                                     env={**os.environ, "TFREACH_DB": str(estate.db)})
    assert shlex.split(output) == expected


@pytest.mark.parametrize("shell, start_up", [
    (["bash", "--noprofile", "-i"], {".bashrc": "source <(tfreach completion bash)"}),
    (["zsh", "-d"], {".zshrc": "bindkey -e; autoload -U compinit; compinit -D -u; source <(tfreach completion zsh)"})],
    ids=["bash", "zsh"])
def test_tab_quotes_an_address_for_the_shell(estate, write, shell, start_up):
    home = write({name: text + "\nPS1=ready" for name, text in start_up.items()})
    environment = {"HOME": str(home), "PATH": f"{estate.binary.parent}:{os.defpath}", "TFREACH_DB": str(estate.db)}
    # Ctrl-A and Ctrl-E put the completed line between a printf and an exit.
    keys = "tfreach path net\tmodule.private.aws_subnet.this\\[\tb\t'module.private.aws_subnet.this[\ta\t"
    output = run_on_terminal(shell, environment, keys + "\x01printf '<%s>' \x05; exit\n")
    assert f"<path><network:{SUBNET.replace('2a', '2b')}><{SUBNET}>" in output


def test_fish_completes(estate):
    script = "tfreach completion fish | source; complete -C 'tfreach show network:aws_vpc.m'"
    environment = {"PATH": f"{estate.binary.parent}:{os.defpath}", "TFREACH_DB": str(estate.db),
                   "HOME": str(estate.db.parent)}
    assert subprocess.check_output(["fish", "--no-config", "-c", script], env=environment) == b"network:aws_vpc.main\n"
