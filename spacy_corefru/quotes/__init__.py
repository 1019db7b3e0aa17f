"""Who says each speech, and to whom: titles, candidates, features, turn-taking and the pronouns that follow."""
