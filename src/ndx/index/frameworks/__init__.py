"""What frameworks find and call without an import: one TOML file each."""
