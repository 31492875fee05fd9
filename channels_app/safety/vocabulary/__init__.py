"""The words that the safety rules look for, by subject and language.

A concept lists its terms, separated by commas or lines. A term is a run of words within one clause:

    sangr*           any word that begins so
    boca/rosto       either word
    (o/meu/muito)    up to four of these words, or none
    ~                up to four words of any kind, but no denial
    $                the edge of a clause

Terms meet text that `normalise.clauses` has already rewritten: no accents, "tá" as "esta", "can't" as "can not".
To catch a new wording, widen the concept that it belongs to.
"""
