# /// script
# requires-python = ">=3.11"
# dependencies = ["py-rattler==0.28.0"]
# ///
"""Usage: uv run --script fetch_node.py VERSION FOLDER. Installs conda-forge's build of Node.js, with npm."""

import asyncio
import os
import sys


async def _install(version: str, folder: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [f"nodejs={version}"], virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(*sys.argv[1:]))
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
