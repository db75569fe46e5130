//! Containers. A command inside one sees other files, except through a mount.

use super::mounts::run_in_container;
use crate::fs::Kind;
use crate::fs::walk::Descent;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::walkers::reach::{contents, down_to};
use crate::programs::{Reading, Role};
use crate::text::Text;

const DAEMON: &str = "^-H|--host= ^-c|--context= ^--config=metadata -l|--log-level=";
const RUN: &str = "-v|--volume= --mount= --env-file=read --label-file=read --cidfile=write -w|--workdir= \
    -e|--env= -p|--publish= -u|--user= -l|--label= -h|--hostname= -m|--memory= -a|--attach= --name= \
    --network|--net= --entrypoint= --platform= --pull= --restart= --gpus= --cpus= --device= --add-host= \
    --cap-add= --cap-drop= --security-opt= --shm-size= --tmpfs= --ulimit= --ipc= --pid= --userns= --runtime= \
    --volumes-from= --dns= --expose= --log-driver= --log-opt= --health-cmd= -i|--interactive -t|--tty \
    --annotation= --blkio-weight= --cgroup-parent= --cgroupns= --cpu-period= --cpu-quota= -c|--cpu-shares= \
    --cpuset-cpus= --cpuset-mems= --detach-keys= --device-cgroup-rule= --dns-option= --dns-search= \
    --domainname= --group-add= --health-interval= --health-retries= --health-start-period= --health-timeout= \
    --index= --ip= --ip6= --isolation= --link= --mac-address= --memory-reservation= --memory-swap= \
    --memory-swappiness= --network-alias= --oom-score-adj= --pids-limit= --pod= --stop-signal= --stop-timeout= \
    --storage-opt= --sysctl= --uts= --volume-driver= -d|--detach --rm --privileged";

table! {
    "docker" => entry("+subcommands +vouched", DAEMON),
    "docker container" | "docker image" | "docker buildx" | "docker volume" | "docker network"
    | "docker system" => entry("+subcommands", DAEMON),
    "docker run" | "docker create" | "docker container run" | "docker container create"
    | "docker compose run" => entry("+ordered <text>...", RUN).then(run_in_container),
    "docker exec" | "docker container exec" | "docker compose exec" => entry("+ordered <text>...", RUN),
    "docker build" | "docker image build" | "docker buildx build" => entry(
        "<input>",
        "-f|--file=read -t|--tag= --build-arg= --target= --platform= --secret=input --ssh=input --label= \
         --network= --progress= -o|--output=mention --iidfile=write --build-context=input --cache-from= \
         --cache-to=",
    ),
    "docker cp" | "docker container cp" | "docker compose cp" | "kubectl cp" => entry("<tree> <mention>", "")
        .then(copy),
    "docker save" | "docker export" | "docker image save" => entry("<text>...", "-o|--output=build"),
    "docker load" | "docker image load" => entry("", "-i|--input=read"),
    "docker import" => entry("<input> <text>", "-c|--change= -m|--message="),
    "docker secret" | "docker config" => entry("<text> <text> <input>...", ""),
    "docker compose" => entry(
        "+subcommands +vouched",
        "-f|--file=read --env-file=read -p|--project-name= --profile= --project-directory=metadata",
    ),
    "docker *" | "docker container *" | "docker image *" | "docker buildx *" | "docker volume *"
    | "docker network *" | "docker system *" | "docker compose *" =>
        entry("<text>...", "-f|--force -a|--all -v|--volumes -d|--detach -q|--quiet"),
    "docker ps" | "docker images" | "docker version" | "docker compose ps" =>
        entry("+vouched <text>...", "-a|--all -q|--quiet -f|--filter= --format= --no-trunc"),
    "docker push" | "docker pull" | "docker login" => entry("+network <text>...", "-a|--all-tags -q|--quiet"),
    "kubectl" => entry(
        "+subcommands +inherited +network",
        "-n|--namespace= --context= --cluster= --kubeconfig=read -f|--filename=input -k|--kustomize=input \
         -o|--output= -l|--selector= -c|--container= -A|--all-namespaces --from-file=input \
         --from-env-file=read --from-literal= --cert=read --key=read --patch-file=read -p|--patch= \
         -s|--server= --user= --as= --token= --request-timeout= --grace-period= --timeout= --field-selector=",
    ).then(from_files),
    "kubectl logs" => entry("<text>...", "-f|--follow -p|--previous"),
    "kubectl *" => entry("<text>...", ""),
    "minikube" => entry("+subcommands +inherited", "-p|--profile="),
    "devcontainer" => entry("+subcommands", ""),
    "devcontainer exec" => entry("+ordered <text>...", "--workspace-folder=metadata --config=read --container-id= --remote-env="),
    "helm" => entry(
        "+subcommands +inherited +network",
        "-f|--values=input --set= --set-file=input -n|--namespace= --kubeconfig=read --kube-context=",
    ),
    "terraform fmt" | "terraform validate" | "tofu fmt" | "tofu validate" =>
        entry("+words +project <mention>...", "-check -diff -recursive -json -no-color"),
    "terraform" | "tofu" => entry(
        "+subcommands +inherited +words +network +project +version",
        "-chdir=chdir -var= -var-file=read -out=write -target= -destroy",
    ),
    "terraform *" | "tofu *" => entry("+words <mention>...", ""),
    "pulumi" => entry("+subcommands +inherited +network", "-C|--cwd=chdir -s|--stack="),
}

/// `--from-file` takes the files of a directory too.
fn from_files(reading: &mut Reading) {
    let descent = Descent::default().with(contents).with(down_to(1));
    for source in reading
        .values("--from-file")
        .into_iter()
        .filter(|it| reading.kind(it.text) == Kind::Directory)
        .collect::<Vec<_>>()
    {
        reading.descend(source.into(), Role::Read, &descent);
    }
}

/// `NAME:PATH` is inside the container.
fn copy(reading: &mut Reading) {
    let is_inside = |text: &Text| text.contains(':') && !text.starts_with(['/', '.']);
    reading
        .line
        .operands
        .iter_mut()
        .filter(|it| is_inside(it.text))
        .for_each(|it| it.purpose = Purpose::Text);
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn only_mounts_and_local_files_count() {
        check(&[
            ("docker run --rm -e A=b --env-file e image cat -v .env", "read e"),
            ("podman run -v /a:/b:ro -v data:/c image", "input /a"),
            ("docker run --mount type=bind,src=./a,dst=/b image", "mention ./a"),
            (
                "docker run -v /ws:/app -w /app image sh -c 'cat .env'",
                "mention /ws, run [sh|-c|cat .env] in /ws cleared HOME=/tmp/container/root",
            ),
            ("docker exec -it c cat .env", ""),
            ("docker cp a c:/b", "read a/**"),
            ("docker build -f a --secret id=x,src=b/c .", "read a, input b/c"),
            ("docker-compose -f a --env-file e logs -f secret", "read a, read e"),
            ("kubectl exec p -- cat .env", ""),
            ("kubectl create secret generic x --from-file=k=a", "input a"),
        ]);
    }
}
