//! `cd` and the directory stack.

use std::rc::Rc;
use std::sync::Arc;

use super::Call;
use crate::effects::{Cause, Directory, Role};
use crate::fs::{AbsPath, Kind, Last};
use crate::shell::record::plain_use;
use crate::shell::state::{State, States, Status};
use crate::shell::value::{Array, Variable};
use crate::shell::{Shell, code};
use crate::text::{Text, TextBuf, text};
use crate::{Context, limits};

/// Zsh keeps the previous directory to itself, whatever is assigned to `OLDPWD`. No variable has this name.
const PREVIOUS: &str = "~-";

pub(super) fn cd(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let last_mode = flags.given.iter().rev().find(|(letter, ..)| matches!(letter, 'L' | 'P'));
    let physical = last_mode.map_or(state.options.physical, |(letter, ..)| *letter == 'P');
    let physical = physical || state.is_zsh() && (flags.has('P') || state.options.physical);
    let is_loose = call.line.fields.loose_from.is_some();
    if call.has_unknown_letter(&flags) && !state.is_zsh() {
        return vec![state.ending(Status::Code(2))];
    }
    // To zsh, what is no option is an operand.
    let is_operand = flags.given.iter().any(|(letter, ..)| !"LPqs".contains(*letter)) && state.is_zsh();
    let operands = if is_operand { call.arguments() } else { flags.operands };
    let target = match operands {
        [] => state.variable("HOME", shell.context).scalar(),
        [only] if only == "-" => {
            let previous = state.previous_directory(shell.context);
            if !state.is_zsh() {
                state.print(text!("{}\n", previous.as_deref().unwrap_or_default()));
            }
            previous
        }
        [only] if state.is_zsh() && is_position(only) => return anywhere_on_stack(shell, call, state),
        [only] => Some(only.clone()),
        several if is_loose => Some(shell.choices.pick(several.to_vec())),
        // zsh puts the second word in place of the first in the current path.
        [old, new] if state.is_zsh() => {
            Some(state.directory.logical.coded().replacen(old.coded(), new.coded(), 1).into())
        }
        _ => None,
    };
    let may_fail = target.is_none() || is_loose || operands.len() > 1;
    let mut ends = target.map_or(States::new(), |target| go(shell, call, &target, physical, &state));
    ends.extend(may_fail.then(|| state.ending(Status::ERROR)));
    ends
}

/// The states after changing to `target`, or failing to.
fn go(shell: &mut Shell, call: &Call, target: &Text, physical: bool, state: &State) -> States {
    let target = shell.choices.pin(target, shell.disk);
    let word = call.words().iter().rposition(|word| *word == target).filter(|word| *word > 0);
    shell.record_arguments(
        call.line,
        call.invocation,
        &state.directory,
        [plain_use(&target, word, Role::Metadata)],
    );
    let mut ends = States::new();
    for place in searched(shell, &target, state) {
        let (found, is_sure) = attempt(shell, &place, physical, state);
        // A place of the search path that is missing now is not worth following.
        if place == target || is_sure || shell.files(state).kind_here(&place) != Kind::Missing {
            for mut end in found.into_iter().map(|directory| arrived(shell, directory, state)) {
                if place != target && !state.is_zsh() {
                    end.print(text!("{}\n", end.directory.logical));
                }
                ends.push(end);
            }
        }
        if is_sure {
            shell.net.settled += 1;
            return ends;
        }
    }
    ends.push(state.clone().ending(Status::ERROR));
    ends
}

/// The places that `cd` tries, in order.
fn searched(shell: &Shell, target: &Text, state: &State) -> Vec<TextBuf> {
    let is_anchored = target.starts_with('/') || matches!(target.before('/').known(), Some("." | ".."));
    let search = state
        .variable("CDPATH", shell.context)
        .scalar()
        .filter(|search| !is_anchored && !search.is_surely_empty());
    let mut places: Vec<_> =
        search.iter().flat_map(|search| search.split(':')).map(|place| place.join_path(target)).collect();
    // Zsh tries the current directory first, unless the list gives it a place.
    let is_listed =
        search.iter().flat_map(|search| search.split(':')).any(|place| place.is_one_of(&["", "."]));
    places.insert(if state.is_zsh() && !is_listed { 0 } else { places.len() }, target.to_owned());
    places.extend(
        target
            .known()
            .filter(|_| state.options.cdable_vars)
            .and_then(|name| state.variable(name, shell.context).scalar()),
    );
    places
}

