# Previews each pull request, keeps one comment up to date, and plans only the workspaces that need it.
# See docs/pull-requests.md. Text from the pull request reaches a script only as a file or an environment variable.
name: tfreach preview
on: pull_request
concurrency:
  group: tfreach-${{ github.event.pull_request.number }}
  cancel-in-progress: true
permissions: {}
defaults:
  run: {shell: bash}
jobs:
  preview:
    # A fork's run gets no credentials for the store.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions: {contents: read, id-token: write, pull-requests: write}
    env:
      BUCKET: s3://example-tfreach
      FAIL_ON: stateful,failure,bad-move
    outputs:
      workspaces: ${{ steps.preview.outputs.workspaces }}
    steps:
      # This checks out the pull request merged into its branch, so the first parent is the base.
      - uses: actions/checkout@v4
        with: {fetch-depth: 2, persist-credentials: false}
      - uses: aws-actions/configure-aws-credentials@v4
        with: {role-to-assume: "${{ vars.STORE_READ_ROLE }}", aws-region: eu-west-2}
      - name: Fetch tfreach and the store
        run: |
          mkdir "$RUNNER_TEMP/tfreach"
          aws s3 cp "$BUCKET/tfreach-linux-x86_64.tar.gz" - | tar -xz --strip-components=1 -C "$RUNNER_TEMP/tfreach"
          echo "$RUNNER_TEMP/tfreach/bin" >> "$GITHUB_PATH"
          aws s3 cp "$BUCKET/tfreach.db" "$RUNNER_TEMP/tfreach.db"
      - name: Preview
        id: preview
        run: |
          # No name in the pull request may pass for a command to the runner.
          token=$(cat /proc/sys/kernel/random/uuid)
          echo "::stop-commands::$token"
          trap 'echo "::$token::"' EXIT
          preview() { tfreach preview --db "$RUNNER_TEMP/tfreach.db" --base 'HEAD^1' "$@"; }
          status=0
          preview --format markdown --fail-on "$FAIL_ON" > "$RUNNER_TEMP/comment.md" || status=$?
          workspaces=$(preview --format workspaces | jq --raw-input --null-input --compact-output '[inputs]')
          echo "workspaces=$workspaces" >> "$GITHUB_OUTPUT"
          exit "$status"
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          cd "$RUNNER_TEMP"
          [[ -s comment.md ]] || echo "The preview of the latest commit failed. See the job's log." > comment.md
          { echo '<!-- tfreach preview -->'; cat comment.md; } > body.md
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- tfreach preview -->")))'
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq "$ours | .id" | tail -n 1)
          if [[ $id ]]; then
            gh api --silent --method PATCH "$ISSUES/comments/$id" --field body=@body.md
          else
            gh api --silent --method POST "$ISSUES/$NUMBER/comments" --field body=@body.md
          fi

  # Unlike the preview, a plan runs the pull request's code. Give the environment a required reviewer.
  plan:
    needs: preview
    if: ${{ !cancelled() && needs.preview.outputs.workspaces != '' && needs.preview.outputs.workspaces != '[]' }}
    runs-on: ubuntu-24.04
    environment: plan
    permissions: {contents: read, id-token: write}
    strategy:
      fail-fast: false
      matrix:
        workspace: ${{ fromJSON(needs.preview.outputs.workspaces) }}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - name: Plan
        env:
          WORKSPACE: ${{ matrix.workspace }}
        run: ./ci/plan "$WORKSPACE" # your own script
