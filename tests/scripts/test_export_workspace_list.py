"""scripts/export takes for a workspace only what `workspace list` lists."""
import pytest

pytest_plugins = ["export_fixtures"]

BOXED = ("\x1b[33m╷\x1b[0m\n\x1b[33m│\x1b[0m \x1b[1mWarning: \x1b[0mDeprecated Parameter\n\x1b[33m│\x1b[0m\n"
         "\x1b[33m│\x1b[0m   instead\n\x1b[33m╵\x1b[0m\n\x1b[0m\x1b[0m\n")
PLAIN = '\nWarning: Odd\n\n  on main.tf line 2:\n   2:   backend "s3" {\n\nUse one of:\n  this\n  that\n\n* never\n\n'
LIST = "  default\n* is\n  Warning:\n\n"


@pytest.fixture
def planned(stand_in, export, write, tmp_path):
    """The workspaces in which a state is opened, with a Terraform that prints this list."""
    def run(listed, code=0):
        tree = write({"main.tf": "", "list": listed, "opened": ""})
        export(tree, "--terraform", stand_in('''case $1 in
            workspace) cat list ;;
            state) echo '{"instances": [{}]}' ;;
            plan) echo "$TF_WORKSPACE" >> opened; for last; do case $last in -out=*) : > "${last#-out=}"; esac; done ;;
            esac'''), code=code)
        return (tree / "opened").read_text().split()

    return run


@pytest.mark.parametrize("listed", [
    BOXED + LIST, LIST + BOXED, PLAIN + LIST, LIST + PLAIN, (BOXED + LIST).replace("\n", "\r\n"),
    "12:00:00.000 INFO   Downloading the source\n" + LIST + "The active workspace is being overridden.\n"],
    ids=["box before", "box after", "plain before", "plain after", "crlf", "log and note"])
def test_text_around_the_list_is_no_workspace(listed, planned):
    assert planned(listed) == ["default", "is", "Warning:"]


@pytest.mark.parametrize("listed", ["", BOXED, "* one\n\n* other\n"], ids=["nothing", "only a warning", "two lists"])
def test_without_one_list_nothing_is_planned(listed, planned):
    assert planned(listed, code=1) == []
