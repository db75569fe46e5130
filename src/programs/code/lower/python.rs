//! Python's syntax.

use super::{Syntax, operation};
use crate::programs::code::form::{Binding, Expr, Item};
use crate::programs::escapes::unescaped;
use crate::text::{Text, TextBuf};

/// The `for` and `if` clauses of one comprehension.
const CLAUSES: usize = 8;

pub(super) fn lower(it: Syntax) -> Option<Expr> {
    let field = |name| lower(it.field(name)?);
    let boxed = |name| field(name).map(Box::new);
    Some(match it.kind()? {
        "module"
        | "block"
        | "expression_statement"
        | "with_statement"
        | "with_clause"
        | "with_item"
        | "parenthesized_expression"
        | "await"
        | "as_pattern_target"
        | "finally_clause"
        | "else_clause"
        | "decorator"
        | "if_clause" => block(it)?,
        "identifier" => it.name(),
        "integer" => it.number(),
        "true" | "false" => Expr::Truth(it.is("true")),
        "none"
        | "pass_statement"
        | "ellipsis"
        | "future_import_statement"
        | "type_alias_statement"
        | "case_pattern"
        | "delete_statement"
        | "chevron" => Expr::Nothing,
        "float" => Expr::Unknown,
        "string" => string(it)?,
        "concatenated_string" => Expr::call("+", it.each(lower)?),
        "attribute" => field("object")?.member(it.field("attribute")?.text()),
        "subscript" => subscript(it)?,
        "call" => call(it)?,
        "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern" => {
            Expr::List(it.each(item)?)
        }
        "dictionary" => Expr::Mapping(it.each(item)?),
        "pair" => Expr::List(vec![Item::Plain(field("key")?), Item::Plain(field("value")?)]),
        "list_comprehension" | "set_comprehension" | "generator_expression" => comprehension(it)?,
        "dictionary_comprehension" => Expr::call("dict", [comprehension(it)?]),
        "binary_operator" | "boolean_operator" => {
            operation(it.field("operator")?.text(), field("left")?, field("right")?)
        }
        "comparison_operator" => match (&it.children()[..], it.field("operators")) {
            ([left, right], Some(operator)) => operation(operator.kind()?, lower(*left)?, lower(*right)?),
            _ => Expr::call("<", it.each(lower)?),
        },
        "not_operator" => Expr::call("!", [field("argument")?]),
        "unary_operator" if it.field("argument")?.is("integer") => it.number(),
        "unary_operator" => Expr::call("*", [field("argument")?]),
        "conditional_expression" => {
            let [then, condition, otherwise] = it.each(lower)?.try_into().ok()?;
            Expr::If(vec![(condition, then), (Expr::Truth(true), otherwise)])
        }
        "assignment" if it.field("right").is_none() => Expr::Nothing,
        "assignment" => field("left")?.assign(Binding::Local, field("right")?),
        "augmented_assignment" => {
            let operator = it.field("operator")?.text().trim_end_matches('=');
            field("left")?.assign(Binding::Local, operation(operator, field("left")?, field("right")?))
        }
        "named_expression" => field("name")?.assign(Binding::Local, field("value")?),
        "as_pattern" => field("alias")?.assign(Binding::Local, lower(it.first()?)?),
        "if_statement" => {
            let arm = |arm: Syntax| match arm.field("condition") {
                Some(condition) => Some((lower(condition)?, lower(arm.field("consequence")?)?)),
                None => Some((Expr::Truth(true), lower(arm)?)),
            };
            Expr::If([it].into_iter().chain(it.fields("alternative")).map(arm).collect::<Option<_>>()?)
        }
        "for_statement" => {
            let otherwise = it.field("alternative").map_or(Some(Expr::Nothing), lower)?;
            Expr::Block(vec![Expr::each(field("left")?, field("right")?, field("body")?), otherwise.maybe()])
        }
        "while_statement" => Expr::repeated(it.each(lower)?),
        "try_statement" | "except_clause" | "match_statement" | "case_clause" => {
            Expr::Block(it.each(|part| lower(part).map(Expr::maybe))?).maybe()
        }
        "return_statement" => block(it)?.returned(),
        "yield" => Expr::Block(vec![Expr::List(it.each(item)?).returned(), Expr::Unknown]),
        "break_statement" | "continue_statement" => Expr::Skip,
        "raise_statement" => Expr::Block(vec![Expr::call("print", it.each(lower)?), Expr::Skip]),
        "print_statement" => Expr::call("print", it.each(lower)?),
        "assert_statement" => Expr::call("assert", it.each(lower)?),
        "exec_statement" => Expr::call("exec", it.each(lower)?),
        "global_statement" | "nonlocal_statement" => {
            Expr::Block(it.each(|name| Some(Expr::Outer(name.text().into())))?)
        }
        "import_statement" | "import_from_statement" => import(it)?,
        "lambda" => Expr::function(parameters(it)?, Expr::Return(boxed("body")?)),
        "function_definition" => {
            field("name")?.assign(Binding::Local, Expr::function(parameters(it)?, field("body")?))
        }
        "class_definition" => class(it)?,
        // Such as a decorator, which is given the function and may call it.
        _ => Expr::call("?", it.each(lower)?),
    })
}

