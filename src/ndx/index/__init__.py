"""Who refers to what: one table of resolved references, for every language."""
