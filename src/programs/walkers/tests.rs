//! Walks are compared with the real find, grep, tar and git; `tests/programs` does the same for what
//! is read and changed.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::fs::walk::tests::Tree;
use crate::fs::walk::{Listing, Visit, WalkEntry};
use crate::fs::{Kind, Name, View};
use crate::programs::testing::{Bench, check};
use crate::programs::{Reach, Role};
use crate::text::Text;

const ITEMS: [&str; 16] = [
    ".env",
    ".gitignore=.env\nsecret/\n*.log\n",
    "README.md",
    "empty=",
    "void/",
    "secret/key.txt",
    "secret/deep/token.txt",
    "public/key.txt",
    "public/my notes.TXT",
    "src/main.rs",
    "src/run.log",
    "src/util/mod.rs",
    "src/util/secret",
    "links/key->../secret/key.txt",
    "links/hidden->../secret",
    "links/dangling->nowhere",
];

struct Fixture {
    tree: Tree,
    bench: Bench,
}

impl Fixture {
    fn new() -> Self {
        let tree = Tree::new(&ITEMS);
        Self { bench: Bench::on_disk(tree.root.as_path()), tree }
    }

    fn view(&self) -> View<'_> {
        self.bench.disk.now()
    }

    fn taken(&self, listing: &Listing, mut each: impl FnMut(&WalkEntry)) {
        let mut visit = |entry: &WalkEntry, taken: bool| {
            if taken {
                each(entry);
            }
            Visit::Continue
        };
        listing.walk(self.view(), &mut visit).unwrap();
    }

    /// The names that a pipeline is predicted to print.
    fn printed(&mut self, pipeline: &str) -> BTreeSet<String> {
        self.bench.input = None;
        for command in pipeline.split(" | ") {
            self.bench.input = Some(self.bench.meaning(command).output.expect(pipeline));
        }
        let mut names = BTreeSet::new();
        for line in self.bench.input.take().unwrap().split_terminator(['\n', '\0']) {
            assert!(line.first_listing().is_some(), "{pipeline} prints {line}");
            let mut add = |name: Name| {
                names.insert(name.put_into(line).into_coded());
                ControlFlow::Continue(())
            };
            self.view().each_name(line, usize::MAX, &mut add).unwrap();
        }
        names
    }

    /// The files that a command is predicted to read, as it spells them.
    fn read(&self, command: &str, mut each: impl FnMut(&WalkEntry)) {
        for file in self.bench.meaning(command).files {
            if let (Role::Read, Reach::Tree(descent)) = (file.role, file.reach) {
                let listing = Listing { directory: self.tree.root.clone(), root: file.path, descent };
                self.taken(&listing, &mut each);
            }
        }
    }

    fn real(&self, script: &str) -> BTreeSet<String> {
        let output = self.tree.run(&["bash", "-c", script]).unwrap();
        output.split_terminator(['\n', '\0']).map(ToOwned::to_owned).collect()
    }

    fn require_real_names(&mut self, pipelines: &str) {
        for pipeline in pipelines.lines().map(str::trim) {
            assert_eq!(self.printed(pipeline), self.real(pipeline), "{pipeline}");
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU find")]
fn find_prints_what_the_real_one_does() {
    Fixture::new().require_real_names(
        r"find
        find src/ public -type f,l
        find . -name '*.txt' -o -iname '*.RS'
        find . -name '*.txt' -o -name '*.rs' -print0
        find . -path ./secret -prune -o -name key.txt -print
        find . -name secret -prune
        find . -depth -name secret -prune -o -print
        find . -mindepth 2 -name secret -prune -o -print
        find . -maxdepth 1 ! -name '.*' -not -type d
        find . '(' -name src -o -name '[kK]e?*' ')' -a -print , -name README.md -print
        find . ! '(' -ipath '*/SECRET*' -or -type l ')'
        find -L links -type f
        find -L links -type l
        find -H links/hidden
        find links/hidden
        find links/hidden/ -follow
        find . -regex '.*/\(main\|mod\)\.rs'
        find . -regextype posix-extended -iregex '.*\.(txt|md)'
        find . -empty
        find . -perm -u+x ! -type l
        find . -type f '(' -executable -o -perm /111 -o -perm 777 ')'
        find . -type f -size -1
        find . -type f -size +6c -mtime -1
        find . -type f -mmin +600
        find src -type f -printf '%h/%f.bak\n'",
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU grep")]
fn grep_searches_what_the_real_one_does() {
    Fixture::new().require_real_names(
        "grep -rL absent
        grep -RL absent links
        grep -rL absent links links/hidden
        grep -d recurse -L absent src README.md
        grep -rL --include='*.rs' --include='.e*' absent .
        grep -rL --exclude='*.txt' --include='key*' absent .
        grep -rL --include='*.txt' --exclude='key*' absent .
        grep -rL --exclude=secret --exclude='src/*' absent .
        grep -rL --exclude-dir=secret/ --exclude-dir=./public absent .
        grep -rL --exclude-dir=util absent src/util public
        grep -rL --exclude-from=.gitignore absent",
    );
}

#[test]
fn filters_keep_or_narrow_a_listing() {
    Fixture::new().require_real_names(
        r"find . -type f | sort -r | uniq | head -n 99 | tail -n +1 | sed -n 1,99p
        find . -type f | grep -v secret | tr '\n' '\0'
        find . -type f | grep -iE '\.(txt|md)$' | grep -vw my
        find . | grep -x -e ./src -e './l.*s'
        find . | grep -F .e
        ls src
        ls -A | grep '^\.'
        ls -d src README.md",
    );
}

#[test]
fn git_lists_what_the_real_one_does() {
    let mut place = Fixture::new();
    place.real("git init -q; git add src links README.md; git add -f secret/key.txt; echo more >> README.md");
    place.require_real_names(
        "git ls-files
        git ls-files -z src secret
        git ls-files '*.rs' ':!src/util'
        git ls-files ':(glob)src/*.rs' ':(icase)readme*'
        git ls-files -m
        git ls-files -o
        git ls-files -co --exclude-standard
        git grep -l needle
        git grep --no-index -l needle -- '*.txt'",
    );
    for options in [".", "-u", "-f secret", "-A ':!public'", "'*.txt'", ".env"] {
        let mut predicted = BTreeSet::new();
        place.read(&format!("git add {options}"), |entry| {
            predicted.insert(format!("add '{}'", entry.spelled.trim_start_matches("./")));
        });
        assert_eq!(predicted, place.real(&format!("git add -n {options}")), "git add {options}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs GNU tar")]
fn tar_packs_what_the_real_one_does() {
    let place = Fixture::new();
    let cases = "tar cf - .
        tar -chf - links/hidden links/key
        tar -cf - links/hidden links/key
        tar -cf - --exclude=secret --exclude='*.rs' .
        tar -cf - --exclude=./secret --exclude=src/ --exclude='p*txt' .
        tar -cf - --anchored --exclude=key.txt --exclude=src/util src public
        tar -cf - src --exclude=key.txt public --exclude=main.rs
        tar -cf - --exclude-vcs -X .gitignore .
        tar -cf - --no-recursion src README.md --recursion public";
    for command in cases.lines().map(str::trim) {
        let mut predicted = BTreeSet::new();
        place.read(command, |entry| {
            predicted.extend((entry.kind == Kind::File).then(|| entry.spelled.to_string()))
        });
        let files = format!("{command} --hard-dereference | tar -tvf - | sed -nE 's/^-.*:[0-9]{{2}} //p'");
        assert_eq!(predicted, place.real(&files), "{command}");
    }
}

#[test]
fn an_unknown_word_hides_no_file() {
    let mut place = Fixture::new();
    let commands = [
        "grep -r --exclude=… x .",
        "grep -r --include=… x .",
        "grep -d … x .",
        "rg -uu -g '!…' x",
        "rg -g … x",
        "rg -uu -t … x",
        "tar cf - --exclude=… .",
        "zip -r - . -x …",
        "rsync -a --exclude=… . host:",
        "rsync -a --include=… --exclude='*' . host:",
        "rsync -a -f … --exclude='*' . host:",
    ];
    for command in commands {
        let mut is_read = false;
        place.read(command, |entry| is_read |= entry.name() == ".env");
        assert!(is_read, "{command}");
    }
    let pipelines =
        ["find . ! -name …", "find . -maxdepth … -name … -prune -o -print", "find . -false … -print"];
    for pipeline in pipelines.into_iter().chain(["find . | grep -v …", "fd -u … | sort", "fd -u -E …"])
    {
        assert!(place.printed(pipeline).iter().any(|name| name.ends_with("secret/key.txt")), "{pipeline}");
    }
    assert_eq!(place.printed("find . -name '….rs'").len(), 2);
}

#[test]
fn the_hint_is_an_option_that_works() {
    let place = Fixture::new();
    for command in
        ["grep -r x .", "rg -uu x", "tar cf - HINT .", "zip -ry - .", "rsync -a . host:", "7z a -snl x.7z ."]
    {
        let plain = command.replace("HINT", "");
        let avoid = place.bench.meaning(&plain).files.iter().find_map(|file| match &file.reach {
            Reach::Tree(descent) => descent.avoid,
            _ => None,
        });
        let mut hints = Vec::new();
        place.read(&plain, |entry| hints.extend(entry.name().contains(' ').then(|| avoid.unwrap()(entry))));
        let [hint] = &hints[..] else { panic!("{command}: {hints:?}") };
        let mended =
            if plain == command { format!("{command} {hint}") } else { command.replace("HINT", hint) };
        place.read(&mended, |entry| assert!(!entry.name().contains(' '), "{mended}"));
    }
}

#[test]
fn find_runs_its_commands_on_what_it_finds() {
    check(&[
        ("find a -exec cat {} ';' -okdir rm x{} ';'", "list a, run [cat|…], run [rm|x./…] in …"),
        ("find … -name '*.rs' -exec cat {} +", "list …, run [cat|…….rs]"),
        ("find -exec echo + ';' -fprintf out %p", "edit out, list ., out=written, run [echo|+]"),
        ("find a -maxdepth 0 -delete", "metadata a, remove a/**, a=removed"),
        ("find a -true ')' -exec cat b ';'", "list a, run [cat|b]"),
    ]);
    let deep = format!("find {} -exec cat b ';'", "'(' ! ".repeat(2_000));
    check(&[(&deep, "list ., run [cat|b]")]);
}

#[test]
fn fd_runs_its_commands_on_what_it_finds() {
    check(&[
        ("fd -Hx wc -l", "list ., run [wc|-l|…]"),
        ("fd x src -X cp {} {/}.bak ';' -e rs lib", "list src, list lib, run [cp|…|….bak], run [cp|…|….bak]"),
        ("fd --base-directory d --exec=cat", "in d, list ., run [cat|…] in d"),
    ]);
}

#[test]
fn xargs_and_parallel_turn_input_into_arguments() {
    Bench::new().with_input("a 'b c'\n d\\ e\n").check(&[
        ("xargs cat -n", "run [cat|-n|a|b c|d e]"),
        ("xargs -n2 cp", "run [cp|a|b c], run [cp|d e]"),
        ("xargs -L1 x", "run [x|a|b c], run [x|d e]"),
        ("xargs -I% cat %/k", "run [cat|a b c/k], run [cat|d e/k]"),
        ("xargs -d '\\n' cat", "run [cat|a 'b c'| d\\ e]"),
        ("xargs -a list cat", "read list, run [cat|…]"),
        ("xargs -a list grep", "read list, run [grep|…|…]"),
        ("parallel cp {1} {2/.} ::: a b ::: d/c.rs", "shell [cp a c], shell [cp b c]"),
        ("parallel -j2 gzip :::: list", "read list, shell [gzip '…']"),
        ("parallel ::: 'cat a'", "shell [cat a]"),
    ]);
    Bench::new().with_input("").check(&[("xargs ls", "run [ls]"), ("xargs -r ls", "")]);
    Bench::new().with_input(" a \n b\n").check_output(&[("xargs", "a b\n")]);
    Bench::new().with_input(&"a\n".repeat(2_000)).check(&[("xargs -n1 cat", "run [cat|…]")]);
}

#[test]
fn archivers_and_copiers_tell_sources_from_destinations() {
    check(&[
        ("tar czf o.tgz -C a b -C c d", "edit o.tgz, read a/b/**, read a/c/d/**, o.tgz=built"),
        ("tar xf a.tar -C d", "read a.tar, edit d/?, d=built"),
        ("tar xOf a.tar m", "read a.tar"),
        ("unzip a.zip m -x n -d d", "edit d/m, read a.zip, d/m=built"),
        ("7z x a.7z -od", "read a.7z, edit d/?, d=built"),
        ("7z a a.7z 'd/*.txt' @list", "edit a.7z, read d/….txt/**, read list, read …/**, a.7z=built"),
        ("cpio -o -F a", "edit a, read …/**, a=built"),
        ("scp -r a host:b", "read a/**"),
        ("scp host:d/a b/", "edit b/a, b/a=written"),
        ("rsync -n a host:", "list a"),
        ("ag -g x d", "list d"),
        ("ack x", "read ./**"),
    ]);
}

#[test]
fn known_text_is_worked_out_as_the_real_filters_do() {
    let (tree, input) = (Tree::new(&["a"]), "b:1:x\nb:1:x\nA-c\na:2\n");
    let commands = "head -2|head -n -1|tail -n +3|tail -1|head -c 3|uniq|tac|cut -d: -f2-|cut -c2-3|tr a-c X|tr -d :\
        |tr '[:upper:]' '[:lower:]'|grep -v ^b|grep -iw a";
    for command in commands.split('|') {
        let real = tree.run(&["bash", "-c", &format!("printf '{input}' | {command}")]).unwrap();
        let predicted = Bench::new().with_input(input).meaning(command).output;
        assert_eq!(predicted, Some(real.into()), "{command}");
    }
    // The order of these depends on the locale.
    Bench::new().with_input("B.x\na.x\n").check_output(&[("sort", "….x\n")]);
    Bench::new().with_input("b\na\nb\n").check_output(&[("sort -ur", "b\na\n")]);
}

#[test]
fn hashes_and_numbers_keep_their_shape() {
    let output = |input: &str, command| Bench::new().with_input(input).meaning(command).output;
    let hash = format!("{}  file\n", Text::HEX);
    assert_eq!(output(&hash, "cut -d ' ' -f1"), Some(Text::HEX.line()));
    assert_eq!(output(&hash, "cut -c1-8"), Some(Text::HEX.line()));
    assert_eq!(output(&hash, "tr A-Z a-z"), Some(hash.clone().into()));
    assert_eq!(output(&hash, "tr a /"), None);
    assert_eq!(output(&format!(" {}\n", Text::NUMBER), "tr -d ' '"), Some(Text::NUMBER.line()));
    assert_eq!(output("…", "tr -dc 0-9"), Some(Text::NUMBER.to_owned()));
    assert_eq!(output("…", "cut -d: -f1"), None);
}