fn block(it: Syntax) -> Option<Expr> {
    let mut statements = it.each(lower)?;
    if statements.len() == 1 { statements.pop() } else { Some(Expr::Block(statements)) }
}

fn item(it: Syntax) -> Option<Item> {
    let field = |name| lower(it.field(name)?);
    Some(match it.kind()? {
        "pair" => Item::Keyed(field("key")?, field("value")?),
        "keyword_argument" => Item::Keyed(Expr::Text(it.field("name")?.text().into()), field("value")?),
        "list_splat" | "dictionary_splat" | "list_splat_pattern" | "dictionary_splat_pattern" => {
            Item::Spread(lower(it.first()?)?)
        }
        "default_parameter" | "typed_default_parameter" => {
            Item::Plain(field("name")?.or_default(field("value")?))
        }
        "typed_parameter" => item(it.first()?)?,
        _ => Item::Plain(lower(it)?),
    })
}

fn parameters(function: Syntax) -> Option<Vec<Item>> {
    let all = function.field("parameters").map(Syntax::children).unwrap_or_default();
    all.into_iter()
        .filter(|it| !it.is("keyword_separator") && !it.is("positional_separator"))
        .map(item)
        .collect()
}

fn call(it: Syntax) -> Option<Expr> {
    let arguments = it.field("arguments")?;
    let items = if arguments.is("argument_list") { arguments.each(item)? } else { vec![item(arguments)?] };
    Some(Expr::Call(Box::new(lower(it.field("function")?)?), items))
}

fn subscript(it: Syntax) -> Option<Expr> {
    let value = lower(it.field("value")?)?;
    match it.fields("subscript")[..] {
        [slice] if slice.is("slice") => {
            let tokens = slice.tokens();
            let bounds = tokens.split(|token| token.is(":"));
            let bounds = bounds.map(|bound| bound.first().map_or(Some(Expr::Nothing), |it| lower(*it)));
            Some(Expr::call("[:]", [Some(value)].into_iter().chain(bounds).collect::<Option<Vec<_>>>()?))
        }
        [index] => Some(Expr::Index(Box::new(value), Box::new(lower(index)?))),
        _ => Some(Expr::call("*", [value])),
    }
}

