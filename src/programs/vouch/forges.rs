//! The conditions on which a query through `gh` is vouched for.

use super::usual::keeps_to_input;
use crate::programs::Reading;
use crate::programs::line::Argument;
use crate::text::Text;

/// No argument names another host, which would get whatever the rest of it holds, or prints a variable.
pub(in crate::programs) fn stays_on_github(reading: &Reading) -> bool {
    let is_repository = |name: &Text| name.is_known() && !name.contains(':') && name.split('/').count() <= 2;
    let is_here = |operand: &Argument| match operand.text {
        text if text.starts_with("https://github.com/") => true,
        text if reading.line.name.starts_with("gh repo") => is_repository(text),
        text => !text.may_leave() && !text.contains("://") && !text.starts_with("git@"),
    };
    reading.line.operands.iter().all(is_here)
        && reading.values("--repo").iter().all(|repository| is_repository(repository.text))
        && reading.values("--jq").iter().all(|filter| keeps_to_input(filter.text))
}

/// A field makes the request a POST unless the method is named. GraphQL asks by POST too.
pub(in crate::programs) fn only_asks(reading: &Reading) -> bool {
    let fields = [reading.values("--field"), reading.values("--raw-field")].concat();
    let is_header = |header: &Argument| {
        header.text.before(':').to_ascii_lowercase().is_one_of(&["accept", "x-github-api-version"])
    };
    let is_question = |field: &Argument| {
        !field.text.may_be_code() && !field.text.contains("=@") && !field.text.contains("mutation")
    };
    let methods = reading.values("--method");
    let is_graph = matches!(reading.line.operands[..], [endpoint] if endpoint.text == "graphql");
    methods.iter().all(|method| method.text.eq_ignore_ascii_case("GET"))
        && (fields.is_empty() || is_graph || !methods.is_empty())
        && fields.iter().all(is_question)
        && reading.values("--header").iter().all(is_header)
}
