"""Whether an edit may be made, and on what evidence."""
