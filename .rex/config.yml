kind: application

# Imports point down this list. `adapters` sits above the steps, so that they cannot import it: they are handed it.
layers:
  - ndx.cli
  - ndx.action
  - ndx.wiring
  - ndx.adapters
  - ndx.publish
  - ndx.report
  - ndx.loop
  - ndx.execute
  - ndx.recommend
  - ndx.acknowledge
  - ndx.analyze
  - ndx.safety
  - ndx.index
  - ndx.languages
  - ndx.model

# The map's page is put together from the assets, and the watcher runs in other projects' interpreters.
entry-points:
  - src/ndx/report/map/assets/
  - src/ndx/languages/python/toolchain/watcher/probe.py
  - src/ndx/languages/python/toolchain/watcher/runners.py
