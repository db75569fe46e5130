//! Tools for keys, signatures and encryption.

use crate::programs::Reading;
use crate::programs::entry::{Purpose, entry, table};
use crate::text::Text;

table! {
    "openssl" => entry(
        "+subcommands +inherited +words",
        "-in=read -out=write -key=read -inkey=read -keyout=write -signkey=read -cert=read -certfile=read \
         -CA=read -CAkey=read -CAfile=read -config=read -extfile=read -kfile=read -rand=read -sigfile=read \
         -signature=read -pass= -passin= -passout= -k= -K= -iv= -subj= -days= -newkey= -connect= \
         -servername= -inform= -outform= -algorithm= -pkeyopt= -addext= -name= -md= -iter=",
    ).then(openssl),
    "openssl dgst" | "openssl md5" | "openssl sha1" | "openssl sha256" | "openssl sha512"
    | "openssl verify" => entry(
        "+words <read>...",
        "-sign=read -verify=read -prverify=read -hmac= -mac= -macopt= -untrusted=read",
    ),
    "openssl rand" => entry("+words <text>", "-hex").then(random),
    "openssl *" => entry("+words <input>...", ""),
    "gpg" => entry(
        "<input>...",
        "-o|--output=write -r|--recipient= -u|--local-user= --default-key= --passphrase= \
         --passphrase-file=read --keyring=read --homedir=mention -d|--decrypt -e|--encrypt -c|--symmetric \
         -s|--sign -a|--armor",
    ),
    "age" =>
        entry("<read>", "-o|--output=write -i|--identity=read -r|--recipient= -R|--recipients-file=read"),
    "ssh-keygen" => entry(
        "<input>...",
        "-f= -t= -b= -C= -N= -P= -E= -m= -F= -R= -I= -n= -Y= -s=read -l -y -e -i -L",
    ).then(ssh_keygen),
    "ssh-add" => entry("<read>...", "-t= -E="),
    "ssh-copy-id" => entry("<text>...", "-i=read -p= -o="),
}

fn openssl(reading: &mut Reading) {
    for source in
        ["-pass", "-passin", "-passout"].into_iter().flat_map(|name| reading.values(name)).collect::<Vec<_>>()
    {
        reading.apply_to(source.text.strip_prefix("file:").unwrap_or_default(), source, Purpose::Read);
    }
}

fn random(reading: &mut Reading) {
    reading.print(|reading| reading.has("-hex").then(|| Text::HEX.line()));
}

fn ssh_keygen(reading: &mut Reading) {
    let only_reads = reading.has_any(&["-l", "-y", "-e", "-i", "-L", "-F", "-Y"]);
    for file in reading.values("-f") {
        reading.apply(file, if only_reads { Purpose::Read } else { Purpose::Write });
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn keys_are_read_and_written() {
        check(&[
            ("openssl base64 -in a -out b", "read a, edit b, b=written"),
            ("openssl enc -aes-256-cbc -pass file:a -k b", "read a"),
            ("openssl dgst -sha256 -sign k a", "read k, read a"),
            ("ssh-keygen -lf a", "read a"),
            ("ssh-keygen -t ed25519 -N '' -f a", "edit a, a=written"),
        ]);
    }
}
