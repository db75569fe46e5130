//! The options of `set`, `shopt` and `setopt`.

use crate::Dialect;

/// Zsh's options on which nothing that is followed depends.
const IDLE_IN_ZSH: [&str; 15] = [
    "beep",
    "banghist",
    "correct",
    "correctall",
    "interactivecomments",
    "monitor",
    "notify",
    "hup",
    "checkjobs",
    "bgnice",
    "promptcr",
    "pushdsilent",
    "rmstarsilent",
    "warncreateglobal",
    "badpattern",
];

/// The options that change what runs, and are followed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Options {
    /// Bash or zsh.
    pub dialect: Dialect,
    pub allexport: bool,
    pub cdable_vars: bool,
    pub dotglob: bool,
    pub errexit: bool,
    pub errtrace: bool,
    pub execfail: bool,
    pub expand_aliases: bool,
    pub extglob: bool,
    pub failglob: bool,
    pub extendedglob: bool,
    pub functrace: bool,
    pub globstar: bool,
    pub inherit_errexit: bool,
    pub lastpipe: bool,
    pub localoptions: bool,
    pub monitor: bool,
    pub nobraces: bool,
    pub nocaseglob: bool,
    pub nocasematch: bool,
    pub noclobber: bool,
    pub noglob: bool,
    pub nonomatch: bool,
    pub nounset: bool,
    pub nullglob: bool,
    pub physical: bool,
    pub pipefail: bool,
    pub posix: bool,
    pub shwordsplit: bool,
    pub verbose: bool,
    pub xtrace: bool,
    /// Not an option of the shell's: standard error goes where the output goes.
    pub errors_join_output: bool,
    /// Nor is this: `exec` has sent the output elsewhere, for now or for good.
    pub may_print_elsewhere: bool,
    /// The shell is the system's `sh`: bash in POSIX mode, or dash.
    pub may_be_dash: bool,
}

/// What became of setting an option.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Switched {
    Done,
    /// Nothing that is followed depends on it, and bash may not know it.
    Ignored,
    /// It changes what words mean, in a way that is not followed.
    Unfollowed,
}

impl Options {
    /// As a shell starts.
    pub fn of(dialect: Dialect) -> Self {
        let on = dialect.is_zsh();
        Self {
            dialect,
            errtrace: on,
            expand_aliases: on,
            functrace: on,
            globstar: on,
            inherit_errexit: on,
            lastpipe: on,
            ..Self::default()
        }
    }

    /// Whether a subshell keeps the trap on this signal.
    pub fn passes_on_trap(self, signal: &str) -> bool {
        signal == "ERR" && self.errtrace || matches!(signal, "DEBUG" | "RETURN") && self.functrace
    }

    pub fn set(&mut self, name: &str, on: bool) -> Switched {
        if !self.dialect.is_zsh() {
            return self.set_in_bash(name, on);
        }
        let name = name.to_ascii_lowercase().replace('_', "");
        match (self.set_in_zsh(&name, on), name.strip_prefix("no")) {
            (Switched::Unfollowed, Some(opposite)) => self.set_in_zsh(opposite, !on),
            (setting, _) => setting,
        }
    }

    fn set_in_zsh(&mut self, name: &str, on: bool) -> Switched {
        match name {
            "allexport" | "dotglob" | "errexit" | "nullglob" | "physical" | "pipefail" | "verbose"
            | "xtrace" => {
                return self.set_in_bash(name, on);
            }
            "aliases" => self.expand_aliases = on,
            "caseglob" => self.nocaseglob = !on,
            "chaselinks" => self.physical = on,
            "clobber" => self.noclobber = !on,
            "extendedglob" => self.extendedglob = on,
            "glob" => self.noglob = !on,
            "globdots" => self.dotglob = on,
            "localoptions" => self.localoptions = on,
            "nomatch" => self.nonomatch = !on,
            "unset" => self.nounset = !on,
            "shwordsplit" => self.shwordsplit = on,
            "ksharrays" | "globsubst" | "rcquotes" | "rcexpandparam" | "autocd" if !on => {}
            _ if IDLE_IN_ZSH.contains(&name) => {}
            _ => return Switched::Unfollowed,
        }
        Switched::Done
    }

    fn set_in_bash(&mut self, name: &str, on: bool) -> Switched {
        match name {
            "allexport" => self.allexport = on,
            "braceexpand" => self.nobraces = !on,
            "cdable_vars" => self.cdable_vars = on,
            "dotglob" => self.dotglob = on,
            "errexit" => self.errexit = on,
            "errtrace" => self.errtrace = on,
            "functrace" => self.functrace = on,
            "execfail" => self.execfail = on,
            "expand_aliases" => self.expand_aliases = on,
            "globstar" => self.globstar = on,
            "inherit_errexit" => self.inherit_errexit = on,
            "lastpipe" => self.lastpipe = on,
            "nocaseglob" => self.nocaseglob = on,
            "nocasematch" => self.nocasematch = on,
            "noclobber" => self.noclobber = on,
            "noglob" => self.noglob = on,
            "nullglob" => self.nullglob = on,
            "physical" => self.physical = on,
            "pipefail" => self.pipefail = on,
            "posix" => (self.posix, self.expand_aliases) = (on, on),
            "verbose" => self.verbose = on,
            "xtrace" => self.xtrace = on,
            "extglob" => self.extglob = on,
            "failglob" => self.failglob = on,
            "monitor" => self.monitor = on,
            "nobraceexpand" => self.nobraces = on,
            "nounset" => self.nounset = on,
            "sh" => (self.may_be_dash, self.posix, self.expand_aliases) = (on, on, on),
            "keyword" | "history" | "xpg_echo" | "localvar_inherit" | "localvar_unset" | "extdebug"
            | "assoc_expand_once" | "autocd" | "restricted"
                if on =>
            {
                return Switched::Unfollowed;
            }
            "globskipdots" | "patsub_replacement" | "globasciiranges" | "sourcepath" | "extquote" if !on => {
                return Switched::Unfollowed;
            }
            _ if on && name.starts_with("compat") => return Switched::Unfollowed,
            _ => return Switched::Ignored,
        }
        Switched::Done
    }
}
