"""A three-node cluster on one machine, made of namespaces. It needs root.

The hosts n1 to n3 and `head` each have their own network, name, mounts and processes. `head` holds
the bridge, the GlusterFS server and Slurm's controller, and no route leads out. On each node
SHARED is GlusterFS, with a client cache of its own, and LOCAL is the node's own disk.
WRITE_BACK is the same volume behind a cache that writes back whole pages, as an NFS client's does.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import PROGRAM, execute

NODES = ["n1", "n2", "n3"]
ADDRESSES = {name: f"10.77.0.{k}" for k, name in enumerate([*NODES, "head"], start=1)}
SHARED = "/run/shared"
LOCAL = "/run/local"
WRITE_BACK = "/run/write-back"
TOOLS = ["glusterd", "ip", "nsenter", "slurmctld", "slurmd", "munged"]
SPACES = ["--net", "--uts", "--ipc", "--mount", "--pid"]

SLURM = """\
ClusterName=three
SlurmctldHost=head
SlurmUser=root
AuthInfo=socket=/run/munge.sock,cred_expire=10
StateSaveLocation=/run/slurm-state
SlurmdSpoolDir=/run/slurm-spool
TmpFS=/run
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=pmix
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=10
NodeName=n[1-3] CPUs=8 RealMemory=4000
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def why_there_can_be_no_cluster():
    if os.geteuid() != 0:
        return "needs root"
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        return f"needs {', '.join(missing)}"
    if not os.path.exists("/dev/fuse"):
        return "needs /dev/fuse"
    if execute(["unshare", *SPACES, "--fork", "true"], code=None).returncode:
        return "cannot make namespaces"
    return None


class Cluster:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.hosts = {}
        self.pids = {}
        self.settings = {
            "SLURM_CONF": f"{folder}/slurm.conf",
            "RANDGRID": str(PROGRAM),
            "OMPI_MCA_plm": "rsh",
            "OMPI_MCA_btl": "self,vader,tcp",
            "OMPI_MCA_plm_rsh_agent": f"{folder}/agent",
            "OMPI_MCA_plm_rsh_no_tree_spawn": "1",
        }

    def write(self, name, text, mode=0o644):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(mode)

    def private_names(self):
        return (
            f"mount --bind {self.folder}/hosts /etc/hosts\n"
            f"mount --bind {self.folder}/nsswitch.conf /etc/nsswitch.conf\n"
        )

    def start(self):
        names = "".join(f"{address} {name}\n" for name, address in ADDRESSES.items())
        self.write("hosts", f"127.0.0.1 localhost\n{names}")
        self.write("nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\nservices: files\n")
        self.write("slurm.conf", SLURM)
        self.write("cgroup.conf", "CgroupPlugin=cgroup/v1\n")
        self.write("munge.key", os.urandom(64).hex(), 0o600)
        enter = f'exec nsenter -t "$(cat {self.folder}/"$node".pid)" {" ".join(SPACES)} sh -c "$*"'
        self.write("agent", f"#!/bin/sh\nnode=$1\nshift\n{enter}\n", 0o755)
        self.start_host("head")
        self.daemon(
            "head",
            f"""ip link add bridge up type bridge
            ip address add {ADDRESSES["head"]}/24 dev bridge
            glusterd
            gluster --mode=script volume create shared {ADDRESSES["head"]}:{self.folder}/brick force
            gluster volume start shared""",
        )
        self.start_slurm("head", "mkdir /run/slurm-state; slurmctld -c")
        for node in NODES:
            self.boot(node)

    def start_host(self, name):
        """Its first process reaps orphans, and takes the host down when its input closes."""
        self.disk(name).mkdir(exist_ok=True)
        script = f"""hostname {name}
            ip link set lo up
            for place in /run /dev/shm /var/lib/glusterd /var/log; do
                mount -t tmpfs none $place
            done
            mkdir {SHARED} {LOCAL} {WRITE_BACK} /run/gluster /var/log/glusterfs /var/log/munge
            mount --bind {self.disk(name)} {LOCAL}
            {self.private_names()}
            echo ready
            read -r || true"""
        host = self.hosts[name] = subprocess.Popen(
            ["unshare", *SPACES, "--fork", "--mount-proc", "--kill-child", "bash", "-ec", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert host.stdout.readline() == b"ready\n"
        self.pids[name] = Path(f"/proc/{host.pid}/task/{host.pid}/children").read_text().strip()
        self.write(f"{name}.pid", self.pids[name])

    def daemon(self, host, script):
        self.on(host, "sh", "-ec", f"exec >>{self.folder}/{host}.log 2>&1\n{script}")

    def start_slurm(self, host, script):
        files = "--socket=/run/munge.sock --pid-file=/run/munge.pid --seed-file=/run/munge.seed"
        self.daemon(host, f"munged --force --key-file={self.folder}/munge.key {files}\n{script}")

    def boot(self, node):
        self.start_host(node)
        self.on("head", "ip", "link", "delete", node, code=None)
        cable = f"ip link add {node} up master bridge type veth peer eth0 netns {self.pids[node]}"
        execute(["nsenter", "-t", self.pids["head"], "--net", *cable.split()])
        self.daemon(
            node,
            f"""ip address add {ADDRESSES[node]}/24 dev eth0
            ip link set eth0 up
            mount -t glusterfs {ADDRESSES["head"]}:/shared {SHARED}
            mount -t glusterfs -o kernel-writeback-cache=on \\
                {ADDRESSES["head"]}:/shared {WRITE_BACK}""",
        )
        self.start_slurm(node, "slurmd")

    def crash(self, name):
        """Every process of the host dies at once, and its cache with them."""
        host = self.hosts.pop(name)
        host.stdin.close()
        host.stdout.close()
        host.wait()

    def set_connected(self, node, connected):
        self.on(
            "head",
            "ip",
            "link",
            "set",
            node,
            *(["master", "bridge"] if connected else ["nomaster"]),
        )

    def stop(self):
        for name in [*NODES, "head"]:
            if name in self.hosts:
                self.crash(name)

    def disk(self, node):
        """The node's LOCAL, as it is seen from outside."""
        return self.folder / f"disk-{node}"

    def entering(self, host):
        return ["nsenter", "-t", self.pids[host], *SPACES]

    def on(self, host, *words, env=None, **more):
        return execute([*self.entering(host), *words], env={**self.settings, **(env or {})}, **more)

    def mpirun(self, arguments, nodes=NODES, env=None, program=PROGRAM):
        """The command that starts a rank on each node, from `head` as from a login node.

        It stays outside the host's processes, so that its agent can see the nodes'.
        """
        exports = [word for item in (env or {}).items() for word in ("-x", "=".join(item))]
        launch = ["mpirun", "--host", ",".join(nodes), "--wdir", "/", *exports, program]
        inside = ["unshare", "--mount", "sh", "-ec", f'{self.private_names()}exec "$@"', "sh"]
        entered = ["nsenter", "-t", self.pids["head"], "--net", "--uts"]
        return [*entered, *inside, *launch, *shlex.split(arguments)]

    def run(self, arguments, nodes=NODES, env=None, program=PROGRAM, **more):
        words = self.mpirun(arguments, nodes, env, program)
        return execute(words, env=self.settings, timeout=120, **more)

    def alone(self, node, arguments, **more):
        return self.on(node, PROGRAM, *shlex.split(arguments), **more)
