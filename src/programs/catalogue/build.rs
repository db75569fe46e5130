//! Compilers, build tools, test runners, formatters and linters.

use super::names::print_directory;
use crate::programs::Reading;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::{project, usual};

const SCANNER: &str = "--exclude|-x= --exclude-dir= --include= -S|--skip= -L|--ignore-words-list= -e|--pattern= \
    -c|--config=input -o|--output=write -w|--write|--write-changes|--autofix";
const LINTER: &str = "-w|--write|--fix|-i|--apply --config=read --ignore-path=read --ignore-pattern= --ext= \
    ^--parser= -o|--output-file=write --stdin-filepath= --stdin-filename= --check -l|--list-different --quiet --cache \
    --max-warnings= --log-level= --ignore-unknown --no-color --unsafe -a|--autocorrect -A|--autocorrect-all \
    --dry-run --Werror";

table! {
    "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" => entry(
        "+project +version <read>...",
        "-o|--output=build -I=metadata -L=metadata -isystem=metadata -iquote=metadata -isysroot=metadata \
         -include=read -imacros=read -MF=write -MT= -MQ= -MD -MMD -MM -MP -T=read -D= -U= -l= -x= -O=? -W=? \
         -f=? -m=? -g=? -std=? -arch= -target= -framework= ^-Xlinker= ^-Xcompiler= -shared -static -pthread \
         -pedantic -pipe -pie -rdynamic -nostdlib -nostdinc -dumpversion -dumpmachine -c -S -E -w -v",
    ).then(response_files),
    "cpp" | "nvcc" | "gfortran" | "as" | "ld" => entry(
        "<read>...",
        "-o|--output=build -I=metadata -L=metadata -isystem=metadata -iquote=metadata -isysroot=metadata \
         -include=read -imacros=read -MF=write -MT= -MQ= -MD -MMD -MM -MP -T=read -D= -U= -l= -x= -O=? -W=? \
         -f=? -m=? -g=? -std=? -arch= -target= -framework= -Xlinker= -Xcompiler= -shared -static -pthread \
         -pedantic -pipe -pie -rdynamic -nostdlib -nostdinc -dumpversion -dumpmachine",
    ).then(response_files),
    "rustc" => entry(
        "+project +version <read>...",
        "-o=build --out-dir=build --edition= --crate-type= --crate-name= --target= --cfg= ^--emit= --print= \
         --explain= --extern=input ^-C|--codegen= -L= -l= -A= -W= -D= ^-Z= -V|--version --test -O -g",
    ).then(rustc),
    "javac" => entry(
        "+words +project +version <input>...",
        "-version|--version -Werror -sourcepath=input -d=build -cp|-classpath|--class-path=input -g -Xlint --release= -source= -target= -encoding=",
    ),
    "kotlinc" => entry("+words <input>...", "-d=build -cp|-classpath|--class-path=input"),
    "tsc" => entry(
        "+words +project <input>...",
        "-p|--project=input --outDir=build --outFile=build -t|--target= -m|--module= --noEmit -b|--build \
         -w|--watch --pretty=? --strict --skipLibCheck --incremental --declaration --emitDeclarationOnly \
         --clean --listFiles --showConfig --force --verbose --esModuleInterop --moduleResolution= --jsx= --lib=",
    ),
    "nm" | "objdump" | "readelf" | "size" =>
        entry("+vouched <read>...", "-j|--section= -M= -x= -p=? -a -C -d -D -g -h -l -r -s -S -t -T -u -W")
        .provided(usual::has_no_option_file),
    "py_compile" => entry("+project <read>...", "-j|--section= -M= -x= -p=?"),
    "ldd" => entry("<read>...", "-j|--section= -M= -x= -p=?"),
    "objcopy" => entry("<read> <build>", "-O|--output-target= -I|--input-target= -B= -j|--only-section= -R="),
    "ar" => entry("+raw <text> <read>...", "").then(archive),
    "shellcheck" => entry(
        "+vouched <input>...",
        "--exclude= --ignore= -e= -f|--format= -s|--shell= -S|--severity= -x|--external-sources",
    ),
    "tokei" | "cloc" => entry("+vouched <input>...", "--exclude= --ignore= --exclude-dir= --by-file"),
    "hadolint" | "yamllint" | "actionlint" =>
        entry("+project <input>...", "--exclude= --ignore= -c|--config=read -f|--format= -s|--strict"),
    "mypy" => entry(
        "+project <input>...",
        "--exclude= --ignore= -p|--package= -m|--module= --config-file=read --strict \
         --ignore-missing-imports --check-untyped-defs --explicit-package-bases --follow-imports= \
         --python-version= --no-error-summary --no-incremental --show-error-codes --pretty \
         --no-implicit-optional --warn-unused-ignores --warn-return-any --disallow-untyped-defs \
         --namespace-packages --no-strict-optional --no-color-output --show-column-numbers --cache-dir=build",
    ),
    "pyright" => entry(
        "+project <input>...",
        "--exclude= --ignore= -p|--project=input --outputjson --level= --warnings",
    ),
    "flake8" | "pylint" => entry(
        "+project <input>...",
        "--exclude= --ignore= --select= --extend-ignore= -d|--disable= --enable= --max-line-length= --count \
         --max-complexity= --exit-zero --fail-under= --score= --recursive= \
         --statistics --show-source -E|--errors-only --rcfile=read --config=read -j|--jobs= -q|--quiet",
    ),
    "staticcheck" => entry("+project <input>...", "--exclude= --ignore= -checks= -tags="),
    "unittest" => entry(
        "+project <input>...",
        "--exclude= --ignore= -v|--verbose -q|--quiet -f|--failfast -b|--buffer -k= \
         -s|--start-directory=input -t|--top-level-directory=input -p|--pattern=",
    ).provided(project::unittest),
    "otool" | "pdfinfo" | "ffprobe" | "identify" => entry("<input>...", "--exclude= --ignore="),
    "strip" => entry("<update>.../-o <read>...", "-o=build -K= -N= -R="),
    "json.tool" => entry(
        "+vouched <read> <write>",
        "--indent= --sort-keys --compact --tab --json-lines --no-ensure-ascii",
    ),
    "make" => entry(
        "+gnu +project +version +stacks <text>...",
        "-C|--directory=chdir -f|--file|--makefile=read -I|--include-dir=metadata -j|--jobs=? \
         -l|--load-average=? -o|--old-file= -W|--what-if= ^-E|--eval= -n|--dry-run|--just-print|--recon \
         -q|--question ^-t|--touch -v|--version -h|--help \
         -B|--always-make -k|--keep-going -s|--silent|--quiet -w|--print-directory --no-print-directory",
    ).then(make).provided(project::targets),
    "ninja" => entry("+project +version <text>...", "-C=chdir -f=read -j= -k= ^-t= -v -n")
        .provided(project::targets),
    "just" | "task" => entry(
        "+ordered +project <text> <mention>...",
        "-f|--justfile|-t|--taskfile=read -d|--working-directory|--dir=chdir -E|--dotenv-path=read -l|--list \
         --list-all --summary --dry-run",
    ).provided(project::recipes),
    "cmake" => entry(
        "+project +version <input>...",
        "-S=metadata -B=build -G= -D=input ^-P=read ^-C=read ^-E=! --build=build --target= --config= \
         -j|--parallel=? --preset= --clean-first --fresh",
    ).then(cmake).provided(project::cmake),
    "cargo" => entry(
        "+subcommands +inherited +plus +project +version",
        "-C=chdir ^-Z= ^--config=input --color= --manifest-path=read --target-dir=build --target= \
         -p|--package= -F|--features= --bin= --example= --test= --bench= --profile= --exclude= -j|--jobs= \
         -r|--release -q|--quiet -v|--verbose -V|--version --workspace --all --all-targets --all-features \
         --no-default-features --lib --bins --tests --benches --examples --locked --frozen --offline \
         --message-format= --keep-going",
    ).provided(project::has_subcommand),
    "cargo test" | "cargo t" | "cargo bench" | "cargo build" | "cargo b" | "cargo check"
    | "cargo fix" | "cargo doc" | "cargo tree" => entry(
        "+project <text>...",
        "--doc --no-run --no-fail-fast --no-deps --document-private-items --fix --allow-dirty --allow-staged \
         --timings=? --depth= -i|--invert= -e|--edges= -d|--duplicates",
    ),
    "cargo clippy" => entry("+project <text>...", "--no-deps --fix --allow-dirty --allow-staged")
        .provided(project::clippy),
    "cargo insta" | "cargo llvm-cov" | "cargo tarpaulin" | "cargo deny" | "cargo audit" | "cargo machete"
    | "cargo miri" | "cargo expand" => entry("+project <text>...", "--lcov --html --summary-only --accept --check")
        .provided(project::checks),
    "cargo xtask" => entry("+ordered +project <text> <mention>...", "").provided(project::task),
    "cargo nextest" =>
        entry("+project <text>...", "-E|--filterset= -P= --no-fail-fast --no-capture --retries= --test-threads=")
        .provided(project::nextest),
    "cargo add" | "cargo remove" | "cargo search" => entry("<text>...", ""),
    "cargo new" | "cargo init" => entry("<build>", "--name= --edition= --vcs="),
    "cargo run" | "cargo r" => entry("+project <mention>...", ""),
    "cargo clean" => entry("+project <text>...", "^--target-dir|--build-dir=build --doc"),
    "cargo fmt" | "cargo c" | "cargo fetch" | "cargo metadata" =>
        entry("+project <text>...", "--check --no-deps --format-version="),
    "cargo publish" => entry("+network <text>...", ""),
    "go" => entry(
        "+subcommands +inherited +words +project",
        "-C=chdir -tags= -ldflags= ^-gcflags= -mod= -p= -v -x -race -trimpath -buildvcs=?",
    ).provided(project::go),
    "go build" | "go vet" | "go list" | "go test" => entry(
        "+words +project <input>...",
        "-o=build -run= -skip= -bench= -count= -timeout= -f= -coverprofile=write -cpuprofile=write \
         -memprofile=write -a -c -e -m -json -deps -short -failfast -cover -covermode= -coverpkg= -benchmem \
         -benchtime= -fuzz= -fuzztime= -list= -parallel= -cpu= -shuffle= -vet=",
    ),
    "go install" => entry(
        "+words <input>...",
        "-o=build -run= -skip= -bench= -count= -timeout= -f= -coverprofile=write -cpuprofile=write \
         -memprofile=write",
    ),
    "go run" => entry("+words +ordered +project <input> <mention>...", "").provided(project::go_run),
    "go env" => entry("+words +vouched <text>...", "-json").then(go_env),
    "go version" => entry("+words +vouched <text>...", ""),
    "go doc" => entry("+words +project <text>...", "-all -src -short -u"),
    "go mod" => entry("+words +project <text>...", "").provided(project::go_mod),
    "go clean" => entry("+words +project <text>...", "-testcache -cache"),
    "go work" => entry("+words +project <text>...", "").provided(project::checks),
    "go get" => entry("+words <text>...", ""),
    "go generate" | "go fmt" => entry("+words +project <input>...", "-run= -n"),
    "go tool" => entry("+words +project <text> <input>...", "-func=input -html=input -o=write")
        .provided(project::go_tool),
    "golangci-lint" => entry(
        "+project <input>...",
        "-c|--config=read -E|--enable= -D|--disable= --timeout= -v|--verbose --fix --fast --new=? \
         --new-from-rev= --no-config --enable-only= --disable-all --build-tags= --max-issues-per-linter= \
         --max-same-issues= --out-format= --new-from-merge-base= --default= --allow-parallel-runners",
    ).then(fix).provided(project::golangci),
    "semgrep" | "scc" => entry("<input>...", SCANNER).then(fix),
    "codespell" | "typos" | "cspell" | "bandit" | "vulture" =>
        entry("+project <input>...", "-r|--recursive -l -q|--quiet --min-confidence=").and(SCANNER).then(fix),
    "pytest" | "py.test" => entry(
        "+project <input>...",
        "-k= -m= -c=read -p= -n= ^-o= -W= --tb= --maxfail= --ignore= --deselect= \
         --junitxml|--junit-xml=write -q|--quiet -v|--verbose -x|--exitfirst -s -l|--showlocals -r= \
         --capture= --lf|--last-failed --ff|--failed-first --sw|--stepwise --co|--collect-only --durations= \
         --timeout= --disable-warnings --no-header --no-summary --color= --strict-markers --doctest-modules \
         --import-mode= --log-level= --log-cli-level= --asyncio-mode= --cov=? --cov-report=mention \
         --cov-branch --cov-fail-under= --no-cov --dist= --rootdir=input --nf|--new-first --runxfail \
         --setup-show --fixtures --markers --cache-clear --ignore-glob= --strict-config --benchmark-skip \
         --benchmark-only --reuse-db --create-db --cov-append --cov-config=read --numprocesses= --reruns= \
         --full-trace --show-capture= --snapshot-update --disable-pytest-warnings --continue-on-collection-errors",
    ).provided(project::pytest),
    "jest" | "vitest" | "mocha" | "playwright" => entry(
        "+project <input>...",
        "-t|--testNamePattern= -g|--grep= -c|--config=read --reporter= --outputFile=write --run --ci \
         --coverage=? --watch=? --watchAll=? --bail=? --silent=? --verbose -i|--runInBand \
         -u|--update|--updateSnapshot --passWithNoTests --no-cache --no-coverage --no-color --forceExit \
         --detectOpenHandles --findRelatedTests --testPathPattern= --testPathPatterns= --testTimeout= \
         --timeout= --maxWorkers= --workers= --project= --retries= --recursive --exit --headed --list -x -b -R= \
         --listTests --json -o|--onlyChanged --changed=? --changedSince= --no-watch --no-watchman --shard= \
         --selectProjects= --testPathIgnorePatterns= --collectCoverageFrom= --coverageReporters= --reporters= \
         --clearCache --colors --noStackTrace --typecheck --pool= --exclude= --update-snapshots=? --last-failed",
    ).provided(project::test_runner),
    "gofmt" | "gofumpt" | "shfmt" =>
        entry("+words +vouched <input>...", "-w|--write -r= -i= -local= -l -d -s -e").then(fix)
        .acting(project::formatter),
    "goimports" => entry("+words +project <input>...", "-w|--write -r= -i= -local= -l -d -e").then(fix),
    "prettier" => entry("+project <input>...", "-c|--check -u --no-error-on-unmatched-pattern").and(LINTER).then(fix),
    "eslint" | "biome" | "stylelint" | "markdownlint" | "rubocop" | "standardrb" | "clang-format" => entry(
        "+project <input>...",
        "-c|--config=read -f|--format= --no-error-on-unmatched-pattern --no-warn-ignored --fix-dry-run \
         --report-unused-disable-directives --only= --parallel --staged --changed --max-diagnostics= --style=",
    ).and(LINTER).then(fix).provided(project::linter),
    "black" | "isort" | "rustfmt" => entry(
        "+project <mention>.../--check <input>...",
        "--check|--check-only|--diff -l|--line-length= --config=input --exclude= --edition= --profile= \
         -q|--quiet",
    ),
    "ruff" => entry(
        "+subcommands +inherited +project +version",
        "--config=input --select= --ignore= --exclude= --write|--fix --check|--diff --extend-select= \
         --line-length= --target-version= --output-format= --statistics --unsafe-fixes --no-fix --no-cache \
         --preview -q|--quiet --show-fixes -e|--exit-zero --exit-non-zero-on-fix --extend-ignore= --force-exclude",
    ),
    "ruff check" => entry("+project <input>...", "").then(fix),
    "ruff format" => entry("+project <mention>...", "").then(ruff_format),
    "ffmpeg" => entry("+words <mention>...", "-i=input"),
}

