# shellcheck shell=bash
# Source this to use the Terraform, OpenTofu, Terragrunt, moto and providers of `scripts/setup ci`, with no network.

tfreach_use_tools() {
  local repository links program
  repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
  TFREACH_TOOLS=$(realpath -m "${TFREACH_TOOLS:-$repository/.tools}")
  export TFREACH_TOOLS CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true
  if [[ ! -d $TFREACH_TOOLS/bin ]]; then
    echo "The pinned Terraform and its companions are not in $TFREACH_TOOLS: scripts/setup ci installs them." >&2
    return 0
  fi

  # The prefix also holds a Python and other programs, which must not hide the system's.
  links=$repository/build/tools
  mkdir -p "$links"
  for program in terraform tofu terragrunt moto_server; do
    ln -sf "$TFREACH_TOOLS/bin/$program" "$links/$program"
  done
  export PATH=$links:$PATH TFREACH_PROVIDER_MIRROR=$TFREACH_TOOLS/plugins TF_CLI_CONFIG_FILE=$links/terraformrc
  printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$TFREACH_PROVIDER_MIRROR" \
    >"$TF_CLI_CONFIG_FILE"
}

tfreach_use_tools
