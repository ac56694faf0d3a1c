# Keeps the store in a private bucket, and brings it up to date each night. See docs/nightly.md.
# Let a lifecycle rule of the bucket expire the copies in backups/.
name: tfreach nightly
on:
  schedule: [{cron: "0 2 * * *"}]
concurrency: tfreach
permissions: {contents: read, id-token: write}
jobs:
  nightly:
    runs-on: ubuntu-24.04
    env: {BUCKET: "s3://example-tfreach"}
    steps:
      - uses: actions/checkout@v4
      - uses: aws-actions/configure-aws-credentials@v4
        with: {role-to-assume: "${{ vars.READ_ROLE }}", aws-region: eu-west-2}
      - name: Fetch tfreach and the store
        shell: bash
        run: |
          mkdir "$RUNNER_TEMP/tfreach"
          aws s3 cp "$BUCKET/tfreach-linux-x86_64.tar.gz" - | tar -xz --strip-components=1 -C "$RUNNER_TEMP/tfreach"
          echo "$RUNNER_TEMP/tfreach/bin" >> "$GITHUB_PATH"
          aws s3 cp "$BUCKET/tfreach.db" tfreach.db
      - name: Ingest and publish
        run: |
          status=0
          aws s3 sync --quiet s3://acme-tfstate "$RUNNER_TEMP/states"
          tfreach ingest "$RUNNER_TEMP/states" --source . || status=1
          tfreach backup tonight.db
          aws s3 cp tonight.db "$BUCKET/backups/$(date +%F).db"
          aws s3 cp tonight.db "$BUCKET/tfreach.db"
          exit $status