/// `@FILE` stands for the arguments in that file.
fn response_files(reading: &mut Reading) {
    for operand in &mut reading.line.operands {
        operand.text = operand.text.strip_prefix('@').unwrap_or(operand.text);
    }
}

/// The first word says what becomes of the archive, and whether the other operands are files or members.
fn archive(reading: &mut Reading) {
    let [operation, archive, members @ ..] = &mut reading.line.operands[..] else { return };
    if operation.text.contains(['r', 'q', 'd', 'm', 's']) {
        archive.purpose = Purpose::Build;
    }
    let purpose = match operation.text {
        letters if letters.contains(['r', 'q']) => Purpose::Read,
        letters if letters.contains('x') => Purpose::Build,
        _ => Purpose::Text,
    };
    members.iter_mut().for_each(|member| member.purpose = purpose);
}

/// Targets are names, but a variable may carry a path into a recipe.
fn make(reading: &mut Reading) {
    let variables = reading.line.operands.iter_mut().filter(|operand| operand.text.contains('='));
    variables.for_each(|variable| variable.purpose = Purpose::Mention);
    crate::programs::tasks::run_recipes(reading);
}

/// `cmake -E` copies, removes and prints files.
fn cmake(reading: &mut Reading) {
    if reading.has("-E") {
        reading.repurpose(Purpose::Input, Purpose::Mention);
    }
}

