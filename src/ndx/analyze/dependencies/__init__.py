"""Which of the packages that a manifest asks for are not used."""
