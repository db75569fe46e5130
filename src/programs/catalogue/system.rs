//! Programs for processes, services and the machine.

use crate::programs::entry::{entry, table};

table! {
    "sleep" | "usleep" | "clear" | "reset" => entry("+silent <text>...", ""),
    "kill" => entry("+words <text>...", "-s|--signal= -l|--list -9|-KILL|-SIGKILL -15|-TERM|-SIGTERM"),
    "pkill" | "killall" => entry(
        "+silent <text>...",
        "-9|-KILL|-SIGKILL -15|-TERM|-SIGTERM -f|--full -x|--exact -F|--pidfile=read --signal= -u= -P=",
    ),
    "ps" | "top" | "htop" | "pstree" | "free" | "uptime" | "vmstat" | "iostat" | "lscpu" | "lsblk" | "lspci"
    | "lsusb" | "lsmod" | "lsb_release" | "sw_vers" | "nvidia-smi" | "diskutil" | "who" | "w" | "last"
    | "groups" | "getent" | "getconf" | "locale" | "tty" | "stty" | "tput" | "cal" | "whereis" | "whatis"
    | "apropos" | "renice" | "netstat" | "ss" | "ip" | "ifconfig" | "ping" | "traceroute" | "host"
    | "nslookup" | "whois" | "service" | "getopt" | "say" | "notify-send" | "shutdown" | "reboot"
    | "type" | "help" | "jobs" | "disown" | "fg" | "bg" | "ulimit" | "umask" | "unalias" =>
        entry("<text>...", ""),
    "dig" => entry("<text>...", "-f=read -k=read"),
    "dmesg" => entry("<text>...", "-F|--file=read"),
    "logger" => entry("+silent <text>...", "-f|--file=read -t|--tag= -p|--priority="),
    "sysctl" => entry("<text>...", "-p|--load=?read -w|--write"),
    "journalctl" =>
        entry("<text>...", "--file=read -u|--unit= -n|--lines=? -S|--since= -U|--until= -g|--grep="),
    "systemctl" => entry(
        "+subcommands +inherited",
        "-t|--type= -p|--property= -H|--host= -M|--machine= -s|--signal= -n|--lines= -o|--output= --state= \
         -f|--force",
    ),
    "systemctl *" => entry("<text>...", ""),
    "crontab" => entry("<read>", "-u= -l -e -r"),
    "mount" | "umount" => entry("<mention>...", "-t|--types= -o|--options= -B|--bind"),
    "nginx" => entry("<text>...", "-c=read -e=write -g= -p=metadata -s="),
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn names_of_processes_are_text() {
        check(&[
            ("pkill -f secret/a", ""),
            ("kill -0 …", ""),
            ("systemctl restart secret", ""),
            ("logger -f a", "read a"),
        ]);
    }
}