/// Where changing to `target` may lead, and whether it surely works.
fn attempt(shell: &Shell, target: &Text, physical: bool, state: &State) -> (Vec<Directory>, bool) {
    let (view, root, here) = (shell.disk.now(), AbsPath::root(), &*state.directory);
    let target = view.anchored(target);
    let by_kernel = || {
        let reals = view.resolve(&here.real, &*target, Last::Follow).into_iter();
        reals.map(Directory::physical).collect::<Vec<_>>()
    };
    let real_kind = || shell.files(state).kind_here(&target);
    let (mut found, kind) = if physical && target.is_surely_empty() && !state.is_zsh() {
        (Vec::new(), Kind::Missing)
    } else if physical {
        // Bash names the place by following its own way there anew, and the text may have changed a link on it.
        let mut found = by_kernel();
        let mut names = view.resolve(&root, here.logical.text().join_path(&*target), Last::Follow);
        names.retain(|name| view.has_changes() && found.iter().all(|it| it.real != *name));
        for Directory { real, .. } in found.clone() {
            found.extend(names.iter().map(|name| Directory { logical: name.clone(), real: real.clone() }));
        }
        (found, real_kind())
    } else {
        let logical = here.logical.join(&*target);
        // `a/..` is taken out by its text, but only if `a` is a directory.
        let parents = target
            .starts_before('/')
            .filter(|above| target.strip_prefix(*above).is_some_and(|rest| rest.starts_with("/..")))
            .map(|above| here.logical.join(above));
        let kinds: Vec<_> =
            parents.chain([logical.clone()]).map(|path| shell.files(state).kind(&root, &path)).collect();
        let kind = kinds.into_iter().find(|kind| *kind != Kind::Directory).unwrap_or(Kind::Directory);
        let reals = view.resolve(&root, &logical, Last::Follow).into_iter();
        let mut found: Vec<_> = reals.map(|real| Directory { logical: logical.clone(), real }).collect();
        // Where that leads nowhere, bash tries the path as the kernel reads it.
        match (kind != Kind::Directory && (here.logical != here.real || target.contains("..")))
            .then(real_kind)
        {
            Some(Kind::Directory) if !matches!(kind, Kind::Unknown | Kind::Link) => {
                (by_kernel(), Kind::Directory)
            }
            Some(Kind::Directory | Kind::Unknown) => {
                found.extend(by_kernel());
                (found, Kind::Unknown)
            }
            _ => (found, kind),
        }
    };
    if matches!(kind, Kind::File | Kind::Special) {
        found.clear();
    }
    let is_sure =
        kind == Kind::Directory && found.iter().all(|directory| !shell.disk.is_closed(&directory.real));
    (found, is_sure)
}

fn arrived(shell: &Shell, directory: Directory, state: &State) -> State {
    let mut next = state.clone();
    let mut previous = state.variable("PWD", shell.context).scalar().unwrap_or_default();
    if state.is_zsh() {
        previous = (&*state.directory.logical).into();
        next.variables.insert(PREVIOUS, Variable::text(previous.clone()));
    }
    next.variables.insert("OLDPWD", Variable::text(previous).exported());
    next.variables.settle("PWD", None);
    next.directory = Arc::new(directory);
    next.ending(Status::SUCCESS)
}

impl State {
    /// Where `cd -` leads.
    pub fn previous_directory(&self, context: &Context) -> Option<TextBuf> {
        if !self.is_zsh() {
            return self.variable("OLDPWD", context).scalar();
        }
        self.variables
            .own(PREVIOUS)
            .and_then(Variable::scalar)
            .or_else(|| Some((&*self.directory.logical).into()))
    }

    /// The current directory, then the stack.
    pub fn directories(&self) -> Vec<TextBuf> {
        std::iter::once((&*self.directory.logical).into()).chain(self.stack.values()).collect()
    }

    /// The index in [`Self::directories`] that `+N` or `-N` names.
    fn stack_index(&self, word: &Text) -> Option<usize> {
        let (number, last) = (word.trim_start_matches(['+', '-']).parse()?, self.stack.elements.size());
        if word.starts_with('-') {
            last.checked_sub(number)
        } else {
            Some(number).filter(|number| *number <= last)
        }
    }

    pub fn stack_entry(&self, word: &str) -> Option<TextBuf> {
        if self.stack.loose {
            Some(Text::PATH.into())
        } else {
            self.directories().into_iter().nth(self.stack_index(Text::new(word))?)
        }
    }

    fn set_stack(&mut self, stack: &[TextBuf]) {
        let stack = Array::new(stack.iter().cloned(), self.stack.loose);
        self.stack = Rc::new(if stack.elements.size() > limits::STACK {
            stack.join(&Array::default())
        } else {
            stack
        });
    }
}

fn is_position(word: &Text) -> bool {
    word.strip_prefix(['+', '-']).is_some_and(|digits| digits.parse::<usize>().is_some())
}

