//! The places to which a secret may be copied.

use crate::effects::flow::{Content, Sink};
use crate::effects::{Effect, EffectKind};
use crate::fs::{AbsPath, Last};
use crate::policy::judge::Judge;
use crate::policy::judge::paths::Hit;
use crate::policy::rule::Permission;
use crate::text::Text;

impl Judge<'_> {
    /// Whether a sink is a place that a rule covers. `below` is a file's way from the root of a copy.
    pub(super) fn is_kept(&self, effect: &Effect, sink: &Sink, below: &Text) -> bool {
        let path = match sink {
            Sink::File(path) => path.clone(),
            Sink::Copy(root) => root.join_path(below),
            _ => return false,
        };
        let view = self.analysis.disk.at(effect.moment);
        let reals = view.resolve(&effect.directory.real, &*view.anchored(&path), Last::Follow);
        !reals.is_empty() && reals.iter().all(|real| self.is_covered(real))
            || matches!(sink, Sink::File(_)) && self.is_moved_to_cover(effect, &reals)
    }

    fn is_covered(&self, real: &AbsPath) -> bool {
        let stop = |permission| self.path_rules(permission).stop(real, real, false);
        // With a secret in them, settings are protected; a committed file or a certificate still is not.
        let holds = |hit: Hit| real.name().ends_with("rc") || !self.is_left_out(&hit);
        [Permission::Show, Permission::Read].into_iter().filter_map(stop).any(holds)
    }

    /// Whether the very next command moves the file to a covered place, as in `sort .env >tmp && mv tmp .env`.
    fn is_moved_to_cover(&self, written: &Effect, reals: &[AbsPath]) -> bool {
        let (effects, disk) = (&self.analysis.effects, &self.analysis.disk);
        let follows = |next: &&Effect| {
            let between = self.text.get(written.span.end..next.span.start);
            between.is_some_and(|between| matches!(between.trim(), "&&" | ";" | ""))
        };
        // An option may keep it from replacing a file.
        let is_plain_move = |invocation: usize| {
            let mut own = effects.files.iter().filter(|file| file.invocation == Some(invocation));
            effects.invocations[invocation].words.len() == 3
                && own.any(|file| file.goes_away() && file.targets(disk) == reals)
        };
        let moves = effects.list.iter().filter(follows).filter_map(|next| match &next.kind {
            EffectKind::Flow(flow) => Some((next, flow)),
            _ => None,
        });
        let mut moves = moves.peekable();
        moves.peek().is_some()
            && moves.all(|(next, flow)| {
                matches!(effects.contents.get(flow.content), Some(Content::File(file)) if file.targets(disk) == reals)
                    && matches!(flow.sink, Sink::Copy(_))
                    && next.invocation.is_some_and(is_plain_move)
                    && self.is_kept(next, &flow.sink, Text::EMPTY)
            })
    }
}
