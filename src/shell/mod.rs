//! The abstract interpreter. Knows nothing of tree-sitter or of rules.
//!
//! It runs the text as bash or zsh would, on a small set of possible states instead of one. Values are
//! [`Text`], with holes for the parts that are known only at run time.

mod budget;
mod builtins;
mod choices;
mod code;
mod compound;
mod expand;
mod files;
mod flows;
mod inner;
mod jobs;
mod listed;
mod lists;
mod loops;
mod merge;
mod net;
mod opaque;
mod options;
mod output;
mod program;
mod record;
mod redirect;
mod simple;
mod source;
mod state;
mod synonyms;
mod table;
mod value;
mod variables;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use self::budget::Budget;
use self::choices::Choices;
use self::expand::Narrowing;
use self::flows::{Flows, Origins};
pub(crate) use self::net::Net;
use self::record::Recorder;
use self::source::Source;
use self::state::{State, Status};
use self::variables::Variables;
use crate::effects::{Cause, Directory, Effects, Role, Span};
use crate::fs::{AbsPath, Disk, Kind, Last};
use crate::limits::{self, Limit};
use crate::text::{Hole, SharedText, Text};
use crate::{Context, Dialect, syntax};

/// The text of a request, as one shell reads it.
pub(crate) struct Parsed<'a> {
    text: &'a str,
    dialect: Dialect,
    list: syntax::List,
}

impl<'a> Parsed<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self { text, dialect, list: syntax::parse(text, dialect) }
    }

    /// Whether zsh would surely do just what bash does.
    pub fn is_portable(&self, context: &Context) -> bool {
        !context.variables.contains_key("CDPATH")
            && syntax::plain_commands(self.text, &self.list)
                .is_some_and(|all| all.iter().all(builtins::is_portable))
    }

    /// What running it may do, and the net for a second run if some of it is never reached.
    pub fn run(&self, context: &Context, disk: &Disk, net: Net) -> (Effects, Option<Net>) {
        let mut shell = Shell { net, ..Shell::new(self.text, context, disk) };
        shell.check(self.text);
        shell.scope.name = Text::new(if self.dialect.is_zsh() { "zsh" } else { "bash" }).into();
        let mut states = shell.first_states();
        states.iter_mut().for_each(|state| state.start_as(self.dialect));
        let ends = lists::run_lines(&mut shell, &self.list, states);
        shell.budget.start_command();
        code::end_shell(&mut shell, ends);
        shell.catch_up_on_jobs();
        shell.recorder.effects.note_overwrites();
        shell.recorder.effects.unreached = shell.net.unreached();
        (shell.recorder.effects, shell.net.cast())
    }
}

/// What opening one path does.
pub(crate) fn open(path: &str, role: Role, context: &Context, disk: &Disk) -> Effects {
    let mut shell = Shell::new(path, context, disk);
    if shell.check(path) {
        // The hosts' file tools expand a tilde.
        let in_home = context.home.as_ref().zip(path.strip_prefix("~/"));
        let spelled = in_home.map_or(path.to_owned(), |(home, rest)| format!("{}/{rest}", home.path));
        for state in shell.first_states().iter().take(1) {
            shell.record_path(&state.directory, Text::new(&spelled), role, &(0..path.len()));
            // A tool that edits a file shows what it holds.
            if role == Role::Read || shell.files(state).kind_here(Text::new(&spelled)) != Kind::Missing {
                shell.tracer(state, None).open(Text::new(&spelled));
            }
        }
    }
    shell.recorder.effects
}

/// All that is the same in every state.
struct Shell<'a> {
    context: &'a Context,
    disk: &'a Disk,
    recorder: Recorder,
    choices: Choices,
    flows: Flows,
    scope: Scope,
    budget: Budget,
    net: Net,
    /// The texts that were parsed, as a script may be run from many states.
    parsed: HashMap<Dialect, HashMap<String, Rc<syntax::List>>>,
    /// The listings that tests have made of others.
    narrowed: HashMap<Narrowing, Hole>,
    /// The text mentions `$_`, which would otherwise only keep states apart.
    tracks_last_argument: bool,
    /// How the last command substitution of the current command ended.
    substituted: Option<Status>,
    /// The listing that was last printed or read from a variable may be several lines, and not just one name.
    is_list: bool,
    jobs: Vec<jobs::Job>,
    /// Counts the assignments so far.
    assignments: usize,
    /// The file whose text the last program printed, as `cat` does.
    copied: Option<SharedText>,
}

/// What holds for the commands inside another one, and is put back after it.
#[derive(Clone)]
struct Scope {
    source: Rc<Source>,
    /// The current command in the source.
    span: Span,
    /// `$0`.
    name: SharedText,
    /// The invocation that runs the current command.
    outer: Option<usize>,
    /// What the holes in its own text stand for.
    embedded: Origins,
    depth: usize,
    /// The depth of the call of the innermost function.
    function: Option<usize>,
    loops: usize,
    /// Process substitutions that are open.
    pipes: usize,
    /// The innermost stage of a pipeline, and its descriptors that are pipes.
    stage: Option<(Span, &'static [u32])>,
    /// A failure is tested for, so `set -e` lets it pass.
    tested: bool,
    /// The host may run the whole text in a test, where `set -e` does nothing.
    may_be_tested: bool,
    in_subshell: bool,
    in_trap: bool,
    may_return: bool,
}

impl<'a> Shell<'a> {
    fn new(text: &str, context: &'a Context, disk: &'a Disk) -> Self {
        let kept = syntax::readable(text);
        let scope = Scope {
            source: Source::request(kept),
            span: 0..text.len(),
            name: Text::new("bash").into(),
            outer: None,
            embedded: Origins::default(),
            depth: 0,
            function: None,
            loops: 0,
            pipes: 0,
            stage: None,
            tested: false,
            may_be_tested: context.in_host,
            in_subshell: false,
            in_trap: false,
            may_return: false,
        };
        Self {
            context,
            disk,
            recorder: Recorder::default(),
            choices: Choices::default(),
            flows: Flows::default(),
            scope,
            budget: Budget::default(),
            net: Net::default(),
            parsed: HashMap::new(),
            narrowed: HashMap::new(),
            tracks_last_argument: kept.contains("$_") || kept.contains("${_"),
            substituted: None,
            is_list: false,
            jobs: Vec::new(),
            assignments: 0,
            copied: None,
        }
    }

    /// Notes what is wrong with a request as a whole. Returns whether it is within the limit.
    fn check(&mut self, request: &str) -> bool {
        if request.len() > limits::TEXT_BYTES {
            self.unresolved(Cause::Limit(Limit::Text));
            return false;
        }
        if !Text::new(request).is_known() || request.contains('\0') {
            self.unresolved(Cause::Syntax);
        }
        true
    }

    fn first_states(&self) -> Vec<State> {
        let (root, workdir) = (AbsPath::root(), &self.context.workdir);
        let view = self.disk.now();
        let spelled = view.spell(&root, &root, workdir);
        let mut reals = view.resolve(&root, workdir, Last::Follow);
        if reals.is_empty() {
            reals.push(spelled.clone());
        }
        // A shell that is started behind a link knows the way there only if its parent sets `PWD`.
        let directories = reals.into_iter().flat_map(|real| {
            let unaware = (real != spelled).then(|| Directory::physical(real.clone()));
            std::iter::once(Directory { logical: spelled.clone(), real }).chain(unaware)
        });
        directories.map(|directory| State::new(Arc::new(directory), Variables::default())).collect()
    }

    /// Runs `inside` with a scope of its own.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = inside(self);
        self.scope = outer;
        result
    }
}
