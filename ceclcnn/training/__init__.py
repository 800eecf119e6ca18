"""One trainer for every network, and the recipe that suits it to a corpus."""
