//! JavaScript's syntax.

use super::{Syntax, operation};
use crate::programs::code::form::{Binding, Expr, Item};
use crate::programs::escapes::unescaped;
use crate::text::{Text, TextBuf};

pub(super) fn lower(it: Syntax) -> Option<Expr> {
    let field = |name| lower(it.field(name)?);
    Some(match it.kind()? {
        "program"
        | "statement_block"
        | "expression_statement"
        | "parenthesized_expression"
        | "await_expression"
        | "sequence_expression"
        | "lexical_declaration"
        | "variable_declaration"
        | "using_declaration"
        | "else_clause"
        | "finally_clause"
        | "export_statement"
        | "computed_property_name"
        | "template_substitution"
        | "labeled_statement"
        | "switch_statement"
        | "switch_body"
        | "class_static_block" => block(it)?,
        "identifier" | "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => it.name(),
        "property_identifier" | "private_property_identifier" => Expr::Text(it.text().into()),
        "this" | "super" => Expr::Instance,
        "import" => Expr::Library("require".into()),
        "meta_property" => Expr::Library(it.text().into()),
        "number" => it.number(),
        "true" | "false" => Expr::Truth(it.is("true")),
        "null"
        | "undefined"
        | "empty_statement"
        | "hash_bang_line"
        | "statement_identifier"
        | "export_clause"
        | "debugger_statement" => Expr::Nothing,
        "string" | "template_string" => Expr::call("text", string(it)?),
        "regex" => {
            let ignores_case = it.field("flags").is_some_and(|flags| flags.text().contains('i'));
            let source = it.field("pattern")?.text().replace("\\/", "/");
            Expr::Pattern([if ignores_case { "(?i)" } else { "" }, &source].concat().into())
        }
        "member_expression" => field("object")?.member(it.field("property")?.text()),
        "subscript_expression" => Expr::Index(Box::new(field("object")?), Box::new(field("index")?)),
        "call_expression" => call(field("function")?, it)?,
        "new_expression" => call(field("constructor")?, it)?,
        "array" | "array_pattern" => Expr::List(elements(it)?),
        "object" | "object_pattern" => Expr::Mapping(it.each(property)?),
        "assignment_pattern" | "object_assignment_pattern" => field("left")?.or_default(field("right")?),
        "binary_expression" => operation(it.field("operator")?.text(), field("left")?, field("right")?),
        "unary_expression" => match it.field("operator")?.text() {
            "-" if it.field("argument")?.is("number") => it.number(),
            "!" => Expr::call("!", [field("argument")?]),
            _ => Expr::call("<", [field("argument")?]),
        },
        "update_expression" => field("argument")?.assign(Binding::Nearest, Expr::Unknown),
        "ternary_expression" => Expr::If(vec![
            (field("condition")?, field("consequence")?),
            (Expr::Truth(true), field("alternative")?),
        ]),
        "variable_declarator" => {
            field("name")?.assign(Binding::Local, it.field("value").map_or(Some(Expr::Nothing), lower)?)
        }
        "assignment_expression" => field("left")?.assign(Binding::Nearest, field("right")?),
        "augmented_assignment_expression" => {
            let operator = it.field("operator")?.text().trim_end_matches('=');
            field("left")?.assign(Binding::Nearest, operation(operator, field("left")?, field("right")?))
        }
        "if_statement" => conditions(it)?,
        "for_in_statement" => {
            let name = if it.field("operator")?.text() == "in" { "Object.keys" } else { "list" };
            Expr::each(field("left")?, Expr::call(name, [field("right")?]), field("body")?)
        }
        "for_statement" => {
            let mut parts = it.each(lower)?;
            let start = parts.drain(..parts.len().min(1)).collect();
            Expr::Block(vec![Expr::Block(start), Expr::repeated(parts)])
        }
        "while_statement" | "do_statement" => Expr::repeated(it.each(lower)?),
        "try_statement" | "catch_clause" | "switch_case" | "switch_default" => {
            Expr::Block(it.each(|part| lower(part).map(Expr::maybe))?).maybe()
        }
        "return_statement" => block(it)?.returned(),
        "yield_expression" => Expr::Block(vec![Expr::List(it.each(item)?).returned(), Expr::Unknown]),
        "break_statement" | "continue_statement" => Expr::Skip,
        "throw_statement" => Expr::Block(vec![Expr::call("console.error", it.each(lower)?), Expr::Skip]),
        "import_statement" => import(it)?,
        "function_expression" | "generator_function" | "arrow_function" => function(it)?,
        "function_declaration" | "generator_function_declaration" => {
            field("name")?.assign(Binding::Local, function(it)?)
        }
        "class" => class(it)?,
        "class_declaration" => field("name")?.assign(Binding::Local, class(it)?),
        _ => Expr::call("?", it.each(lower)?),
    })
}

/// Functions are declared before all else.
fn block(it: Syntax) -> Option<Expr> {
    let mut children = it.children();
    children.sort_by_key(|child| !child.field("declaration").unwrap_or(*child).is("function_declaration"));
    let mut statements = children.into_iter().map(lower).collect::<Option<Vec<_>>>()?;
    if statements.len() == 1 { statements.pop() } else { Some(Expr::Block(statements)) }
}

