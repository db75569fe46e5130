//! Compilers, build tools, test runners, formatters and linters.

use super::names::print_directory;
use crate::programs::Reading;
use crate::programs::entry::{Purpose, entry, table};

table! {
    "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" | "cpp" | "nvcc" | "gfortran" | "as" | "ld" => entry(
        "<read>...",
        "-o|--output=build -I=metadata -L=metadata -isystem=metadata -iquote=metadata -isysroot=metadata \
         -include=read -imacros=read -MF=write -MT= -MQ= -MD -MMD -MM -MP -T=read -D= -U= -l= -x= -O=? -W=? \
         -f=? -m=? -g=? -std=? -arch= -target= -framework= -Xlinker= -Xcompiler= -shared -static -pthread \
         -pedantic -pipe -pie -rdynamic -nostdlib -nostdinc -dumpversion -dumpmachine",
    ).then(response_files),
    "rustc" => entry(
        "<read>...",
        "-o=build --out-dir=build --edition= --crate-type= --crate-name= --target= --cfg= --emit= --print= \
         --explain= --extern=input -C|--codegen= -L= -l= -A= -W= -D= -Z=",
    ).then(rustc),
    "javac" | "kotlinc" => entry("+words <input>...", "-d=build -cp|-classpath|--class-path=input"),
    "tsc" => entry(
        "+words <input>...",
        "-p|--project=input --outDir=build --outFile=build -t|--target= -m|--module=",
    ),
    "nm" | "objdump" | "readelf" | "size" | "ldd" | "py_compile" => entry("<read>...", "-j|--section= -M= -x= -p=?"),
    "objcopy" => entry("<read> <build>", "-O|--output-target= -I|--input-target= -B= -j|--only-section= -R="),
    "ar" => entry("+raw <text> <read>...", "").then(archive),
    "otool" | "pdfinfo" | "ffprobe"
    | "identify" | "shellcheck" | "hadolint" | "yamllint" | "actionlint" | "mypy" | "pyright" | "flake8"
    | "pylint" | "staticcheck" | "unittest" | "cloc" | "tokei" => entry("<input>...", "--exclude= --ignore="),
    "strip" => entry("<update>.../-o <read>...", "-o=build -K= -N= -R="),
    "json.tool" => entry("<read> <write>", "--indent="),
    "make" => entry(
        "+gnu <text>...",
        "-C|--directory=chdir -f|--file|--makefile=read -I|--include-dir=metadata -j|--jobs=? \
         -l|--load-average=? -o|--old-file= -W|--what-if= -E|--eval=code -n|--dry-run|--just-print \
         -B|--always-make -k|--keep-going -s|--silent|--quiet",
    ).then(make),
    "ninja" => entry("<text>...", "-C=chdir -f=read -j= -k= -t="),
    "just" | "task" => entry(
        "+ordered <text> <mention>...",
        "-f|--justfile|-t|--taskfile=read -d|--working-directory|--dir=chdir -E|--dotenv-path=read",
    ),
    "cmake" => entry(
        "<input>...",
        "-S=metadata -B=build -G= -D=input -P=read -C=read -E=! --build=build --target= --config=",
    ).then(cmake),
    "cargo" => entry(
        "+subcommands +inherited +plus",
        "-C=chdir -Z= --config=input --color= --manifest-path=read --target-dir=build --target= \
         -p|--package= -F|--features= --bin= --example= --test= --bench= --profile= --exclude= -j|--jobs= \
         -r|--release -q|--quiet -v|--verbose",
    ),
    "cargo test" | "cargo t" | "cargo bench" | "cargo nextest" | "cargo build" | "cargo b" | "cargo check"
    | "cargo clippy" | "cargo doc" | "cargo tree" | "cargo add" | "cargo remove" | "cargo search" =>
        entry("<text>...", ""),
    "cargo new" | "cargo init" => entry("<build>", "--name= --edition= --vcs="),
    "go" => entry("+subcommands +inherited +words", "-C=chdir -tags= -ldflags= -gcflags= -mod= -p="),
    "go build" | "go install" | "go vet" | "go list" | "go test" => entry(
        "+words <input>...",
        "-o=build -run= -skip= -bench= -count= -timeout= -f= -coverprofile=write -cpuprofile=write \
         -memprofile=write",
    ),
    "go run" => entry("+words +ordered <input> <mention>...", ""),
    "go env" => entry("+words <text>...", "").then(go_env),
    "go doc" | "go get" | "go mod" | "go version" => entry("+words <text>...", ""),
    "golangci-lint" => entry("<input>...", "-c|--config=read -E|--enable= -D|--disable= --timeout=")
        .then(fix),
    "pytest" | "py.test" => entry(
        "<input>...",
        "-k= -m= -c=read -p= -n= -o= -W= --tb= --maxfail= --ignore= --deselect= --junitxml|--junit-xml=write",
    ),
    "jest" | "vitest" | "mocha" | "playwright" => entry(
        "<input>...",
        "-t|--testNamePattern= -g|--grep= -c|--config=read --reporter= --outputFile=write",
    ),
    "gofmt" | "goimports" | "gofumpt" | "shfmt" => entry("+words <input>...", "-w|--write -r= -i= -local=")
        .then(fix),
    "prettier" | "eslint" | "biome" | "stylelint" | "markdownlint" | "rubocop" | "clang-format" => entry(
        "<input>...",
        "-w|--write|--fix|-i|--apply --config=read --ignore-path=read --ignore-pattern= --ext= --parser= \
         -o|--output-file=write --stdin-filepath= --stdin-filename=",
    ).then(fix),
    "black" | "isort" | "rustfmt" => entry(
        "<mention>.../--check <input>...",
        "--check|--check-only|--diff -l|--line-length= --config=input --exclude= --edition= --profile=",
    ),
    "ruff" => entry(
        "+subcommands +inherited",
        "--config=input --select= --ignore= --exclude= --write|--fix --check|--diff",
    ),
    "ruff check" => entry("<input>...", "").then(fix),
    "ruff format" => entry("<mention>...", "").then(ruff_format),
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
