"""Everything with an effect: git, commands, GitHub, state files, the cache and model APIs."""
