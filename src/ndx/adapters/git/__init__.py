"""git: the checkout, history and the remote."""
