use super::rule::Permission;
use super::verdict::{Finding, Ground};
use crate::{Analysis, Context, Decision, Policy, Request, Verdict};

pub(super) fn request(_: &Policy, request: Request<'_>, _: &Analysis, _: &Context) -> Verdict {
    Verdict::new(vec![Finding {
        decision: Decision::Ask,
        ground: Ground::NoRule,
        permission: Permission::Bash,
        span: 0..request.text().len(),
        subject: request.text().to_owned(),
        spelling: None,
        directory: None,
        path: None,
        rule: None,
        hint: None,
        layer: None,
        invocation: None,
    }])
}
