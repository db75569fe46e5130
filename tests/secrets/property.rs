//! The guard against real bash.

use shellscope::{Decision, Request, analyze};

use crate::project::{MARK, Project};
use crate::scripts::{Holds, QUOTING, composed};

#[test]
fn what_lets_the_mark_out_is_stopped_and_what_is_harmless_passes() {
    let project = Project::after("mkdir out");
    let (mut leaks, mut harmless, mut all, mut faults) = (0, 0, 0, Vec::new());
    for (command, holds) in composed("0..300") {
        let decision = project.check(&command).decision();
        let seen = project.run(&format!("( {command} ); cat out/*; rm -f out/* .env.bak"));
        // A step may cut the mark's start away.
        let leaked = seen.contains(&MARK[2..]);
        match (leaked, holds) {
            (true, Holds::Nothing) => panic!("harmless parts have leaked: {command}"),
            (true, _) if decision == Decision::Allow => faults.push(format!("missed: {command}")),
            (_, Holds::Nothing) if decision != Decision::Allow => faults.push(format!("needless: {command}")),
            _ => {}
        }
        (leaks, harmless) = (leaks + usize::from(leaked), harmless + usize::from(holds == Holds::Nothing));
        all += 1;
    }
    println!("of {all} commands, {leaks} leaked and {harmless} were built from harmless parts");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    assert!(leaks * 4 > all && harmless * 4 > all);
}

#[test]
fn no_secret_reaches_a_verdict_or_an_analysis() {
    let project = Project::after("");
    let context = project.context();
    assert!(!format!("{context:?}").contains(MARK));
    for command in composed("300..400").map(|(command, _)| command).chain(QUOTING.map(String::from)) {
        let (verdict, analysis) = (project.check(&command), analyze(Request::Command(&command), &context));
        let sentences: Vec<_> = verdict.findings().iter().map(ToString::to_string).collect();
        assert!(!format!("{verdict:?} {sentences:?} {analysis:?}").contains(MARK), "{command}");
    }
}
