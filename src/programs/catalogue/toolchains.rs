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
    "coverage report" | "coverage html" | "coverage xml" | "coverage json" | "coverage combine" | "coverage erase" =>
        entry("+project <input>...", "-m|--show-missing --include= --omit= --fail-under= --skip-covered"),
    "compileall" | "ty" | "basedpyright" | "pyflakes" | "pycodestyle" =>
        entry("+project <input>...", "-q -r"),
    "doctest" | "pydocstyle" => entry("+project <input>...", "-v|--verbose"),
    "autopep8" | "yapf" | "pyupgrade" => entry("+project <mention>...", "-i|--in-place -d|--diff -r|--recursive"),
    "build" => entry("+project <input>", "-s|--sdist -w|--wheel -n|--no-isolation -o|--outdir=build"),
    "sphinx-build" => entry("+project <input> <build>", "-b|--builder= -M= -W -q -n -E -a --keep-going"),
    "mkdocs" | "lefthook" | "ng" | "cypress" | "buf" => entry("+subcommands +project", ""),
    "mkdocs build" => entry("+project <text>...", "-s|--strict -q|--quiet -c|--clean"),
    "lefthook run" => entry("+project <text> <mention>...", "--all-files"),
    "ng build" | "ng test" | "ng lint" =>
        entry("+project <text>...", "-c|--configuration= --watch=? --no-watch --browsers= --include= --code-coverage --fix"),
    "cypress run" => entry("+project <text>...", "-s|--spec=input --headless --component --e2e"),
    "buf lint" | "buf build" | "buf format" => entry("+project <mention>...", "-d|--diff -w|--write"),
    "esbuild" => entry(
        "+project <input>...",
        "--bundle --minify --sourcemap=? --outfile=build --outdir=build --format= --platform= --target=",
    ),
    "gotestsum" | "govulncheck" | "cppcheck" | "brakeman" | "bats" | "prove" =>
        entry("+project <input>...", "-q|--quiet -v|--verbose -r|--recursive -l --enable=").provided(project::passes_no_option),
    "clang-tidy" => entry("+words +project <mention>...", "-p=input --checks= --fix --quiet").provided(project::passes_no_option),
    "ktlint" | "swiftlint" | "swiftformat" => entry("+project <mention>...", "-F|--format --fix --strict --quiet --lint"),
    "lein" | "ant" | "mill" | "rebar3" | "dune" => entry("+project <text>...", "").provided(project::checks),
    "xcodebuild" => entry(
        "+words +project <text>...",
        "-scheme= -configuration= -destination= -sdk= -project=input -workspace=input -list -quiet",
    ).provided(project::lifecycle),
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
    "nx affected" | "nx run-many" => entry("+project <text>...", "-t|--target|--targets= -p|--projects= --base= --all")
        .provided(project::tasks),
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
        "+project <text>...",
        "-D= -U|--update-snapshots -X|--debug -fae|--fail-at-end -q|--quiet -B|--batch-mode -o|--offline -e|--errors -am|--also-make \
         -ntp|--no-transfer-progress -pl|--projects= -P|--activate-profiles= -T|--threads= -f|--file=read",
    ).provided(project::maven),
    "gradle" | "gradlew" => entry(
        "+project <text>...",
        "--tests= -x|--exclude-task= -p|--project-dir=chdir -q|--quiet -i|--info -s|--stacktrace --offline \
         --no-daemon --continue --parallel --rerun-tasks --console= --build-cache --no-build-cache --warning-mode= --rerun",
    ).provided(project::lifecycle),
    "sbt" => entry("+project <text>...", "").provided(project::lifecycle),
    "dotnet" => entry("+subcommands +project +version", ""),
    "dotnet build" | "dotnet test" | "dotnet restore" | "dotnet clean" | "dotnet format"
    | "dotnet run" => entry(
        "+project <input> <mention>...",
        "-c|--configuration= -f|--framework= -v|--verbosity= -o|--output=build --project=input --filter= \
         --no-build --no-restore --nologo --verify-no-changes --no-incremental -l|--logger= --collect=",
    ).provided(project::sets_no_property),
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
        "--only= --exclude= --seed= --stale --max-failures= --failed --trace --cover --force --strict --check-formatted --warnings-as-errors",
    ),
    "dart" | "flutter" | "zig" | "stack" | "cabal" => entry("+subcommands +project", ""),
    "dart test" | "dart analyze" | "dart format" | "flutter test" | "flutter analyze" | "zig test"
    | "zig fmt" | "stack build" | "stack test" | "cabal build" | "cabal test" =>
        entry("+project <input>...", "--name= --check --coverage --fast --fatal-infos --set-exit-if-changed"),
    "dart pub" | "flutter pub" => entry("+project <text>...", "").provided(project::fetches_what_is_declared),
    "flutter build" => entry("+project <text>...", "--debug --release"),
    "zig build" => entry("+project <text>...", "--summary=").provided(project::targets),
}