pub(super) fn pushd(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let flags = call.flags();
    let mut all = state.directories();
    if state.is_zsh() && !flags.given.is_empty() {
        return anywhere_on_stack(shell, call, state);
    }
    let home = state.variable("HOME", shell.context).scalar().filter(|_| state.is_zsh() && all.len() == 1);
    match if flags.operands.is_empty() { home.as_slice() } else { flags.operands } {
        [_, _, ..] if state.is_zsh() => return code::run_anything(shell, Cause::Argument, state),
        [target] if !is_position(target) => {
            let previous = state.previous_directory(shell.context).filter(|_| target == "-");
            all.insert(usize::from(flags.has('n')), previous.unwrap_or_else(|| target.clone()));
            let mut ends = enter_top(shell, call, &all, flags.has('n'), &state);
            ends.iter_mut()
                .filter(|end| end.status != Status::SUCCESS)
                .for_each(|end| end.stack = state.stack.clone());
            return ends;
        }
        _ if state.stack.loose || call.line.fields.loose_from.is_some() => {
            return anywhere_on_stack(shell, call, state);
        }
        [] if flags.has('n') => return vec![state.ending(Status::SUCCESS)],
        [] if all.len() > 1 => all.swap(0, 1),
        [position] => match state.stack_index(position) {
            Some(index) => all.rotate_left(index),
            None => return vec![state.ending(Status::ERROR)],
        },
        _ => return vec![state.ending(Status::ERROR)],
    }
    // The stack is turned before the change of directory, and stays so if that fails.
    state.set_stack(&all[1..]);
    enter_top(shell, call, &all, flags.has('n'), &state)
}

pub(super) fn popd(shell: &mut Shell, call: &Call, state: State) -> States {
    let flags = call.flags();
    let mut all = state.directories();
    let is_unusual = state.is_zsh() && !call.arguments().is_empty();
    if is_unusual || state.stack.loose || flags.operands.iter().any(|word| !word.is_known()) {
        return anywhere_on_stack(shell, call, state);
    }
    let index =
        flags.operands.first().map_or(Some(0), |word| state.stack_index(word).filter(|_| is_position(word)));
    let Some(index) = index.filter(|_| all.len() > 1) else { return vec![state.ending(Status::ERROR)] };
    let stays = flags.has('n') || index > 0;
    all.remove(if stays { index.max(1) } else { 0 });
    enter_top(shell, call, &all, stays, &state)
}

/// Makes `all` the directories: changes to the first, unless the shell `stays`.
fn enter_top(shell: &mut Shell, call: &Call, all: &[TextBuf], stays: bool, state: &State) -> States {
    let Some((top, stack)) = all.split_first() else { return vec![state.clone()] };
    let mut ends = if stays {
        vec![state.clone().ending(Status::SUCCESS)]
    } else {
        go(shell, call, top, state.options.physical, state)
    };
    for end in ends.iter_mut().filter(|end| end.status == Status::SUCCESS) {
        end.set_stack(stack);
        end.print(if end.is_zsh() { Text::ANY.into() } else { Text::ANY.line() });
    }
    ends
}

/// The order of the stack is lost, so any of its directories may come next.
fn anywhere_on_stack(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let all = [
        state.directories(),
        // With an empty stack, zsh's `pushd` goes home.
        Vec::from_iter(state.variable("HOME", shell.context).scalar().filter(|_| state.is_zsh())),
        call.flags().operands.iter().filter(|word| !is_position(word)).cloned().collect(),
    ]
    .concat();
    state.stack = Rc::new(Array::new(all.clone(), true).join(&Array::default()));
    let mut ends: States =
        all.iter().flat_map(|target| go(shell, call, target, state.options.physical, &state)).collect();
    ends.push(state.ending(Status::Either));
    ends
}

pub(super) fn dirs(_: &mut Shell, call: &Call, mut state: State) -> States {
    if call.flags().has('c') {
        state.stack = Rc::default();
        return vec![state.ending(Status::SUCCESS)];
    }
    state.print(text!("{}\n", Text::ANY));
    vec![state.ending(Status::Either)]
}

pub(super) fn pwd(shell: &mut Shell, call: &Call, mut state: State) -> States {
    let physical = call.flags().given.last().map_or(state.options.physical, |(letter, ..)| *letter == 'P');
    let Directory { logical, real } = &*state.directory;
    let directory = if physical && logical != real {
        // Bash follows the links anew, and the text may have changed one.
        let reals = shell.disk.now().resolve(real, logical, Last::Follow);
        shell.choices.pick(reals.iter().chain([real]).map(|real| TextBuf::from(&**real)).collect())
    } else {
        (&**logical).into()
    };
    state.print(text!("{directory}\n"));
    vec![state.ending(Status::success_if(call.arguments().iter().all(|word| word == "-P" || word == "-L")))]
}
