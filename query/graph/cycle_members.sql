-- The nodes that lie on a cycle inside their workspace. Ingest has numbered the strongly connected components.
SELECT id FROM node WHERE cycle IS NOT NULL;
