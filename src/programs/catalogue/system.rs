//! Programs for processes, services and the machine.

use crate::programs::entry::{entry, table};
use crate::programs::vouch::usual;

table! {
    "sleep" => entry("+silent +vouched <text>...", ""),
    "usleep" | "clear" | "reset" => entry("+silent <text>...", ""),
    "kill" => entry("+words <text>...", "-s|--signal= -l|--list -9|-KILL|-SIGKILL -15|-TERM|-SIGTERM"),
    "pkill" | "killall" => entry(
        "+silent <text>...",
        "-9|-KILL|-SIGKILL -15|-TERM|-SIGTERM -f|--full -x|--exact -F|--pidfile=read --signal= -u= -P=",
    ),
    "ps" => entry(
        "+vouched <text>...",
        "-a -A -e -f -F -l -j -x -w -H -r -m -u -p|--pid= --ppid= -o|--format= -C= -U= --sort= --forest \
         --no-headers",
    ).provided(usual::processes),
    "top" => entry("+vouched <text>...", "-b -n= -l= -o= -p="),
    "pstree" | "free" | "uptime" | "vmstat" | "lscpu" | "lsblk" | "lsmod" | "lsb_release"
    | "sw_vers" | "who" | "groups" | "getconf" | "locale" | "tty" | "cal" | "whereis" | "type" =>
        entry("+vouched <text>...", "-a -b -c -d -g -h -k -m -p -r -s -t -P"),
    "netstat" | "ss" => entry("+vouched <text>...", "-a -l -n -p -t -u -r -s -v -x -4 -6"),
    "nvidia-smi" => entry(
        "+vouched <text>...",
        "-L|--list-gpus -q|--query -i|--id= --query-gpu= --query-compute-apps= --format=",
    ).provided(usual::has_no_operands),
    "ping" | "traceroute" | "host" | "nslookup" | "whois" => entry("+network <text>...", ""),
    "htop" | "iostat" | "lspci" | "lsusb" | "diskutil" | "w" | "last" | "getent" | "stty" | "tput"
    | "whatis" | "apropos" | "renice" | "ip" | "ifconfig" | "service" | "getopt" | "say"
    | "notify-send" | "shutdown" | "reboot" | "help" | "disown" | "fg" | "bg" | "ulimit"
    | "umask" | "unalias" => entry("<text>...", ""),
    "dig" => entry("+network <text>...", "-f=read -k=read"),
    "dmesg" => entry("+vouched <text>...", "-F|--file=read -T|--ctime -l|--level= -k|--kernel"),
    "logger" => entry("+silent <text>...", "-f|--file=read -t|--tag= -p|--priority="),
    "sysctl" => entry("+vouched <text>...", "^-p|--load=?read ^-w|--write -a|--all -n|--values")
        .provided(usual::sets_nothing),
    "journalctl" =>
        entry("<text>...", "--file=read -u|--unit= -n|--lines=? -S|--since= -U|--until= -g|--grep="),
    "systemctl" => entry(
        "+subcommands +inherited +vouched",
        "-t|--type= -p|--property= ^-H|--host= ^-M|--machine= ^-s|--signal= -n|--lines= -o|--output= \
         --state= ^-f|--force --user --no-pager -l|--full -a|--all --failed -q|--quiet",
    ),
    "systemctl *" => entry("<text>...", ""),
    "systemctl status" | "systemctl is-active" | "systemctl is-enabled" | "systemctl list-units"
    | "systemctl list-timers" => entry("+vouched <text>...", ""),
    "wipefs" => entry("<mention>...", "-a|--all -o|--offset= -n|--no-act -t|--types="),
    "crontab" => entry("<read>", "-u= -l -e -r"),
    "mount" | "umount" => entry("<mention>...", "-t|--types= -o|--options= -B|--bind"),
    "nginx" => entry("<text>...", "-c=read -e=write -g= -p=metadata -s="),
    "shellscope" =>
        entry("+subcommands +inherited +vouched", "--policy=read --workspace= --workdir= --shell= --json"),
    "shellscope check" | "shellscope explain" | "shellscope aliases" =>
        entry("+vouched <text>...", "--read= --edit="),
    "shellscope lint" | "shellscope test" | "shellscope guards" => entry("+vouched <text>...", ""),
    "shellscope replay" => entry("+vouched <tree>...", "--against=read --all"),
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
