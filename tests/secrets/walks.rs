//! The guards stay out of the dependency and build folders that git ignores.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use shellscope::{Decision, DirectoryEntries, FileStatus, FileSystem, LocalFileSystem, Policy, Request};

use crate::project::Project;

/// This machine's files, with a note of each directory that is listed.
#[derive(Debug)]
struct Watched(Arc<Mutex<Vec<PathBuf>>>);

impl FileSystem for Watched {
    fn status(&self, path: &Path) -> io::Result<FileStatus> {
        LocalFileSystem.status(path)
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        LocalFileSystem.link_target(path)
    }

    fn entries(&self, directory: &Path) -> io::Result<DirectoryEntries<'_>> {
        self.0.lock().unwrap().push(directory.to_owned());
        LocalFileSystem.entries(directory)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        LocalFileSystem.open(file)
    }

    fn is_local(&self) -> bool {
        true
    }
}

#[test]
fn no_guard_lists_what_lies_in_node_modules() {
    let project =
        Project::after("put node_modules/left/test/.env foo=1; put web/node_modules/a/b/key.pem foo");
    let commands = [
        "grep -r foo .",
        "grep -R foo",
        "rg -uu foo",
        "grep -rn foo node_modules",
        "grep -rn foo node_modules/left",
        "cd node_modules && grep -r foo .",
        "find . -type f | xargs grep foo",
        "find node_modules -type f -exec cat {} +",
        "cp -r node_modules /tmp/copy",
        "cp -a node_modules web/more",
        "rsync -a node_modules/ /tmp/copy/",
        "tar czf /tmp/modules.tgz node_modules",
        "mv node_modules /tmp/old",
        "rm -rf node_modules",
        "cat \"$(some-tool)/nothing.txt\"",
    ];
    let mut faults = Vec::new();
    for command in commands {
        let listed = Arc::default();
        let context = project.context().with_file_system(Watched(Arc::clone(&listed)));
        let decision =
            Policy::starter().check(Request::Command(&project.relocate(command)), &context).decision();
        let mut listed = listed.lock().unwrap();
        listed.retain(|directory| directory.iter().any(|name| name == "node_modules"));
        faults.extend(
            (decision != Decision::Allow || !listed.is_empty())
                .then(|| format!("{command}: {decision}, {listed:?}")),
        );
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_long_walk_still_finds_each_kind_of_name() {
    let project = Project::after("mkdir -p many/z/z; for n in {1..900}; do : >many/$n.js; done");
    assert_eq!(project.check("grep -r TOKEN many").decision(), Decision::Allow);
    for name in ["a.env", ".env.local", "id_rsa", "clé.pem", "deploy_key", "credentials.json"] {
        let file = project.path("ws/many/z/z").join(name);
        std::fs::write(&file, "TOKEN=abc123").unwrap();
        assert_eq!(project.check("grep -r TOKEN many").decision(), Decision::Deny, "{name}");
        std::fs::remove_file(file).unwrap();
    }
}
