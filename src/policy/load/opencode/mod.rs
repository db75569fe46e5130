//! OpenCode's configs, V1 and V2.

mod files;
mod markdown;
mod merge;
mod rules;
mod substitute;

use std::mem;
use std::sync::Arc;

pub(super) use self::files::{Installation, Product};
use self::rules::{Reader, Written};
pub(super) use self::substitute::Substituted;
use super::tree::Node;
use super::{Discovery, Format, Origin, Policies};
use crate::policy::pattern::{Pattern, PatternKind};
use crate::policy::rule::{Layer, Permissions, Rule, Source};
use crate::{Decision, Error};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    /// Configs are deep-merged.
    V1,
    /// The rules of each config follow those of the one before.
    V2,
    /// A file named as a policy, which may be for either.
    Either,
}

impl Version {
    fn origin(self) -> Origin {
        if self == Self::Either { Origin::Named } else { Origin::Host }
    }
}

/// A config with its tree.
type Config<'a> = (&'a Arc<Source>, &'a Node<'a>);

pub(super) fn add_file(
    policies: &mut Policies,
    source: &Arc<Source>,
    root: &Node,
    discovery: Option<&Discovery>,
) -> Result<(), Error> {
    let configs = [(source, root)];
    let agents = definitions(&configs, default_agent(&configs).unwrap_or(Product::OPENCODE.default_agent));
    add(policies, &configs, agents, Version::Either, discovery, None)
}

pub(super) fn add_host(
    policies: &mut Policies,
    host: &Installation,
    agent: Option<&str>,
) -> Result<(), Error> {
    let discovery = Some(host.discovery);
    let (own, overrides) = (host.configs()?, host.overrides()?);
    let sources = || own.iter().chain(&overrides);
    let texts: Vec<_> = sources().map(|source| Substituted::new(&source.text, discovery)).collect();
    let roots = sources().zip(&texts).map(|(source, text)| text.parse().map_err(|f| source.error(f)));
    let roots = roots.collect::<Result<Vec<_>, _>>()?;
    let configs: Vec<_> = sources().zip(&roots).collect();

    let agent = agent.or(default_agent(&configs)).unwrap_or(host.product.default_agent);
    let pages = host.agent_files(agent)?;
    let settings = pages.iter().map(|page| markdown::parse(&page.text).map_err(|fault| page.error(fault)));
    let settings = settings.collect::<Result<Vec<_>, _>>()?;
    let (before, after) = configs.split_at(own.len());
    let agents =
        definitions(before, agent).chain(pages.iter().zip(&settings)).chain(definitions(after, agent));

    policies.files.extend(sources().chain(&pages).map(|source| (Origin::Host, source.file.clone())));
    let version = if host.v2 { Version::V2 } else { Version::V1 };
    add(policies, &configs, agents, version, discovery, tool_output(host))
}

fn default_agent<'a>(configs: &[Config<'a>]) -> Option<&'a str> {
    configs.iter().rev().find_map(|(_, root)| root.get("default_agent")?.text().ok())
}

/// What the configs say of one agent.
fn definitions<'a>(configs: &[Config<'a>], agent: &'a str) -> impl Iterator<Item = Config<'a>> {
    configs.iter().flat_map(move |&(source, root)| {
        let lists = ["agent", "mode", "agents"].into_iter().flat_map(|key| root.all(key));
        lists.flat_map(|agents| agents.all(agent)).map(move |agent| (source, agent))
    })
}

fn add<'a>(
    policies: &mut Policies,
    configs: &[Config],
    agents: impl Iterator<Item = Config<'a>>,
    version: Version,
    discovery: Option<&Discovery>,
    tool_output: Option<Pattern>,
) -> Result<(), Error> {
    let mut rules = read(policies, configs.iter().copied(), false, version, discovery)?;
    let agent_rules = read(policies, agents, true, version, discovery)?;
    policies.agent_rules.extend_from_slice(&agent_rules);
    rules.extend(agent_rules);

    // The host asks `external_directory` besides the request's own permission, so it is a layer of its own.
    // Until a rule names it, a catch-all there would only repeat the first layer or undo its exceptions.
    let mut external: Vec<_> = rules.extract_if(.., |rule| is_external(rule)).collect();
    external.drain(..external.iter().take_while(|rule| rule.permissions == Permissions::ALL).count());
    if let Some((last, pattern)) = external.last().zip(tool_output) {
        external.push(Rule::new(Permissions::PATHS, pattern, Decision::Allow, &last.source, &last.span));
    }
    if version != Version::Either {
        rules = rules.into_iter().flat_map(with_lift).collect();
    }
    for (rules, only_tightens) in [(rules, false), (external, true)] {
        let layer = Layer { rules, only_tightens, ..Layer::default() };
        policies.add_layer(layer, version.origin(), Format::OpenCode)?;
    }
    Ok(())
}

/// A host's denies on reading hold as `show` rules, which its later ask must still override.
fn with_lift(rule: Rule) -> impl Iterator<Item = Rule> {
    let overrides = rule.action == Decision::Ask && rule.is_on_reads() && rule.reaches_into_commands();
    let lift =
        overrides.then(|| Rule { permissions: Permissions::SHOW, action: Decision::Allow, ..rule.clone() });
    lift.into_iter().chain([rule])
}

/// After all rules, the host allows the directory where it keeps long outputs for the agent to read.
fn tool_output(Installation { product, discovery, .. }: &Installation) -> Option<Pattern> {
    let data =
        discovery.directory("XDG_DATA_HOME").or_else(|| Some(discovery.home()?.join(".local/share")))?;
    let text = data.join(product.name).join("tool-output/*").to_str()?.to_owned();
    Some(Pattern::new(text.clone(), PatternKind::External(text), false))
}

/// The rules of several roots, or of several definitions of one agent, in the host's order.
fn read<'a>(
    policies: &mut Policies,
    holders: impl Iterator<Item = Config<'a>>,
    are_agents: bool,
    version: Version,
    discovery: Option<&Discovery>,
) -> Result<Vec<Rule>, Error> {
    let (mut rules, mut written) = (Vec::new(), Written::default());
    for (source, holder) in holders {
        let mut reader = Reader { policies, source, version, discovery };
        reader.read(holder, are_agents, &mut written).map_err(|fault| source.error(fault))?;
        if version == Version::V2 {
            rules.extend(in_order(mem::take(&mut written), policies));
        }
    }
    Ok(if version == Version::V2 { rules } else { in_order(written, policies) })
}

fn in_order(Written { mut tools, block, list }: Written, policies: &mut Policies) -> Vec<Rule> {
    tools.extend(block);
    let mut rules = merge::merge(tools, &mut policies.replaced);
    rules.extend(list);
    rules
}

fn is_external(rule: &Rule) -> bool {
    matches!(rule.pattern.kind, PatternKind::External(_))
}
