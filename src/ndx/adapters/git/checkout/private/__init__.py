"""A copy of the user's checkout in which their commands work, and from which no path leads back."""
