//! Rules, their formats and the decision. Knows nothing of the IR.

pub(crate) mod approval;
pub(crate) mod approve;
mod builder;
mod citation;
pub(crate) mod guards;
mod json;
mod judge;
pub(crate) mod layer;
pub(crate) mod lint;
pub(crate) mod load;
mod options;
pub(crate) mod pattern;
mod regex;
pub(crate) mod rule;
pub(crate) mod settings;
pub(crate) mod verdict;

use self::approval::Approvals;
pub use self::builder::PolicyBuilder;
pub use self::citation::Citation;
use self::guards::Guard;
use self::judge::Extent;
use self::layer::Layer;
use self::settings::{Level, Settings};
use self::verdict::Verdict;
use crate::{Analysis, Context, Request, analyze};

/// Rules in layers, ready to judge requests. Each layer is judged alone, and the strictest wins.
#[derive(Debug, Clone)]
pub struct Policy {
    pub(crate) layers: Vec<Layer>,
    pub(crate) settings: Settings,
}

impl Policy {
    /// It abstains, so everything asks.
    pub(crate) fn empty() -> Self {
        Self { layers: Vec::new(), settings: Settings::default() }
    }

    /// Judges a request. It never runs anything, and never fails: what cannot be known is unresolved.
    pub fn check(&self, request: Request<'_>, context: &Context) -> Verdict {
        self.judge(request, &analyze(request, context), context)
    }

    /// Judges a request, and lifts the asks that the user has approved for good.
    pub fn check_with(&self, request: Request<'_>, context: &Context, approvals: &Approvals) -> Verdict {
        approvals.apply(self.check(request, context))
    }

    /// Judges a request by its analysis, which [`analyze`] made of the same request and context.
    pub fn judge(&self, request: Request<'_>, analysis: &Analysis, context: &Context) -> Verdict {
        let mut verdict = judge::request(self, request, analysis, context, Extent::Everything);
        if let (Some(level), Request::Command(text)) = (self.settings.approve, request) {
            let approval =
                |analysis, context: &_| approve::command(self, level, &verdict, (text, analysis), context);
            let in_both = approval(analysis, context).and_then(|needed| match analysis.in_zsh() {
                Some(in_zsh) => {
                    Ok(needed.max(approval(in_zsh, &context.clone().with_dialect(crate::Dialect::Zsh))?))
                }
                None => Ok(needed),
            });
            verdict.approval = Some(in_both);
        }
        verdict
    }

    /// Judges only the files that a command reaches: for a host's tool that acts like that command.
    pub fn check_files_of(&self, command: &str, context: &Context) -> Verdict {
        let request = Request::Command(command);
        judge::request(self, request, &analyze(request, context), context, Extent::Files)
    }

    /// The guards that hold.
    pub fn guards(&self) -> impl Iterator<Item = Guard> {
        Guard::all().filter(|guard| self.layers.iter().any(|layer| layer.guard == Some(*guard)))
    }

    /// The level up to which commands are approved, if any are.
    pub fn approval_level(&self) -> Option<Level> {
        self.settings.approve
    }

    /// The same rules, approving up to another level.
    #[must_use]
    pub fn approving(mut self, level: Level) -> Self {
        self.settings.approve = Some(level);
        self
    }

    /// The same without the rule by which OpenCode's own settings ask about every command, if they have one. Such
    /// a rule only stands for the prompt that other hosts raise by themselves, and that approval is to spare.
    pub fn without_catch_all(&self) -> Option<Self> {
        approve::without_catch_all(self)
    }

    /// Whether work may be saved for undo, in place of a prompt.
    pub fn allows_undo(&self) -> bool {
        self.settings.undo
    }

    /// Whether some of its rules are only observed: see [`Verdict::observed`].
    pub fn observes(&self) -> bool {
        self.layers.iter().any(|layer| layer.observes)
    }

    /// The same policy out of observe mode.
    #[must_use]
    pub fn enforcing(mut self) -> Self {
        self.layers.iter_mut().for_each(|layer| layer.observes = false);
        self
    }

    /// Adds the layers of another policy, which can make verdicts stricter but never lift a rule.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.layers.extend(other.layers);
        self.settings.tighten(other.settings);
        self
    }
}
