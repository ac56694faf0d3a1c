-- What one workspace takes from another. It is a plain join, so that SQLite folds it into a recursive query.
--   remote_state  the reader's `outputs.NAME`                  <- the producer's output.NAME
--   lookup        an attribute that a data source has read     <- the attribute of the managed instance behind it
--   pasted        an argument that holds a copy of an id       <- the instance that owns the id
CREATE VIEW link AS
SELECT want.consumer, want.argument, offer.producer, offer.attribute, want.kind, want.evidence
FROM want JOIN offer USING (key);
