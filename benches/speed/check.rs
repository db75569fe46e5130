//! A library check, disk included, against a bare tree-sitter parse of the same text.

use shellscope::{Policy, Request};
use tree_sitter::Parser;

use crate::measure::{self, least, median, percentile, seconds};
use crate::policies;
use crate::workspace::Workspace;

const ROUNDS: usize = 5;

pub fn run(commands: &[String]) {
    let workspace = Workspace::new();
    let context = measure::context(&workspace);
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).unwrap();
    let policies = [
        ("small policy", Policy::parse(policies::SMALL, "small.toml").unwrap()),
        ("starter policy", Policy::starter()),
        ("1,000 rules", Policy::parse(&policies::with_rules(1_000), "large.toml").unwrap()),
    ];

    println!("\nA library check, over {} commands, against a bare parse", commands.len());
    for (name, policy) in &policies {
        let both = |text: &String| {
            let parse = least(ROUNDS, || seconds(|| parser.parse(text, None)));
            let check = least(ROUNDS, || seconds(|| policy.check(Request::Command(text), &context)));
            (parse * 1e6, check * 1e6)
        };
        let (parses, checks): (Vec<_>, Vec<_>) = commands.iter().map(both).unzip();
        let (parse, check, slow) = (median(&parses), median(&checks), percentile(&checks, 99));
        let ratio = check / parse;
        println!(
            "  {name:<16}{ratio:6.2}×  median {check:.1} µs against {parse:.1} µs, 99% within {slow:.0} µs"
        );
    }
}
