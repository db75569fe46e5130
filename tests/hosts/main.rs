//! The hooks and their installers, through the built program.

#![cfg(feature = "cli")]
#![allow(clippy::unwrap_used, clippy::panic)]

mod approval;
mod doctor;
mod failure;
mod guests;
mod install;
mod log;
mod machine;
mod own_rules;
mod places;
mod protection;
mod protocol;
mod rollout;
