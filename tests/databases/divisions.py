"""Random queries with a division that other conditions may or may not guard."""

import random

SETUP = ["CREATE TABLE a (id int PRIMARY KEY, v int, w bigint)", "CREATE TABLE b (k int PRIMARY KEY, q int)",
         "INSERT INTO a VALUES (1, 1, 1), (2, 0, 0), (3, 2, NULL)", "INSERT INTO b VALUES (1, 10), (3, 5)"]
GUARDS = ["v <> 0", "v = 1", "v = 0", "id = 1", "id <> 2", "id + 1 = 2", "v + v > 0", "v + v + v > 0",
          "v IN (1, 2)", "v IN (1, 2, 3, 4)", "v BETWEEN 1 AND 2", "v IS NOT NULL", "COALESCE(v, 0) > 0",
          "COALESCE(v, w) > 0", "CASE v WHEN 0 THEN false ELSE true END", "id > 0", "id > 9", ":one = 1",
          ":zero = 1", "id IN (SELECT k FROM b)", "id NOT IN (SELECT k + 1 FROM b)",
          "v >= (SELECT min(k) FROM b)", "EXISTS (SELECT 1 FROM b c WHERE c.k = id)"]
DIVISIONS = ["10 / v > 1", "10 / v = 5", "10 % v + 1 > 0", "10 / v IS NOT NULL", "10 / v BETWEEN 1 AND 9",
             "id BETWEEN 1 AND 10 / v", "10 / v > (SELECT min(k) FROM b)", "10 / v IN (SELECT q FROM b)",
             "10 / (SELECT count(*) FROM b c WHERE c.k = id) > 1", "v > 10 / :zero",
             "0 < (SELECT q FROM b c WHERE c.k * v = 0)", "CASE WHEN v <> 0 THEN 10 / v > 1 ELSE false END",
             "CASE WHEN :zero = 1 THEN v ELSE v + 1 / :zero END > 0", "id = (SELECT k FROM b)",
             "v > (SELECT k FROM b)", "id IN (1, (SELECT k FROM b))",
             "id > 10 / (SELECT count(*) FROM b WHERE q = 0)"]
JOINED_GUARDS = ["k = 1", "q = 10", "q > v", "q < 0"]
JOINED_DIVISIONS = ["q = 10 / v", "q / v > 1", "q > 10 / v", "k <= 10 / v", "id <= 10 / (q - 5)"]
ALONE = ["SELECT id FROM a WHERE {}", "UPDATE a SET w = 1 WHERE {}",
         "SELECT 10 / v FROM a WHERE {} ORDER BY v DESC LIMIT 1"]
JOINED = ["SELECT id FROM b JOIN a ON id = k WHERE {}", "SELECT id FROM a JOIN b ON id = k WHERE {}",
          "SELECT k FROM b WHERE EXISTS (SELECT 1 FROM a WHERE id = k AND {})",
          "SELECT k FROM b WHERE k > 2 AND NOT EXISTS (SELECT 1 FROM a WHERE id = k AND {})",
          "SELECT k FROM b WHERE q = 0 AND EXISTS (SELECT 1 FROM a WHERE id = k AND {})",
          "SELECT (SELECT count(*) FROM a WHERE id = k AND {}) FROM b", "SELECT id FROM a JOIN b ON {}",
          "SELECT (SELECT count(*) FROM b WHERE {}) FROM a",
          "SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE {})"]
# Settings under which the planner picks other plans.
PLANS = [[], ["seqscan"], ["indexscan", "bitmapscan"], ["nestloop"], ["nestloop", "hashjoin"],
         ["hashjoin", "mergejoin", "indexscan", "bitmapscan"]]


def query(chance: random.Random) -> str:
    """It may use the parameters `:zero` and `:one`."""
    is_joined = chance.random() < 0.5
    guards = GUARDS + JOINED_GUARDS * is_joined
    division = chance.choice(DIVISIONS + JOINED_DIVISIONS * is_joined)

    def condition(depth: int, divides: bool) -> str:
        if depth == 0:
            return division if divides else chance.choice(guards)
        parts = [condition(chance.randrange(depth), each) for each in (divides, chance.random() < 0.1)]
        chance.shuffle(parts)
        return chance.choice(["({} AND {})"] * 4 + ["({} OR {})"] * 2 + ["NOT ({} OR {})"]).format(*parts)

    return chance.choice(JOINED if is_joined else ALONE).format(condition(chance.randint(1, 4), True))
