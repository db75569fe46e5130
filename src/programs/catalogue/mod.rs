//! The programs that do not walk directories, by family.

mod awk;
mod build;
mod compress;
mod containers;
mod crypto;
mod data;
mod editors;
mod facts;
mod files;
mod forges;
mod git;
mod interpreters;
mod mounts;
mod names;
mod network;
mod packages;
mod patch;
mod print;
pub(super) mod reliance;
mod runners;
mod sed;
mod shells;
mod system;
mod text;
mod toolchains;
mod wrappers;

pub(crate) use self::patch::patched_paths;
pub(super) use self::wrappers::split_words;
pub(super) use self::{awk::flow::sieves as awk_sieves, sed::flow::sieves as sed_sieves};
use super::entry::tables;

tables! {
    text, print, git, git::tracked, sed, files, names, facts, interpreters, shells, wrappers, runners, packages, build, system, awk, data,
    forges, network, patch, compress, crypto, containers, editors, toolchains
}
