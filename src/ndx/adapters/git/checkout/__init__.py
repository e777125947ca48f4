"""The git checkout that is being healed. Whatever happens, it ends as it was or at a finished cycle."""
