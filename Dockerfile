ARG BASE=debian:trixie-slim
FROM ${BASE}

# For the project's own set-up and tests. Its Node.js, and any other Python, are fetched when a run needs them.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates g++ git git-lfs libffi-dev libpq-dev make pkgconf procps \
        python3 python3-dev python3-venv tini \
    && apt-get clean && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md requirements.txt requirements-dev.txt /opt/source/
COPY host/install.sh /opt/source/host/
COPY src /opt/source/src
RUN UV_NO_CACHE=1 PIP_NO_CACHE_DIR=1 sh /opt/source/host/install.sh /opt/ndx \
    && ln -s /opt/ndx/bin/uv /usr/local/bin/uv \
    && cd /opt/ndx/lib/python3*/site-packages \
    && find . -type d -name tests -prune -exec rm -r {} + \
    && find anthropic openai -name __pycache__ -prune -exec rm -r {} + \
    && rm -rf /opt/source

# The project's commands run as this user, on a copy of the workspace. The runner mounts the real one, the checkout's
# credentials and the files that steer later steps under /github, which only root may enter.
RUN useradd --uid 10001 --user-group --no-create-home ndx && install -d -m 0700 /github
ENV NDX_IMAGE_USER=ndx LANG=C.UTF-8

# No shell in between: it would drop the inputs that have a hyphen in their names.
ENTRYPOINT ["/usr/bin/tini", "--", "/opt/ndx/bin/python", "-I", "/opt/ndx/bin/ndx", "action"]
