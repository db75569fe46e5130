//! The options of `set` and `shopt`.

/// The options that change what runs, and are followed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Options {
    pub allexport: bool,
    pub cdable_vars: bool,
    pub dotglob: bool,
    pub errexit: bool,
    pub execfail: bool,
    pub expand_aliases: bool,
    pub globstar: bool,
    pub inherit_errexit: bool,
    pub lastpipe: bool,
    pub nobraces: bool,
    pub nocaseglob: bool,
    pub nocasematch: bool,
    pub noclobber: bool,
    pub noglob: bool,
    pub nullglob: bool,
    pub physical: bool,
    pub pipefail: bool,
    pub posix: bool,
    pub verbose: bool,
    pub xtrace: bool,
    /// Not an option of the shell's: standard error goes where the output goes.
    pub errors_join_output: bool,
}

/// What became of setting an option.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Done,
    /// Nothing that is followed depends on it, and bash may not know it.
    Ignored,
    /// It changes what words mean, in a way that is not followed.
    Unfollowed,
}

impl Options {
    pub fn set(&mut self, name: &str, on: bool) -> Setting {
        match name {
            "allexport" => self.allexport = on,
            "braceexpand" => self.nobraces = !on,
            "cdable_vars" => self.cdable_vars = on,
            "dotglob" => self.dotglob = on,
            "errexit" => self.errexit = on,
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
            "extglob" | "nounset" => {}
            "keyword" | "history" | "xpg_echo" | "localvar_inherit" | "localvar_unset" | "extdebug"
            | "assoc_expand_once" | "autocd"
                if on =>
            {
                return Setting::Unfollowed;
            }
            "globskipdots" | "patsub_replacement" | "globasciiranges" | "sourcepath" | "extquote" if !on => {
                return Setting::Unfollowed;
            }
            _ if on && name.starts_with("compat") => return Setting::Unfollowed,
            _ => return Setting::Ignored,
        }
        Setting::Done
    }
}
