"""Records a repository's commits as edits: one commit is applied against moto, and later ones are planned."""
import io
import shutil
import subprocess
import tarfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from .edit_recording import edit_between, plan_edit, save
from .files import scratch_folder, write_files
from .mock_cloud import mock_environment, moto_server, require_mocked_providers
from .recording import OracleError, Terraform

# The module's own backend may hold real state. This one writes terraform.tfstate, which `save` puts in the bucket.
LOCAL_BACKEND = 'terraform {\n  backend "local" {}\n}\n'


def files_at(repository: Path, commit: str) -> dict[str, str]:
    """The text files of a commit, without hidden ones and states."""
    done = subprocess.run(["git", "-C", str(repository), "archive", "--end-of-options", commit], capture_output=True)
    if done.returncode:
        raise OracleError(f"{repository}: cannot read {commit}: {done.stderr.decode(errors='replace').strip()}")
    files = {}
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in archive:
            is_hidden = any(part.startswith(".") for part in PurePosixPath(member.name).parts)
            content = archive.extractfile(member) if member.isfile() else None
            if content and not is_hidden and ".tfstate" not in member.name and b"\0" not in (data := content.read()):
                files[member.name] = data.decode(errors="replace").replace("\r\n", "\n")
    return files


def replay_commits(repository: Path, root: str, commits: list[str], overlay: Path | None, out: Path, program: str,
                   moto: str) -> None:
    """`overlay` has files that are laid over each commit, such as a root module of one's own."""
    added = {str(file.relative_to(overlay)): file.read_text() for file in overlay.rglob("*")
             if file.is_file()} if overlay else {}
    added[str(PurePosixPath(root, "zz_oracle_override.tf"))] = LOCAL_BACKEND
    base, *later = [{**files_at(repository, commit), **added} for commit in commits]
    if out.exists():
        raise OracleError(f"{out}: --out takes a new directory")
    if sum(PurePosixPath(name).parent == PurePosixPath(root) for name in base) < 2:
        raise OracleError(f"{root} is not a directory of {commits[0]}")
    with scratch_folder() as scratch:
        write_files(scratch, base)
        Terraform(program, scratch / root).run("init")
        require_mocked_providers(scratch / root)
        with moto_server(moto) as url:
            terraform = Terraform(program, scratch, mock_environment(url))
            replace(terraform, directory=scratch / root).converge()
            answers = [{"name": commit, **plan_edit(terraform, [root], edit_between(base, files))}
                       for commit, files in zip(commits[1:], later)]
        save(out, base, scratch, [root], answers)
        shutil.copyfile(scratch / root / ".terraform.lock.hcl", out / "repo" / root / ".terraform.lock.hcl")
