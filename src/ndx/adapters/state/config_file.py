"""Reads `.rex/config.yml`."""

from pathlib import Path

from ndx.adapters.state.saved.rex_folder import read_file, yaml_path
from ndx.adapters.state.saved.text import SavedText
from ndx.model.config import Config

CONFIG_PATH = ".rex/config.yml"
MAX_MEGABYTES = 1


def read_config(directory: Path) -> Config:
    """The defaults if there is no file. Raises `NdxError`, with the line, for one that is in doubt."""
    path = yaml_path(directory, CONFIG_PATH)
    data = read_file(directory, path, MAX_MEGABYTES)
    return Config() if data is None else parse_config(data, path)


def parse_config(data: bytes, name: str = CONFIG_PATH) -> Config:
    from ndx.adapters.state.config_format import config_from  # yaml is slow to import, and many projects have no config

    return config_from(SavedText.decode(name, data))
