# For `atlantis server --repo-config`, with `--checkout-strategy=merge`. See docs/pull-requests.md.
repos:
  - id: /.*/
    pre_workflow_hooks:
      - run: /usr/local/bin/tfreach-comment
        description: tfreach preview
