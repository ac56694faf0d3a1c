-- Where the plans of one workspace have contradicted the catalogue.
SELECT DISTINCT type, path, response, amended FROM _amendment WHERE id = :id ORDER BY amended;
