"""What a file is for, as far as its path tells. Patterns are matched from the package's folder."""

import re

VENDORED = re.compile(
    r"(^|/)(vendor(s|ed)?|third[_-]?party|node_modules|bower_components|\.yarn|flow-typed)/|(^|/)\.pnp\."
)
GENERATED = re.compile(
    r"[.-]min\.[cm]?js$|\.(gen|generated|bundle)\.[cm]?[jt]sx?$|_pb\.|(^|/)(__generated__|generated)/"
)

TEST_FILE = re.compile(r"[./-](test|spec|cy|e2e|test-d|bench)\.[cm]?[jt]sx?$")
TEST_PLACES = re.compile(
    r"(^|/)__(tests?|mocks|fixtures|snapshots|testfixtures)__/|^(src/)?(tests?|e2e|cypress|playwright)/|^(spec|test-d)/"
    r"|(^|/)(setupTests|test-setup|(jest|vitest)[.-]setup)\.|^test(-[^/]*)?\.\w+$"
)
# Anywhere else, a folder of this name has to hold a test file: it may be the code of a `test` command.
MAYBE_TEST_FOLDER = re.compile(r"(?:^|.*/)(?:tests?|specs?|e2e)/")

# They build, test or document the project, and say nothing about what starts it.
TOOL_FILES = re.compile(
    r"^(config/)?([^/]*\.(config|conf|preset|workspace)|webpack|rollup|esbuild|[gG]ulpfile|Gruntfile|[jJ]akefile|knexfile"
    r"|ormconfig|plopfile|dangerfile|wallaby|protractor)\.[^/]+$|^\.[^.]|(^|/)\.(storybook|vitepress|vuepress)/"
    r"|\.(stories|story|figma)\.\w+$"
)
SCRIPT_PLACES = re.compile(
    r"^(scripts?|bin|tools?|tasks|examples?|samples?|demos?|docs?|bench(marks?)?|perf|build)/|(.*/)?benchmarks?/"
)

# Files that start a program by naming it, or naming what it is built to.
LAUNCHERS = re.compile(
    r"action\.ya?ml|Procfile|Dockerfile.*|serverless\.ya?ml|wrangler\.\w+|(angular|project|nest-cli|nodemon|manifest"
    r"|vercel|deno|jsr|ecosystem\.config)\.json"
)
# What `node .`, `npm start` or a host would run in a package that does not say.
DEFAULT_MAINS = ("index", "server")
