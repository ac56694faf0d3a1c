"""Builds the catalogue of provider facts by planning made-up changes. See schema/catalogue/README.md.

To learn what `vpc_id` does to an `aws_subnet`, the probe goes through these steps:

1. `drafts` makes up a configuration, a *draft*, with values from `samples`, and mends it until the provider takes it.
2. `scenes` plans a create, and makes up the state that it would leave. The draft with that state is a *scene*.
3. `questions` changes `vpc_id` in the scene, and plans again. The *outcome* is that the subnet is replaced.
4. `trials` reduces the outcomes of several scenes to a letter, here `R`, and `facts` writes the catalogue's entry.

`survey` decides which scenes and changes are worth a plan. `plugin` and `builtin` talk to the provider.
"""
