//! More builds, test runners and linters, by ecosystem. Each runs what the project's own files tell it to.

use super::shells::run_joined;
use crate::programs::code::interpret;
use crate::programs::entry::{entry, table};
use crate::programs::vouch::{project, usual};

table! {
    "tox" | "nox" => entry("+project <mention>...", "-e= -s|--session= -p -q -v -l|--list")
        .provided(project::has_only_passed_operands),
    "coverage" => entry("+subcommands +project", ""),
    "coverage run" => entry("+ordered +project <input>/-m <mention>...", "-m -a|--append --branch --source=")
        .then(interpret).provided(project::coverage),
    "coverage report" | "coverage html" | "coverage xml" =>
        entry("+project <input>...", "-m|--show-missing --include= --omit= --fail-under= --skip-covered"),
    "compileall" | "ty" | "basedpyright" | "pyflakes" | "pycodestyle" | "bandit" | "codespell" =>
        entry("+project <input>...", "-q -r"),
    "pre-commit" | "prek" => entry("+subcommands +project", ""),
    "pre-commit run" | "prek run" =>
        entry("+project <text> <input>...", "-a|--all-files --files -v|--verbose --show-diff-on-failure"),
    "vite" | "next" | "nuxt" | "astro" => entry("+subcommands +project", ""),
    "vite build" | "next build" | "next lint" | "nuxt build" | "nuxt typecheck" | "astro build"
    | "astro check" => entry("+project <input>...", "-m|--mode= -c|--config=read --outDir=build --fix"),
    "vue-tsc" | "svelte-check" | "tsgo" | "oxlint" | "knip" | "tsup" | "ava" =>
        entry("+project <input>...", "-p|--project=input --tsconfig=input --noEmit -b|--build --fix --quiet"),
    "webpack" | "rollup" => entry("+project <input>...", "-c|--config=?read --mode=")
        .provided(usual::has_no_operands),
    "turbo" | "nx" | "lerna" => entry(
        "+subcommands +inherited +project",
        "-F|--filter= --force --parallel=? --concurrency= --continue",
    ),
    "lerna exec" => entry("<command>", "--scope= --ignore= --since=?").then(run_joined),
    "turbo run" | "turbo build" | "turbo test" | "turbo lint" | "turbo typecheck" | "nx run"
    | "nx test" | "nx build" | "nx lint" | "lerna run" => entry("+project <text>...", "")
        .provided(project::targets),
    "ctest" => entry(
        "+project +version <text>...",
        "--test-dir=chdir -R|--tests-regex= -E|--exclude-regex= -L|--label-regex= -C|--build-config= \
         -j|--parallel=? -V|--verbose -N|--show-only --output-on-failure --rerun-failed --preset= --timeout=",
    ),
    "meson" => entry("+subcommands +project +version", ""),
    "meson setup" | "meson compile" | "meson test" =>
        entry("+project <mention>...", "-C=chdir -v|--verbose --buildtype= --print-errorlogs"),
    "bazel" | "bazelisk" => entry("+subcommands +project", ""),
    "bazel build" | "bazel test" | "bazel query" | "bazelisk build" | "bazelisk test" => entry(
        "+project <text>...",
        "-c|--compilation_mode= --config= -k|--keep_going --test_output= --test_filter=",
    ),
    "mvn" | "mvnw" => entry(
        "+words +project <text>...",
        "-D=? -q|--quiet -B|--batch-mode -o|--offline -e|--errors -am|--also-make \
         -ntp|--no-transfer-progress -pl|--projects= -P|--activate-profiles= -T|--threads= -f|--file=read",
    ).provided(project::maven),
    "gradle" | "gradlew" => entry(
        "+project <text>...",
        "--tests= -x|--exclude-task= -p|--project-dir=chdir -q|--quiet -i|--info -s|--stacktrace --offline \
         --no-daemon --continue --parallel --rerun-tasks --console=",
    ).provided(project::lifecycle),
    "sbt" => entry("+project <text>...", "").provided(project::lifecycle),
    "dotnet" => entry("+subcommands +project +version", ""),
    "dotnet build" | "dotnet test" | "dotnet restore" | "dotnet clean" | "dotnet format"
    | "dotnet run" => entry(
        "+project <input> <mention>...",
        "-c|--configuration= -f|--framework= -v|--verbosity= -o|--output=build --project=input --filter= \
         --no-build --no-restore --nologo --verify-no-changes",
    ),
    "rake" => entry("+project <text>...", "-T|--tasks -t|--trace").provided(project::targets),
    "rspec" => entry(
        "+project <input>...",
        "-e|--example= -t|--tag= -f|--format= -b|--backtrace --fail-fast=? --only-failures --seed=",
    ),
    "rails" => entry("+subcommands +project", ""),
    "rails test" | "rails routes" => entry("+project <input>...", "-n|--name= -v|--verbose"),
    "phpunit" | "pest" | "phpstan" | "psalm" | "phpcs" | "pint" => entry(
        "+project <input>...",
        "-c|--configuration=read --filter= --testsuite= --group= --level= --stop-on-failure --testdox \
         --no-progress --test",
    ),
    "mix" => entry("+subcommands +project", ""),
    "mix test" | "mix compile" | "mix format" | "mix credo" | "mix dialyzer" | "mix deps.get" => entry(
        "+project <input>...",
        "--only= --exclude= --failed --trace --cover --force --strict --check-formatted --warnings-as-errors",
    ),
    "dart" | "flutter" | "zig" | "stack" | "cabal" => entry("+subcommands +project", ""),
    "dart test" | "dart analyze" | "dart format" | "flutter test" | "flutter analyze" | "zig test"
    | "zig fmt" | "stack build" | "stack test" | "cabal build" | "cabal test" =>
        entry("+project <input>...", "--name= --check --coverage"),
    "zig build" => entry("+project <text>...", "--summary=").provided(project::targets),
}