fn conditions(it: Syntax) -> Option<Expr> {
    let (mut arms, mut next) = (Vec::new(), Some(it));
    while let Some(arm) = next {
        if !arm.is("if_statement") {
            arms.push((Expr::Truth(true), lower(arm)?));
            break;
        }
        arms.push((lower(arm.field("condition")?)?, lower(arm.field("consequence")?)?));
        next = arm.field("alternative").and_then(Syntax::first).map(|arm| it.below(arm.node));
    }
    Some(Expr::If(arms))
}

fn item(it: Syntax) -> Option<Item> {
    match it.kind()? {
        "spread_element" | "rest_pattern" => lower(it.first()?).map(Item::Spread),
        _ => lower(it).map(Item::Plain),
    }
}

/// `[, b]` has a gap before its `b`.
fn elements(it: Syntax) -> Option<Vec<Item>> {
    let tokens = it.tokens();
    let places = tokens.get(1..tokens.len().checked_sub(1)?)?.split_inclusive(|token| token.is(","));
    let element = |place: &[Syntax]| match place.first().filter(|first| !first.is(",")) {
        Some(first) => item(*first),
        None => Some(Item::Plain(Expr::Nothing)),
    };
    places.map(element).collect()
}

fn property(it: Syntax) -> Option<Item> {
    let field = |name| lower(it.field(name)?);
    match it.kind()? {
        "pair" | "pair_pattern" => Some(Item::Keyed(field("key")?, field("value")?)),
        "method_definition" => Some(Item::Keyed(field("name")?, function(it)?)),
        "spread_element" | "rest_pattern" => item(it),
        _ => Some(Item::Keyed(Expr::Text(it.field("left").unwrap_or(it).text().into()), lower(it)?)),
    }
}

fn call(callee: Expr, it: Syntax) -> Option<Expr> {
    let arguments = match it.field("arguments") {
        Some(list) if list.is("arguments") => list.each(item)?,
        Some(template) => vec![item(template)?],
        None => Vec::new(),
    };
    Some(Expr::Call(Box::new(callee), arguments))
}

fn function(it: Syntax) -> Option<Expr> {
    let parameters = match it.field("parameter") {
        Some(only) => vec![item(only)?],
        None => it.field("parameters")?.each(item)?,
    };
    let body = it.field("body")?;
    let lowered = match it.field("name").map(Syntax::text) {
        Some("constructor") => Expr::Block(vec![lower(body)?, Expr::Instance.returned()]),
        _ if body.is("statement_block") => lower(body)?,
        _ => lower(body)?.returned(),
    };
    Some(Expr::function(parameters, lowered))
}

fn string(it: Syntax) -> Option<Vec<Expr>> {
    let part = |part: Syntax| match (part.kind()?, part.text()) {
        ("template_substitution", _) => lower(part),
        ("escape_sequence", escape) => Some(Expr::Text(escaped(escape))),
        (_, text) => Some(Expr::Text(Text::new(text).replace("\r\n", "\n"))),
    };
    it.each(part)
}

fn escaped(escape: &str) -> TextBuf {
    let plain = escape.get(1..).unwrap_or_default();
    match plain.strip_prefix("u{") {
        Some(code) => unescaped(&format!("\\U{:0>8}", code.trim_end_matches('}'))).into(),
        None if plain.starts_with(['\n', '\r']) => TextBuf::default(),
        None if plain.starts_with(|c| "bfnrtvxu01234567".contains(c)) => unescaped(escape).into(),
        None => plain.into(),
    }
}

fn import(it: Syntax) -> Option<Expr> {
    let module = Expr::call("require", [lower(it.field("source")?)?]);
    let clause = it.children().into_iter().find(|child| child.is("import_clause"));
    let specifier = |it: Syntax| {
        let name = it.field("name")?;
        Some(Item::Keyed(Expr::Text(name.text().into()), it.field("alias").unwrap_or(name).name()))
    };
    let mut targets = clause.map(Syntax::children).unwrap_or_default().into_iter();
    targets.try_fold(module, |module, target| {
        let target = match target.kind()? {
            "named_imports" => Expr::Mapping(target.each(specifier)?),
            "namespace_import" => target.first()?.name(),
            _ => target.name(),
        };
        Some(target.assign(Binding::Local, module))
    })
}

/// What a class defines becomes a member of every instance, and the class stands for its constructor.
fn class(it: Syntax) -> Option<Expr> {
    let mut constructor = Expr::Library("?".into());
    let mut statements = Vec::new();
    for member in it.field("body")?.children() {
        let value = match member.kind()? {
            "method_definition" => function(member)?,
            "field_definition" => member.field("value").map_or(Some(Expr::Nothing), lower)?,
            _ => lower(member)?,
        };
        match member.field("name").or(member.field("property")).map_or("", Syntax::text) {
            "constructor" => constructor = value,
            name => statements.push(Expr::Instance.member(name).assign(Binding::Local, value)),
        }
    }
    statements.push(constructor);
    Some(Expr::Block(statements))
}
