-- Where :consumer takes its values from: links to other workspaces, and flows into an output or a wide value.
SELECT argument, producer, attribute, whole_output AS keeps_path,
       (SELECT text FROM address WHERE id = iif(kind = 'lookup', consumer, producer)) AS through,
       (SELECT evidence FROM _link_evidence WHERE guessed AND evidence = link.evidence) AS guess
FROM _link AS link WHERE consumer = :consumer AND kind <> 'pasted'
UNION ALL
SELECT argument, producer, attribute, 0, NULL, NULL FROM _flow WHERE consumer = :consumer AND kind IN ('output', 'wide');
