-- Whether anything that links are made from changed in :workspace after :since.
SELECT EXISTS (SELECT 1 FROM consumer_key_history
               WHERE consumer BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff AND max(valid_from, valid_to) > :since)
    OR EXISTS (SELECT 1 FROM producer_key_history
               WHERE producer BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff AND max(valid_from, valid_to) > :since)
       AS changed;