fn rustc(reading: &mut Reading) {
    if matches!(reading.values("--print")[..], [wanted] if wanted.text == "sysroot") {
        print_directory(reading);
    }
}

fn go_env(reading: &mut Reading) {
    let directories = ["GOPATH", "GOROOT", "GOMODCACHE", "GOCACHE"];
    if matches!(reading.operands()[..], [name] if name.text.is_one_of(&directories)) {
        print_directory(reading);
    }
}

fn fix(reading: &mut Reading) {
    if reading.has_any(&["--write", "--fix"]) {
        reading.repurpose(Purpose::Input, Purpose::Mention);
    }
}

fn ruff_format(reading: &mut Reading) {
    if reading.has("--check") {
        reading.repurpose(Purpose::Mention, Purpose::Input);
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{check, check_output};

    #[test]
    fn a_toolchain_names_its_directories() {
        check_output(&[("go env GOPATH", "/…\n"), ("npm root -g", "/…\n"), ("go env", "?")]);
    }

    #[test]
    fn sources_are_read_and_results_built() {
        check(&[
            (
                "gcc-13 -O2 -Wall -std=c11 -I inc -DX=1 -include h a.c -lm -o b",
                "metadata inc, read h, edit b, read a.c, b=built",
            ),
            ("ar rcs a b", "edit a, read b, a=built"),
            ("ar t a b", "read a"),
            ("cc @flags", "read flags"),
            ("make -C d -f m -j4 secret V=a", "in d, read m, mention a"),
            ("cargo +nightly test -p x secret", ""),
            ("cargo run -- a", "mention a"),
            ("go test -run secret --count=1 ./a", "input ./a"),
            ("go build -o b .", "edit b, b=built"),
            ("gofmt -l a", "input a"),
            ("gofmt -s -w a", "mention a"),
            ("black --check a", "input a"),
            ("pytest -k secret a.py::test", "input a.py"),
        ]);
    }
}