fn comprehension(it: Syntax) -> Option<Expr> {
    let children = it.children();
    let (body, clauses) = children.split_first().filter(|(_, clauses)| clauses.len() <= CLAUSES)?;
    let mut loops = 0;
    let whole = clauses.iter().rev().try_fold(lower(*body)?, |body, clause| {
        let Some(target) = clause.field("left") else { return Some(Expr::If(vec![(lower(*clause)?, body)])) };
        loops += 1;
        let each = Expr::each(lower(target)?, lower(clause.field("right")?)?, body);
        Some(if loops > 1 { Expr::call("flatten", [each]) } else { each })
    })?;
    // Its variables are its own.
    Some(Expr::Call(Box::new(Expr::function(Vec::new(), whole.returned())), Vec::new()))
}

fn string(it: Syntax) -> Option<Expr> {
    let prefix = it.first()?.text().to_ascii_lowercase();
    let mut parts = Vec::new();
    for part in it.children() {
        if part.is("interpolation") {
            parts.push(lower(part.field("expression")?)?);
        } else if part.is("string_content") {
            let mut text = Text::new(part.text()).replace("\r\n", "\n");
            if prefix.contains('f') {
                text = text.replace("{{", "{").replace("}}", "}");
            }
            parts.push(Expr::Text(if prefix.contains('r') {
                text
            } else {
                unescaped(text.replace("\\\n", "").coded()).into()
            }));
        }
    }
    match parts[..] {
        [] => Some(Expr::Text(TextBuf::default())),
        [Expr::Text(_)] => parts.pop(),
        _ => Some(Expr::call("text", parts)),
    }
}

fn import(it: Syntax) -> Option<Expr> {
    let from = it.field("module_name").map(Syntax::text);
    let binding = |name: Syntax| {
        let (path, alias) =
            (name.field("name").unwrap_or(name).text(), name.field("alias").map(Syntax::text));
        let top = path.split('.').next().unwrap_or(path);
        let value = match from {
            Some(module) => Expr::Library(module.into()).member(path),
            None => Expr::Library(alias.map_or(top, |_| path).into()),
        };
        Expr::Name(alias.unwrap_or(top).into()).assign(Binding::Local, value)
    };
    let names = it.fields("name");
    let dotted = names.iter().map(|name| name.field("name").unwrap_or(*name).text());
    let modules = dotted.map(|name| from.map_or(name.to_owned(), |from| format!("{from}.{name}")));
    let modules = from.map(str::to_owned).into_iter().chain(modules).map(|module| Expr::Text(module.into()));
    let all = from.filter(|_| names.is_empty()).map(|module| Expr::ImportAll(module.into()));
    let bindings = names.iter().copied().map(binding).chain(all);
    Some(Expr::Block([Expr::call("import", modules)].into_iter().chain(bindings).collect()))
}

/// What a class defines becomes a member of every instance, and its name stands for its `__init__`.
fn class(it: Syntax) -> Option<Expr> {
    let mut constructor = Expr::Library("?".into());
    let mut statements = Vec::new();
    for member in it.field("body")?.children() {
        let definition = member.field("definition").unwrap_or(member);
        if !definition.is("function_definition") {
            statements.push(match lower(member)? {
                Expr::Assign(binding, target, value) => match *target {
                    Expr::Name(name) => Expr::Instance.member(&name).assign(binding, *value),
                    other => other.assign(binding, *value),
                },
                other => other,
            });
            continue;
        }
        let (name, mut parameters) = (definition.field("name")?.text(), parameters(definition)?);
        let mut body = vec![lower(definition.field("body")?)?];
        let is_static = member.children().iter().any(|decorator| decorator.text() == "@staticmethod");
        if let (Some(Item::Plain(receiver)), false) = (parameters.first().cloned(), is_static) {
            parameters.remove(0);
            body.insert(0, receiver.assign(Binding::Local, Expr::Instance));
        }
        body.extend((name == "__init__").then(|| Expr::Instance.returned()));
        let function = Expr::function(parameters, Expr::Block(body));
        if name == "__init__" {
            constructor = function;
        } else {
            statements.push(Expr::Instance.member(name).assign(Binding::Local, function));
        }
    }
    statements.push(it.field("name")?.name().assign(Binding::Local, constructor));
    Some(Expr::Block(statements))
}
