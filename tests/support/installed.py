"""The files of installed packages."""

import json

_SITE = ".venv/lib/python3.11/site-packages"


def node_packages(manifests):
    return {
        f"node_modules/{name}/package.json": json.dumps({"name": name, "version": "1.0.0", **fields})
        for name, fields in manifests.items()
    }


def python_packages(packages):
    """Each has its modules by name, and may have `entry_points.txt` and more lines for `METADATA`."""
    files = {".venv/pyvenv.cfg": ""}
    for name, contents in packages.items():
        info = f"{_SITE}/{name.replace('-', '_')}-1.dist-info"
        modules = [path for path in contents if path.endswith(".py")]
        files |= {f"{_SITE}/{path}": contents[path] for path in modules}
        files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in modules)
        files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{contents.get('METADATA', '')}\n"
        files[f"{info}/entry_points.txt"] = contents.get("entry_points.txt", "")
    return files
